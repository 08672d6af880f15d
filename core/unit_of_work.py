"""One attempt at a use case: typed reads, then one atomic commit."""

import secrets
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, date
from random import Random
from typing import NamedTuple, TypeVar

from pydantic import ValidationError

from core.base_model import Model
from core.clock import Zone, day_of
from core.refusal import Refusal
from core.retention_policy import Policy
from core.store import (
    FORMAT,
    Change,
    Conflict,
    Delete,
    Due,
    Key,
    Put,
    Record,
    Store,
    busy,
    check_limits,
    newer_format,
    peek,
    unknown_content,
)

REREADS = 20


class Stored(Model):
    """A model with a record of its own. Fields at their default are left out, so defaults are part of the format."""

    @property
    @abstractmethod
    def key(self) -> Key: ...

    @property
    def due(self) -> Due | None:
        return None


class Guest(NamedTuple):
    """A caller who holds one seat of one room, and may reach nothing else."""

    room_id: str
    pass_id: str


class Damaged(Refusal):
    def __init__(self, key: Key) -> None:
        super().__init__("storage_damaged", f"The stored record {'/'.join(key)} is damaged. Restore it from a backup.")


S = TypeVar("S", bound=Stored)


class Work:
    """Remembers the version of everything it reads, and makes each write conditional on it.

    A put of something that was never read expects there to be no such record. Reads do not see pending writes.

    A range read can miss a record of a commit that is under way. So a range that anything is decided by is checked:
    it is `counted` if another record says what it holds, and otherwise `confirmed`. Bare `records` is for lists that
    are only shown.
    """

    def __init__(
        self, store: Store, now: int, random: Random, policy: Policy, zone: Zone = UTC, guest: Guest | None = None
    ) -> None:
        self.now = now
        self.random = random
        self.policy = policy
        self.zone = zone
        self.guest = guest
        self.erasures = 0
        self._store = store
        self._versions: dict[Key, str] = {}
        self._pending: dict[Key, Stored | None] = {}

    @property
    def today(self) -> date:
        return day_of(self.now, self.zone)

    def record(self, key: Key) -> Record | None:
        record = self._store.get(key)
        if record:
            check_format(record)
            self._versions.setdefault(key, record.version)
        return record

    def get(self, kind: type[S], key: Key) -> S | None:
        record = self.record(key)
        return decode(kind, record) if record else None

    def peek(self, kind: type[S], key: Key) -> S | None:
        """For polling. It may be a moment out of date, so nothing is decided by it, and nothing is remembered."""
        record = peek(self._store, key)
        return decode(kind, record) if record else None

    def records(
        self, partition: str, prefix: str, *, after: str | None = None, descending: bool = False, batch: int = 50
    ) -> Iterator[Record]:
        """A key range, fetched `batch` records at a time as it is consumed. Nothing is remembered."""
        while True:
            page = self._store.page(partition, prefix, after=after, limit=batch, descending=descending)
            yield from page
            if len(page) < batch:
                return
            after = page[-1].key.sort

    def counted(
        self,
        partition: str,
        prefix: str,
        count: int,
        *,
        nth: Callable[[int], str] | None = None,
        after: str | None = None,
        descending: bool = False,
    ) -> Iterator[Record]:
        """The first `count` records of a range. Too few, or a gap, is a Conflict.

        `nth` gives what the sort key of each begins with, counting from 0.
        """
        records = self.records(partition, prefix, after=after, descending=descending, batch=min(count, 50))
        for index in range(count):
            record = next(records, None)
            if record is None or (nth and not record.key.sort.startswith(nth(index))):
                raise Conflict
            yield record

    def confirmed(self, partition: str, prefix: str, *, after: str | None = None, batch: int = 50) -> Iterator[Record]:
        """As `records`, with each batch read until two reads in a row list the same keys."""
        while True:
            page = self._confirmed_page(partition, prefix, after, batch)
            yield from page
            if len(page) < batch:
                return
            after = page[-1].key.sort

    def _confirmed_page(self, partition: str, prefix: str, after: str | None, batch: int) -> list[Record]:
        before = None
        for _ in range(REREADS):
            page = self._store.page(partition, prefix, after=after, limit=batch, descending=False)
            keys = [record.key for record in page]
            if keys == before:
                return page
            before = keys
        raise busy()

    def adopt(self, kind: type[S], record: Record) -> S:
        """Decode a listed record in order to change it."""
        self._versions.setdefault(record.key, record.version)
        return decode(kind, record)

    def has_read(self, record: Record) -> bool:
        return self._versions.get(record.key) == record.version

    def put(self, item: Stored) -> None:
        self._pending[item.key] = item

    def delete(self, key: Key) -> None:
        self._pending[key] = None

    def delete_known(self, record: Record, kinds: Mapping[str, type[Stored]]) -> None:
        """Delete a record unless a later release wrote it. `kinds` goes by the start of the sort key."""
        check_format(record)
        for prefix, kind in kinds.items():
            if record.key.sort.startswith(prefix):
                # What is merely damaged must still be possible to delete.
                with suppress(Damaged):
                    decode(kind, record)
        self.delete(record.key)

    def erase(self, count: int = 1) -> None:
        """Note that this work removes someone's text, which must then leave no trace in the store."""
        self.erasures += count

    def commit(self) -> None:
        changes = [self._change(key, item) for key, item in self._pending.items()]
        self._pending.clear()
        if changes:
            check_limits(changes)
            self._store.commit(changes)

    def _change(self, key: Key, item: Stored | None) -> Change:
        expected = self._versions.get(key)
        if item is None:
            return Delete(key, expected)
        # Random, so that a record that was deleted and made again never matches an old read.
        version = secrets.token_urlsafe(9)
        return Put(Record(key, version, item.model_dump_json(exclude_defaults=True), item.due), expected)


def check_format(record: Record) -> None:
    if record.format > FORMAT:
        raise newer_format(record.format)


def decode(kind: type[S], record: Record) -> S:
    check_format(record)
    try:
        # A field that was read past would be missing from the next write.
        return kind.model_validate_json(record.body, extra="forbid")
    except ValidationError as error:
        if any(fault["type"] == "extra_forbidden" for fault in error.errors()):
            raise unknown_content() from None
        raise Damaged(record.key) from None
