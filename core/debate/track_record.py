"""A bond's track record: what the person chose, and how it went."""

from collections.abc import Iterable

from core.base_model import Model
from core.clock import DAY
from core.debate import keys
from core.debate.confidence_forecast import ForecastTally
from core.debate.debate import Report, Summary
from core.debate.enums import Choice, Domain, Sentiment
from core.debate.history_cap import Shelf
from core.store import Due, Key, Queue
from core.unit_of_work import Stored

HALF_LIFE = 60 * DAY
TELLING = 5  # outcomes needed before the counts say anything


class Tally(Model):
    """The reports on one path, careful or bold."""

    chosen: int = 0
    good: int = 0
    regret: int = 0
    weighted_good: float = 0
    weighted_regret: float = 0

    def faded(self, factor: float) -> "Tally":
        return self.but(weighted_good=self.weighted_good * factor, weighted_regret=self.weighted_regret * factor)

    def plus(self, sentiment: Sentiment | None, count: int, weight: float) -> "Tally":
        good, regret = count * (sentiment is Sentiment.GOOD), count * (sentiment is Sentiment.REGRET)
        return Tally(
            chosen=self.chosen + count,
            good=self.good + good,
            regret=self.regret + regret,
            weighted_good=max(0.0, self.weighted_good + good * weight),
            weighted_regret=max(0.0, self.weighted_regret + regret * weight),
        )


class TrackRecord(Model):
    total: int = 0
    angel: Tally = Tally()
    devil: Tally = Tally()
    as_of: int = 0  # the time at which the weights are true

    @property
    def is_telling(self) -> bool:
        return self.total >= TELLING

    def at(self, now: int) -> "TrackRecord":
        now = max(now, self.as_of)
        factor = _weight(now - self.as_of)
        return self.but(angel=self.angel.faded(factor), devil=self.devil.faded(factor), as_of=now)

    def amended(self, old: Report | None, new: Report | None) -> "TrackRecord":
        """With one debate's report taken out, put in, or exchanged for another."""
        record = self._plus(old, -1) if old else self
        return record._plus(new, 1) if new else record

    def _plus(self, report: Report, count: int) -> "TrackRecord":
        record = self.at(report.at).but(total=self.total + count)
        weight = _weight(record.as_of - report.at)
        match report.choice:
            case Choice.ANGEL:
                return record.but(angel=record.angel.plus(report.sentiment, count, weight))
            case Choice.DEVIL:
                return record.but(devil=record.devil.plus(report.sentiment, count, weight))
            case _:
                return record


class Ledger(Stored):
    """Apart from the bond, so that each has its own place in the due index, and settling writes fewer bytes."""

    session_id: str
    domain: Domain
    track_record: TrackRecord = TrackRecord()
    recent: tuple[Summary, ...] = ()  # latest report first
    outcomes: Shelf = Shelf()
    pinned: int = 0  # how many more outcomes are filed outside the cap
    forecasts: ForecastTally = ForecastTally()

    @property
    def key(self) -> Key:
        return Key(keys.partition(self.session_id), keys.LEDGER + self.domain)

    @property
    def due(self) -> Due | None:
        return Due(Queue.OUTCOMES, -self.outcomes.count) if self.outcomes.count else None


def combined(records: Iterable[TrackRecord]) -> TrackRecord:
    """The plain counts of several domains together."""
    whole = TrackRecord()
    for record in records:
        angel, devil = _added(whole.angel, record.angel), _added(whole.devil, record.devil)
        whole = TrackRecord(total=angel.chosen + devil.chosen, angel=angel, devil=devil)
    return whole


def _added(one: Tally, other: Tally) -> Tally:
    return Tally(chosen=one.chosen + other.chosen, good=one.good + other.good, regret=one.regret + other.regret)


def _weight(age: int) -> float:
    return float(0.5 ** (age / HALF_LIFE))
