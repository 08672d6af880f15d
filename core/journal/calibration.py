"""Whether things happen as often as the person says that they will."""

from dataclasses import dataclass
from enum import StrEnum
from math import sqrt

from core.debate.confidence_forecast import ForecastTally

ENOUGH_ANSWERS = 10
_ENOUGH_IN_A_BAND = 5
_Z = 1.96  # for an interval of 95%
# The two halves mirror each other about 50.
_BANDS = ((1, 19), (20, 39), (40, 60), (61, 80), (81, 99))


class Grade(StrEnum):
    TOO_EARLY = "too_early"
    SHARP = "sharp"
    GOOD = "good"
    FAIR = "fair"
    LIKE_A_COIN = "like_a_coin"
    WORSE_THAN_A_COIN = "worse_than_a_coin"


@dataclass(frozen=True)
class Band:
    """The forecasts within one range of confidence. Shares run from 0 to 1."""

    least: int
    most: int
    count: int
    came_true: int
    confidence: float  # their mean

    @property
    def share(self) -> float:
        return self.came_true / self.count

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, which stays honest for a handful of answers and for a share of 0 or 1."""
        widened = self.count + _Z**2
        middle = (self.came_true + _Z**2 / 2) / widened
        reach = _Z * sqrt(self.came_true * (1 - self.share) + _Z**2 / 4) / widened
        return max(0.0, middle - reach), min(1.0, middle + reach)

    @property
    def is_off(self) -> bool:
        """Whether chance alone is unlikely to explain the gap."""
        low, high = self.interval
        return self.count >= _ENOUGH_IN_A_BAND and not low <= self.confidence <= high


def bands_of(tally: ForecastTally) -> list[Band]:
    """Those that hold a forecast, lowest first."""
    bands = []
    for least, most in _BANDS:
        within = {it: count for it, count in tally.answers.items() if least <= it.confidence <= most}
        if total := sum(within.values()):
            came_true = sum(count for sure, count in tally.yes.items() if least <= sure <= most)
            mean = sum(it.confidence * count for it, count in within.items()) / (100 * total)
            bands.append(Band(least, most, total, came_true, mean))
    return bands


def grade_of(tally: ForecastTally) -> Grade:
    """Against 0.25, which is the score for always saying 50%."""
    brier = tally.brier
    if brier is None or tally.count < ENOUGH_ANSWERS:
        return Grade.TOO_EARLY
    ceilings = {Grade.SHARP: 0.1, Grade.GOOD: 0.18, Grade.FAIR: 0.23, Grade.LIKE_A_COIN: 0.27}
    return next((grade for grade, ceiling in ceilings.items() if brier <= ceiling), Grade.WORSE_THAN_A_COIN)
