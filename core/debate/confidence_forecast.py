"""What the person expected of a decision and how sure they were, and the tally of how that turned out."""

from collections import Counter
from collections.abc import Iterable
from enum import StrEnum
from typing import Annotated, NamedTuple

from pydantic import Field

from core.base_model import Model
from core.refusal import Refusal

LEAST_CONFIDENCE, MOST_CONFIDENCE = 1, 99

Confidence = Annotated[int, Field(ge=LEAST_CONFIDENCE, le=MOST_CONFIDENCE)]
Count = Annotated[int, Field(ge=1, le=10**9)]


class Happened(StrEnum):
    YES = "yes"
    NO = "no"


class Forecast(Model):
    expect: str
    confidence: Confidence | None = None  # in percent; without it a forecast can be answered, but is not scored
    happened: Happened | None = None


class Answer(NamedTuple):
    confidence: Confidence
    happened: Happened


class ForecastTally(Model):
    """How many forecasts came true, and how many did not, at each confidence. It outlives the entries."""

    yes: dict[Confidence, Count] = Field(default_factory=dict)
    no: dict[Confidence, Count] = Field(default_factory=dict)

    @classmethod
    def of(cls, answers: Counter[Answer]) -> "ForecastTally":
        def having(happened: Happened) -> dict[int, int]:
            return {it.confidence: count for it, count in sorted(answers.items()) if it.happened is happened}

        return cls(yes=having(Happened.YES), no=having(Happened.NO))

    @property
    def answers(self) -> Counter[Answer]:
        sides = ((Happened.YES, self.yes), (Happened.NO, self.no))
        return Counter({Answer(sure, happened): count for happened, side in sides for sure, count in side.items()})

    @property
    def count(self) -> int:
        return self.answers.total()

    @property
    def brier(self) -> float | None:
        """The mean squared gap between the confidence and what happened: 0 is perfect, and always 50% gives 0.25."""
        squares = sum(count * (100 - sure) ** 2 for sure, count in self.yes.items())
        squares += sum(count * sure**2 for sure, count in self.no.items())
        return squares / (10_000 * self.count) if self.count else None

    def amended(self, old: Forecast | None, new: Forecast | None) -> "ForecastTally":
        """With one entry's forecast taken out, put in, or exchanged for another."""
        return self.of(self.answers - _scored(old) + _scored(new))


def pooled(tallies: Iterable[ForecastTally]) -> ForecastTally:
    return ForecastTally.of(sum((tally.answers for tally in tallies), Counter[Answer]()))


def revised(old: Forecast | None, expect: str | None, confidence: int | None) -> Forecast | None:
    """What is left out stays as it was."""
    if old is None:
        if confidence and not expect:
            raise Refusal(
                "no_forecast",
                'confidence needs expect: something that will plainly have happened or not, such as "Hired by June".',
            )
        return Forecast(expect=expect, confidence=confidence) if expect else None
    new = old.but(expect=expect or old.expect, confidence=confidence or old.confidence)
    if new != old:
        require_unanswered(old)
    return new


def answered(forecast: Forecast | None, happened: Happened) -> Forecast:
    if forecast is None:
        raise Refusal(
            "no_forecast",
            "That entry has no forecast for happened to answer. Send actualChoice or option instead of happened.",
        )
    return forecast.but(happened=happened)


def require_unanswered(forecast: Forecast | None) -> None:
    if forecast and forecast.happened:
        raise Refusal("forecast_answered", "That forecast has been answered, so expect and confidence cannot change.")


def _scored(forecast: Forecast | None) -> Counter[Answer]:
    if forecast and forecast.confidence and forecast.happened:
        return Counter([Answer(forecast.confidence, forecast.happened)])
    return Counter()
