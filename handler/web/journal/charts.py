"""Where a chart's marks go, in percent of its box, so that it fills any width while its text keeps its size."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil, floor

from core.debate.bond_scores import Scores
from core.debate.enums import Domain, Side
from core.debate.track_record import Tally, TrackRecord
from core.journal.score_history import Point


@dataclass(frozen=True)
class Line:
    score: str
    value: float
    heights: list[float]  # from the top

    @property
    def points(self) -> str:
        # A bond with one point is a level line.
        heights = self.heights * 2 if len(self.heights) == 1 else self.heights
        return " ".join(f"{100 * at / (len(heights) - 1):.1f},{height}" for at, height in enumerate(heights))


@dataclass(frozen=True)
class ScoreChart:
    history: list[Point]
    lines: list[Line]
    ticks: list[tuple[float, float]]  # a value and its height


@dataclass(frozen=True)
class Bars:
    """Regret runs left from the middle, and good runs right."""

    path: Side
    tally: Tally
    regret: float
    good: float


@dataclass(frozen=True)
class Track:
    domain: Domain
    record: TrackRecord
    bars: list[Bars]

    @property
    def others(self) -> int:
        return self.record.total - self.record.angel.chosen - self.record.devil.chosen


def score_chart(history: list[Point]) -> ScoreChart:
    series = {score: [getattr(point.scores, score) for point in history] for score in Scores.model_fields}
    tenths = _tenths([value for values in series.values() for value in values])

    def height(value: float) -> float:
        return round(100 * (tenths[-1] - 10 * value) / (tenths[-1] - tenths[0]), 1)

    lines = [Line(score, values[-1], [height(value) for value in values]) for score, values in series.items()]
    return ScoreChart(history, lines, [(tenth / 10, height(tenth / 10)) for tenth in tenths])


def track_chart(records: Mapping[Domain, TrackRecord]) -> list[Track]:
    """One scale for every domain, so that a longer bar is always a larger count."""
    tallies = [tally for record in records.values() for tally in (record.angel, record.devil)]
    unit = 50 / max([1, *(max(tally.good, tally.regret) for tally in tallies)])

    def bars(path: Side, tally: Tally) -> Bars:
        return Bars(path, tally, regret=round(tally.regret * unit, 2), good=round(tally.good * unit, 2))

    return [
        Track(domain, it, [bars(Side.ANGEL, it.angel), bars(Side.DEVIL, it.devil)]) for domain, it in records.items()
    ]


def _tenths(values: list[float]) -> range:
    """The axis. A verdict moves a score by hundredths, which would not show on a scale from 0 to 1."""
    low, high = min(floor(min(values) * 10), 9), ceil(max(values) * 10)
    high = max(high, low + 1)
    return range(low, high + 1) if high - low <= 6 else range(0, 11, 2)
