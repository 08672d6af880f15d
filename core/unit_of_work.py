"""One attempt at a use case: typed reads, then one atomic commit."""

import secrets
from abc import abstractmethod
from collections.abc import Iterator
from datetime import UTC, date
from random import Random
from typing import TypeVar

from pydantic import ValidationError

from core.clock import Zone, day_of
from core.model import Model
from core.refusal import Refusal
from core.retention_policy import Policy
from core.store import FORMAT, Change, Delete, Due, Key, Put, Record, Store, check_limits, newer_format


class Stored(Model):
    """A model with a record of its own. Fields at their default are left out, so defaults are part of the format."""

    @property
    @abstractmethod
    def key(self) -> Key: ...

    @property
    def due(self) -> Due | None:
        return None


S = TypeVar("S", bound=Stored)


class Work:
    """Remembers the version of everything it reads, and makes each write conditional on it.

    A put of something that was never read expects there to be no such record. Reads do not see pending writes.
    """

    def __init__(self, store: Store, now: int, random: Random, policy: Policy, zone: Zone = UTC) -> None:
        self.now = now
        self.random = random
        self.policy = policy
        self.zone = zone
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
            self._versions.setdefault(key, record.version)
        return record

    def get(self, kind: type[S], key: Key) -> S | None:
        record = self.record(key)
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

    def adopt(self, kind: type[S], record: Record) -> S:
        """Decode a listed record in order to change it."""
        self._versions.setdefault(record.key, record.version)
        return decode(kind, record)

    def put(self, item: Stored) -> None:
        self._pending[item.key] = item

    def delete(self, key: Key) -> None:
        self._pending[key] = None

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


def decode(kind: type[S], record: Record) -> S:
    if record.format > FORMAT:
        raise newer_format(record.format)
    try:
        return kind.model_validate_json(record.body)
    except ValidationError:
        raise Refusal(
            "storage_damaged", f"The stored record {'/'.join(record.key)} is damaged. Restore it from a backup."
        ) from None
