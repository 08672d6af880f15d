"""Which rows make one debate. Once settled it has two, in two tables, with nothing but their contents to link them."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from core.clock import MINUTE
from core.debate.enums import Domain, Verdict
from core.store import digest
from infra.older.rows import Compromise, Row, Tables

_Subject = tuple[str, Domain, str]  # session, domain and a digest of the context


class Pair(NamedTuple):
    at: int  # when it was settled or, if open, last touched
    summary: int | None  # its row in `conflicts`
    active: int | None  # its row in `active_conflicts`
    winner: Verdict | None  # None while open
    is_role_reversal: bool = False


class _Active(NamedTuple):
    began: int
    pair: Pair


def pair_up(tables: Tables) -> defaultdict[tuple[str, Domain], list[Pair]]:
    """Each bond's debates, the settled ones in order and then the open one."""
    summaries: defaultdict[_Subject, list[Pair]] = defaultdict(list)
    for number, row in tables.scan("conflicts"):
        winner = row.one_of("winner", Verdict) or Verdict.DRAW
        summaries[_subject(row)].append(Pair(row.time("created_at"), number, None, winner))
    completed, opened = _actives(tables)
    bonds: defaultdict[tuple[str, Domain], list[Pair]] = defaultdict(list)
    for subject in {*summaries, *completed}:
        bonds[subject[:2]] += _matched(sorted(summaries.pop(subject, [])), completed.pop(subject, []))
    for pairs in bonds.values():
        pairs.sort(key=lambda it: (it.at, it.summary or 0, it.active or 0))
    for bond, pairs in opened.items():
        # Starting a debate abandons the one before it, which racing processes failed to do.
        bonds[bond].append(max(pairs))
        tables.compromises[Compromise.ABANDONED] += len(pairs) - 1
    return bonds


def _actives(tables: Tables) -> tuple[dict[_Subject, list[_Active]], dict[tuple[str, Domain], list[Pair]]]:
    completed, opened = defaultdict(list), defaultdict(list)
    for number, row in tables.scan("active_conflicts"):
        began, status = row.time("created_at"), row.whole("status").strip().lower()
        pair = Pair(row.time("updated_at", began), None, number, None, row.flag("is_role_reversal"))
        if status == "completed":
            winner = row.one_of("likely_winner", Verdict) or Verdict.DRAW
            completed[_subject(row)].append(_Active(began, pair._replace(winner=winner)))
        elif status == "abandoned":
            tables.compromises[Compromise.ABANDONED] += 1
        else:
            opened[row.bond].append(pair)
    return completed, opened


def _matched(summaries: list[Pair], actives: list[_Active]) -> Iterator[Pair]:
    """The closest in time first: the older server expired each table by its own rule, so either row may be alone."""
    for active in sorted(actives, key=lambda it: _nearest(summaries, it) or (0, 0)):
        if found := _nearest(summaries, active):
            summary = summaries.pop(found[1])
            yield summary._replace(active=active.pair.active, is_role_reversal=active.pair.is_role_reversal)
        else:
            yield active.pair
    yield from summaries


def _nearest(summaries: list[Pair], active: _Active) -> tuple[int, int] | None:
    """The distance and index of the summary written closest to the end of this debate, if any was written during it."""
    ended = active.pair.at
    place = bisect_left(summaries, ended, key=lambda it: it.at)
    near = range(max(0, place - 1), min(len(summaries), place + 1))
    during = (index for index in near if active.began <= summaries[index].at <= ended + MINUTE)
    return min(((abs(summaries[index].at - ended), index) for index in during), default=None)


def _subject(row: Row) -> _Subject:
    return *row.bond, digest(row.whole("context"))
