"""A room's other records."""

from enum import StrEnum

from core.arena import keys
from core.arena.room import Room
from core.store import Due, Key, Queue
from core.unit_of_work import Stored


class Notice(StrEnum):
    """What a `system` entry is about, so that a page can say it in the reader's language."""

    PAUSED = "paused"
    ROUND_CAP = "round_cap"
    RESUMED = "resumed"
    TURN_REASSIGNED = "turn_reassigned"
    END_REQUESTED = "end_requested"
    END_REJECTED = "end_rejected"
    REOPENED = "reopened"
    COMPLETED = "completed"


class About(Stored):
    """The long texts, kept out of the record that is polled."""

    room_id: str
    description: str | None = None
    end_summary: str | None = None
    conclusion: str | None = None

    @property
    def key(self) -> Key:
        return keys.of(self.room_id, keys.ABOUT)


class Entry(Stored):
    room_id: str
    id: int
    at: int
    author: str  # an agent's name, USER or SYSTEM
    content: str
    is_end_turn: bool = False
    is_queued: bool = False
    is_opening: bool = False  # written blind
    notice: Notice | None = None
    subject: str | None = None  # whom a notice is about, or the winner
    remark: str | None = None  # the summary, reason or conclusion that a notice passes on

    @property
    def key(self) -> Key:
        return keys.of(self.room_id, keys.entry(self.id))

    @property
    def as_spoken(self) -> "Entry":
        """A summary is an agent's own words, so it is shown under that agent's name and never as the system's."""
        if self.notice is Notice.END_REQUESTED and self.remark:
            return self.but(author=self.subject, content=self.remark)
        return self


class Held(Stored):
    """A message sent during a pause, or a blind opening. It has no id yet, and no tool returns it."""

    room_id: str
    position: int  # the order of delivery
    at: int
    author: str
    content: str
    is_end_turn: bool = False
    is_opening: bool = False
    fingerprint: str = ""

    @property
    def key(self) -> Key:
        return keys.of(self.room_id, f"{keys.HELD}{self.position:02d}")


class Receipt(Stored):
    """Proof that a send was accepted, by which a repeat is recognised."""

    room_id: str
    fingerprint: str
    at: int
    entry_id: int | None = None  # None while the message is held

    @property
    def key(self) -> Key:
        return keys.of(self.room_id, keys.RECEIPT + self.fingerprint)


class Seat(Stored):
    """An agent's presence and delivery mark. Apart from the room, so that waiting never conflicts with a send."""

    room_id: str
    index: int
    given: int | None = None  # the cursor of the last read or wait
    seen_at: int | None = None
    waiting_until: int = 0

    @property
    def key(self) -> Key:
        return keys.of(self.room_id, f"{keys.SEAT}{self.index}")


class Listing(Stored):
    """A copy of the room in the list of rooms, which is ordered by latest activity."""

    room: Room

    @property
    def key(self) -> Key:
        return Key(keys.ROOMS, f"{self.room.active_at:012x}{self.room.id}")


class Tombstone(Stored):
    """Marks a deleted room whose other records are still to be purged."""

    room_id: str

    @property
    def key(self) -> Key:
        return keys.of(self.room_id, keys.TOMBSTONE)

    @property
    def due(self) -> Due:
        return Due(Queue.FIXED, 0)
