"""How long things are kept. None means for ever."""

from dataclasses import dataclass

from core.clock import DAY, MINUTE
from core.store import Queue


@dataclass(frozen=True)
class Policy:
    open_stale: int | None = 7 * DAY
    transcript_age: int | None = 14 * DAY
    history_keep: int | None = 50
    outcome_keep: int | None = 50
    room_age: int | None = None
    room_idle: int | None = 120 * MINUTE

    def cutoffs(self, now: int) -> dict[Queue, int]:
        """For each queue in use, the value at or below which a record may be due."""
        ages = {
            Queue.FIXED: 0,
            Queue.OPEN: self.open_stale,
            Queue.TRANSCRIPT: self.transcript_age,
            Queue.ROOM: self.room_age,
        }
        counts = {Queue.OUTCOMES: self.outcome_keep, Queue.HISTORY: self.history_keep}
        cutoffs = {queue: now - age for queue, age in ages.items() if age is not None}
        cutoffs |= {queue: -(keep + 1) for queue, keep in counts.items() if keep is not None}
        return {queue: cutoffs[queue] for queue in Queue if queue in cutoffs}


def has_lapsed(since: int, age: int | None, now: int) -> bool:
    return age is not None and now - since >= age
