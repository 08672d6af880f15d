"""The days to look back that no start has mentioned yet.

Each has a record, and these list soonest first. The first few are copied into the session's state, so a start finds
them without a request of its own, and the state stays small however many there are.
"""

from datetime import date
from itertools import islice

from core.debate import keys
from core.debate.debate import Debate
from core.debate.enums import Domain
from core.debate.session_state import Stage
from core.store import Due, Key, Queue, Record, digest
from core.text.excerpt import excerpt
from core.unit_of_work import Stored, Work, decode

COPIED = 12
MENTIONED_AT_ONCE = 5
_CONTEXT_LENGTH = 80


class Reminder(Stored):
    partition: str
    debate_id: str
    domain: Domain
    generation: int = 0
    day: date
    context: str
    is_painful: bool = False

    @property
    def key(self) -> Key:
        which = digest(self.debate_id, self.generation, self.is_painful)[:16]
        return Key(self.partition, f"{keys.REMINDER}{self.day}#{which}")


class NextReminders(Stored):
    partition: str
    soonest: tuple[Reminder, ...] = ()
    has_more: bool = False
    mentioned: tuple[Reminder, ...] = ()  # so that a start which is sent twice says the same
    mentioned_in: str | None = None

    @property
    def key(self) -> Key:
        return Key(self.partition, keys.NEXT_REMINDERS)

    @property
    def is_empty(self) -> bool:
        return not (self.soonest or self.has_more or self.mentioned)

    @property
    def due(self) -> Due | None:
        runs_low = self.has_more and len(self.soonest) < MENTIONED_AT_ONCE
        return Due(Queue.FIXED, 0) if runs_low or self.is_empty else None


class Reminders:
    def __init__(self, work: Work, partition: str, record: Record | None) -> None:
        self._work = work
        self._is_stored = record is not None
        self._next = work.adopt(NextReminders, record) if record else NextReminders(partition=partition)

    def follow(self, old: Debate | None, new: Debate | None) -> None:
        before, after = _reminder_of(old), _reminder_of(new)
        if before and before != after:
            self._work.delete(before.key)
            self._save(self._without([before]))
        if after and before != after:
            self._add(after)

    def mention(self, started: Debate) -> tuple[Reminder, ...]:
        """Those whose day has come, each only once. Someone in pain is not reminded of lighter things."""
        if self._next.mentioned_in == started.id:
            return self._next.mentioned
        come = [it for it in self._next.soonest if it.day <= self._work.today]
        due = [it for it in come if it.is_painful or not started.is_painful][:MENTIONED_AT_ONCE]
        for reminder in due:
            self._work.delete(reminder.key)
        if due:
            self._save(self._without(due).but(mentioned=tuple(due), mentioned_in=started.id))
        return tuple(due)

    def was_mentioned(self, debate: Debate) -> bool:
        reminder = _reminder_of(debate)
        return reminder is not None and reminder.day <= self._work.today and not self._work.record(reminder.key)

    def restore(self, debate: Debate) -> None:
        """Format 1 had no reminders."""
        if (reminder := _reminder_of(debate)) and not self._work.record(reminder.key):
            self._add(reminder)

    def wipe(self, domains: list[Domain]) -> None:
        """Their own records go with the purge of their debates."""
        if wiped := [it for it in (*self._next.soonest, *self._next.mentioned) if it.domain in domains]:
            self._save(self._without(wiped))

    def refill(self, stage: Stage) -> None:
        records = self._work.confirmed(stage.partition, keys.REMINDER, batch=COPIED + 1)
        reminders = (decode(Reminder, record) for record in records)
        live = tuple(islice((it for it in reminders if it.generation == stage.generation(it.domain)), COPIED + 1))
        self._save(self._next.but(soonest=live[:COPIED], has_more=len(live) > COPIED))

    def _add(self, reminder: Reminder) -> None:
        self._work.put(reminder)
        soonest, has_more = self._next.soonest, self._next.has_more
        if not has_more or any(reminder.key < it.key for it in soonest):
            soonest = tuple(sorted((*soonest, reminder), key=lambda it: it.key))
        self._save(self._next.but(soonest=soonest[:COPIED], has_more=has_more or len(soonest) > COPIED))

    def _without(self, gone: list[Reminder]) -> NextReminders:
        return self._next.but(
            soonest=tuple(it for it in self._next.soonest if it not in gone),
            mentioned=tuple(it for it in self._next.mentioned if it not in gone),
        )

    def _save(self, state: NextReminders) -> None:
        """Even if it is unchanged, so that a refill which has not seen this change cannot commit."""
        # Deleting what was never read is unconditional, and would take a record that another call has just made.
        if state.is_empty and self._is_stored:
            self._work.delete(state.key)
        elif not (state.is_empty and self._next.is_empty):
            self._work.put(state)
        self._next = state


def _reminder_of(debate: Debate | None) -> Reminder | None:
    if debate is None or debate.revisit_on is None or not debate.awaits_look_back:
        return None
    return Reminder(
        partition=debate.key.partition,
        debate_id=debate.id,
        domain=debate.domain,
        generation=debate.generation,
        day=debate.revisit_on,
        context=excerpt(debate.context, _CONTEXT_LENGTH),
        is_painful=debate.is_painful,
    )
