"""A bond's scores after each debate that is still kept.

A settlement holds the scores as they were on its day, and a later correction moves only that settlement and the
bond. So the history is rebuilt from what each verdict moved, and its end is the bond itself.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from core.debate.angel_devil_bond import Bond
from core.debate.bond_scores import Scores
from core.debate.debate import Debate, Settlement


@dataclass(frozen=True)
class Point:
    number: int  # how many debates the bond had settled
    scores: Scores
    settlement: Settlement | None = None  # None for the starting point, and for an end whose debate is gone


def score_history(bond: Bond, debates: Iterable[Debate]) -> list[Point]:
    """Oldest first. A debate that was settled after the bond was read is left out."""
    settled = (debate.settlement for debate in debates if debate.domain is bond.domain)
    settlements = sorted(
        (it for it in settled if it and it.winner and it.number <= bond.total), key=lambda it: it.number
    )
    points: list[Point] = []
    for run in _unbroken_runs(settlements):
        start, *steps = _back_from(bond.scores, run) if run[-1].number == bond.total else _on_from(run[0].before, run)
        points += steps if points else [start, *steps]
    if not points or points[-1].number < bond.total:
        points.append(Point(bond.total, bond.scores))
    return points


def _unbroken_runs(settlements: list[Settlement]) -> Iterator[list[Settlement]]:
    """What a missing debate moved is unknown, so a sum cannot be carried across it."""
    for _, run in groupby(enumerate(settlements), key=lambda pair: pair[1].number - pair[0]):
        yield [settlement for _, settlement in run]


def _on_from(scores: Scores, run: list[Settlement]) -> list[Point]:
    points = [Point(run[0].number - 1, scores)]
    for settlement in run:
        scores = scores.nudged(**settlement.after.since(settlement.before))
        points.append(Point(settlement.number, scores, settlement))
    return points


def _back_from(scores: Scores, run: list[Settlement]) -> list[Point]:
    points = []
    for settlement in reversed(run):
        points.append(Point(settlement.number, scores, settlement))
        scores = scores.nudged(**settlement.before.since(settlement.after))
    return [Point(run[0].number - 1, scores), *reversed(points)]
