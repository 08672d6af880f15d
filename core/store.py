"""The storage port: small enough that each back end is obviously right."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import Enum, StrEnum, auto
from typing import NamedTuple, Protocol

from core.refusal import Refusal

FORMAT = 2

# DynamoDB's limits, less room for keys and attribute names. They hold on every back end.
MAX_BODY_BYTES = 400_000
MAX_COMMIT_BYTES = 4_000_000
MAX_COMMIT_CHANGES = 100

SPACE = "space#"  # begins the partition that holds all of one person's records


class Key(NamedTuple):
    partition: str
    sort: str


class Queue(StrEnum):
    """Why a record may fall due.

    A record is filed under a fact about itself, never under a deadline worked out from the settings, so that a
    changed setting applies to what is already stored. A sweep takes the queues in this order.
    """

    FIXED = "fixed"  # a time that no setting changes
    OPEN = "open"  # when an open debate was last touched
    TRANSCRIPT = "transcript"  # when a transcript began to age
    OUTCOMES = "outcomes"  # minus the number of outcomes that a bond keeps
    HISTORY = "history"  # minus the number of debates that a bond keeps
    ROOM = "room"  # when a room was completed


class Due(NamedTuple):
    queue: Queue
    at: int


class Record(NamedTuple):
    key: Key
    version: str
    body: str
    due: Due | None = None
    format: int = FORMAT


class Put(NamedTuple):
    """Write `record` if the stored version is `expected`; None means that there must be no such record."""

    record: Record
    expected: str | None


class Delete(NamedTuple):
    """Delete a record if its version is `expected`; None means whatever is there, if anything."""

    key: Key
    expected: str | None


Change = Put | Delete


class Scrub(Enum):
    SOON = auto()  # may be put off for a second, to share the work with others
    NOW = auto()
    THOROUGH = auto()  # may take long


class Conflict(Exception):
    """A record changed while or after it was read. Nothing was written."""


class WouldWait(Exception):
    """The store is locked, and the caller asked not to wait. Nothing was written."""


class Store(Protocol):
    """Reads are strongly consistent, except `due` and `glance`, which only suggest work.

    A `page` is consistent record by record: it may show part of a commit that is under way.
    A back end that cannot serve a call raises the `storage_unavailable` refusal.
    """

    def get(self, key: Key) -> Record | None: ...

    def page(self, partition: str, prefix: str, *, after: str | None, limit: int, descending: bool) -> list[Record]:
        """Records whose sort key starts with `prefix`, in order, beyond `after`. Fewer than `limit` is the end."""

    def commit(self, changes: Sequence[Change]) -> None:
        """Apply all of the changes, or raise Conflict and apply none."""

    def due(self, queue: Queue, until: int) -> Iterator[Key]:
        """Every record filed in `queue` at or before `until`."""

    def glance(self, cutoffs: Mapping[Queue, int], *, near: str, limit: int) -> list[Key]:
        """Some records that are due, found in one request. If it must choose, it looks near the given partition.

        Callers drop those outside that partition's space, so it does best to leave them out.
        """

    def scrub(self, deletions: int, how: Scrub = Scrub.NOW) -> None:
        """Get rid of what deleted text leaves behind, and give space back."""

    def close(self) -> None: ...


def peek(store: Store, key: Key) -> Record | None:
    """As `get`, but it may be a moment out of date. A back end has a `peek` of its own only if that costs less."""
    read: Callable[[Key], Record | None] = getattr(store, "peek", store.get)
    return read(key)


def ping(store: Store, *, as_range: bool = False) -> None:
    """One read that finds nothing, for the sake of the connection and the code that it loads."""
    nothing = Key("keep-warm", "none")
    if as_range:
        store.page(*nothing, after=None, limit=1, descending=False)
    else:
        store.get(nothing)


def space_of(partition: str) -> str:
    """The partition itself if it is a person's space, and otherwise nothing, which stands for the owner's."""
    return partition if partition.startswith(SPACE) else ""


def digest(*parts: str | int | None) -> str:
    """What stands for user text in a key."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


def unavailable(cause: str) -> Refusal:
    return Refusal("storage_unavailable", f"{cause} Try again once that has passed; repeating the call is safe.")


def newer_format(found: int) -> Refusal:
    return Refusal(
        "newer_format",
        f"This data is in format {found} and this release reads up to format {FORMAT}. Upgrade brain-fight-mcp.",
    )


def unknown_content() -> Refusal:
    return Refusal(
        "newer_format",
        "This data holds something that a later release stored, so it was left as it is. Upgrade brain-fight-mcp.",
    )


def busy() -> Refusal:
    return Refusal("busy", "Too many calls are changing the same thing at once. Nothing was changed: try again.")


def stored_due(queue: str, at: int) -> Due:
    try:
        return Due(Queue(queue), at)
    except ValueError:
        raise unknown_content() from None


def check_limits(changes: Sequence[Change]) -> None:
    sizes = [len(change.record.body.encode()) for change in changes if isinstance(change, Put)]
    if len(changes) > MAX_COMMIT_CHANGES or sum(sizes) > MAX_COMMIT_BYTES or max(sizes, default=0) > MAX_BODY_BYTES:
        raise Refusal("too_large", "That would pass the 400 KB that one record can hold. Send less text.")
