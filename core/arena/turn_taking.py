"""The moves that change a room's log and turn, shared by the agents' and the moderator's use cases."""

from core.arena import repository
from core.arena.records import Entry, Held, Notice, Receipt
from core.arena.room import ALL, DRAW, SYSTEM, USER, Room, Status
from core.refusal import Refusal
from core.unit_of_work import Work

# Delivery is one commit, of three changes for each message.
MAX_HELD = 24

_NOTICES = {
    Notice.PAUSED: "The moderator paused the room. It is not finished.",
    Notice.ROUND_CAP: "The round limit is reached, so the room is paused for the moderator. It is not finished.",
    Notice.RESUMED: "The moderator resumed the room.",
    Notice.TURN_REASSIGNED: "The moderator gave the turn to {subject}.",
    Notice.END_REQUESTED: "{subject} asked to end the session. The moderator decides.",
    Notice.END_REJECTED: "The moderator rejected {subject}'s request to end.",
    Notice.REOPENED: "The moderator reopened the room.",
    Notice.COMPLETED: "The moderator completed the room.",
}


class Floor:
    """A room while one use case changes it."""

    def __init__(self, work: Work, room_id: str) -> None:
        self.work = work
        self.room = self._loaded = repository.load(work, room_id)

    def change(self, **changes: object) -> None:
        self.room = self.room.but(**changes)

    def save(self) -> Room:
        return repository.save(self.work, self._loaded, self.room)

    def say(
        self, author: str, content: str, *, is_end_turn: bool = False, is_queued: bool = False, is_opening: bool = False
    ) -> int:
        entry = self._entry(author, content)
        return self._append(entry.but(is_end_turn=is_end_turn, is_queued=is_queued, is_opening=is_opening))

    def announce(self, notice: Notice, subject: str | None = None, remark: str | None = None) -> None:
        content = _NOTICES[notice].format(subject=subject)
        if notice is Notice.COMPLETED and subject:
            content += " It is a draw." if subject == DRAW else f" The winner is {subject}."
        # A result has a key of its own for the conclusion.
        if remark and notice is not Notice.COMPLETED:
            content += f"\n\n{remark}"
        self._append(self._entry(SYSTEM, content).but(notice=notice, subject=subject, remark=remark))

    def give_turn(self, to: str) -> None:
        room = self.room
        # A turn that passed without a word proves nothing about what its holder has seen.
        if room.said_this_turn:
            self.room = room.with_agent(room.agent(room.turn).but(turn_began=room.turn_began))
        due_agent = (room.due_agent or room.turn) if to == USER else None
        self.change(turn=to, due_agent=due_agent, turn_began=room.cursor, said_this_turn=0, is_turn_held=False)

    def end_turn(self) -> None:
        self.change(turns_done=self.room.turns_done + 1)
        self.give_turn(self.room.after(self.room.turn))

    def pause_at_cap(self) -> None:
        if self.room.is_at_cap and self.room.status is Status.ACTIVE:
            self.change(status=Status.PAUSED)
            self.announce(Notice.ROUND_CAP)

    def hold(self, message: Held) -> None:
        if self.room.held == MAX_HELD:
            raise Refusal("too_many_held", "No more can be held until the moderator acts. Call wait_for_reply.")
        self.work.put(message)
        ends_turn = message.is_end_turn and not message.is_opening
        self.change(held=self.room.held + 1, is_turn_held=self.room.is_turn_held or ends_turn)

    def deliver(self, last: Held | None = None) -> None:
        """Move all that is held into the log, with `last`, which was never stored. A blind round ends here."""
        stored = repository.held(self.work, self._loaded) if self.room.held else []
        for message in stored:
            self.work.delete(message.key)
            self.find_receipt(message.fingerprint)
        for message in sorted([*stored, last] if last else stored, key=lambda it: it.position):
            entry_id = self.say(
                message.author,
                message.content,
                is_end_turn=message.is_end_turn,
                is_queued=not message.is_opening,
                is_opening=message.is_opening,
            )
            self.receipt(message.fingerprint, entry_id, message.at)
        self.change(held=0)
        if self.room.turn == ALL:
            self.change(opened=(), turns_done=self.room.turns_done + len(self.room.agents))
            self.give_turn(self.room.names[0])
        elif self.room.is_turn_held:
            self.end_turn()

    def find_receipt(self, fingerprint: str) -> Receipt | None:
        return repository.receipt(self.work, self.room, fingerprint)

    def receipt(self, fingerprint: str, entry_id: int | None, at: int) -> None:
        """A put may only replace what has been read, so `find_receipt` comes first."""
        self.work.put(Receipt(room_id=self.room.id, fingerprint=fingerprint, at=at, entry_id=entry_id))

    def _entry(self, author: str, content: str) -> Entry:
        return Entry(room_id=self.room.id, id=self.room.cursor + 1, at=self.work.now, author=author, content=content)

    def _append(self, entry: Entry) -> int:
        self.work.put(entry)
        # An agent need not be woken to hear of its own request.
        knows = entry.subject if entry.notice is Notice.END_REQUESTED else None
        for agent in self.room.agents:
            if agent.name != entry.author:
                is_alert = entry.author in (USER, SYSTEM) and agent.name != knows
                self.room = self.room.with_agent(
                    agent.but(last_heard=entry.id, last_alert=entry.id if is_alert else agent.last_alert)
                )
        count = self.room.message_count
        if count is not None and entry.author != SYSTEM:
            count += 1
        self.change(cursor=entry.id, messages=count)
        return entry.id
