"""A person's space: a view of the store that holds their records and can name no others.

The owner's space is the store itself. All of anyone else's records lie in one partition, under sort keys that begin
with the partition that the use case named. So a space is measured and purged without knowing what it holds.
"""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from core.access import byte_cap, people
from core.access.people import Member, Person
from core.clock import HOUR
from core.engine import Engine
from core.store import MAX_COMMIT_CHANGES, SPACE, Change, Conflict, Delete, Key, Put, Queue, Record, Scrub, peek

LAST_USE_PRECISION = HOUR

_SEPARATOR = "|"


def partition_of(person_id: str) -> str:
    return SPACE + person_id


def locate(key: Key) -> tuple[str | None, Key]:
    """Whose space a key of the whole store lies in, with None for the owner's, and what it is called there."""
    if not key.partition.startswith(SPACE):
        return None, key
    partition, _, sort = key.sort.partition(_SEPARATOR)
    return key.partition.removeprefix(SPACE), Key(partition, sort)


def enter(engine: Engine, member: Member, cap: int | None = None) -> Engine:
    """With a cap, for the person's own requests. Without, for work done on their behalf, such as retention."""
    whole = leave(engine)
    return replace(whole, store=SpaceStore(whole, member, cap))


def leave(engine: Engine) -> Engine:
    """The engine on the whole store, where the owner's data and everyone's credentials are."""
    return replace(engine, store=engine.store.whole.store) if isinstance(engine.store, SpaceStore) else engine


def person_of(engine: Engine) -> str | None:
    return engine.store.person_id if isinstance(engine.store, SpaceStore) else None


class SpaceStore:
    """Lasts for one request or job, since it remembers the size of all that it reads."""

    def __init__(self, whole: Engine, member: Member, cap: int | None) -> None:
        self.whole = whole
        self.person_id = member.person.id
        self._store = whole.store
        self._partition = partition_of(self.person_id)
        self._member: Member | None = member
        self._cap = cap
        self._sizes: dict[Key, int] = {}

    def get(self, key: Key) -> Record | None:
        record = self._store.get(self._outer(key))
        self._sizes[key] = byte_cap.size_of(key, record.body) if record else 0
        return _under(key, record) if record else None

    def peek(self, key: Key) -> Record | None:
        record = peek(self._store, self._outer(key))
        return _under(key, record) if record else None

    def page(self, partition: str, prefix: str, *, after: str | None, limit: int, descending: bool) -> list[Record]:
        start = self._outer(Key(partition, "")).sort
        after = None if after is None else start + after
        found = self._store.page(self._partition, start + prefix, after=after, limit=limit, descending=descending)
        records = [_under(Key(partition, it.key.sort[len(start) :]), it) for it in found]
        for record in records:
            self._sizes[record.key] = byte_cap.size_of(record.key, record.body)
        return records

    def commit(self, changes: Sequence[Change]) -> None:
        for change in changes:
            # An earlier attempt may have read a record that has since been deleted.
            if isinstance(change, Put) and change.expected is None:
                self._sizes.pop(change.record.key, None)
        sizes = dict(map(_size_after, changes))
        placed = [self._placed(change) for change in changes]
        counted = self._counted(sizes)
        if counted is None:
            self._store.commit(placed)
        elif len(placed) < MAX_COMMIT_CHANGES:
            self._commit_with(counted, placed)
        else:
            self._commit_with(counted, [])
            self._store.commit(placed)
        self._sizes |= sizes

    def due(self, queue: Queue, until: int) -> Iterator[Key]:
        return (locate(key)[1] for key in self._store.due(queue, until) if key.partition == self._partition)

    def glance(self, cutoffs: Mapping[Queue, int], *, near: str, limit: int) -> list[Key]:
        found = self._store.glance(cutoffs, near=self._partition, limit=limit)
        return [locate(key)[1] for key in found if key.partition == self._partition]

    def scrub(self, deletions: int, how: Scrub = Scrub.NOW) -> None:
        self._store.scrub(deletions, how)

    def close(self) -> None:
        self._store.close()

    def _outer(self, key: Key) -> Key:
        assert _SEPARATOR not in key.partition
        return Key(self._partition, key.partition + _SEPARATOR + key.sort)

    def _placed(self, change: Change) -> Change:
        if isinstance(change, Delete):
            return Delete(self._outer(change.key), change.expected)
        return Put(_under(self._outer(change.record.key), change.record), change.expected)

    def _current(self) -> Member:
        self._member = self._member or people.find(self.whole.work(), self.person_id)
        if self._member is None or self._member.person.removed_at is not None:
            raise people.removed()
        return self._member

    def _counted(self, sizes: Mapping[Key, int]) -> Person | None:
        """The person's record as this commit leaves it, or None if that is as it was."""
        if self._cap is not None:
            self._require_room(sum(size - self._sizes.get(key, 0) for key, size in sizes.items()), self._cap)
        person, now = self._current().person, self.whole.clock()
        blocks = sum(byte_cap.blocks_gained(person, key, self._sizes.get(key, 0), size) for key, size in sizes.items())
        if self._cap is not None and now - (person.used_at or 0) >= LAST_USE_PRECISION:
            person = person.but(used_at=now)
        elif not blocks:
            return None
        return person.but(blocks=max(0, person.blocks + blocks))

    def _require_room(self, growth: int, cap: int) -> None:
        person, now = self._current().person, self.whole.clock()
        people.require_active(person)
        if byte_cap.has_room(person, growth, cap):
            return
        # A record that is deleted unread gives nothing back, so the count can run high. The time is noted first,
        # so that parallel calls do not all count.
        if now - person.counted_at >= byte_cap.RECOUNT_AFTER:
            self._commit_with(person.but(counted_at=now), [])
            blocks = self._recount(person)
            self._member = None
            latest = self._current().person
            # The recount may have missed what other calls added meanwhile.
            self._commit_with(latest.but(blocks=blocks + max(0, latest.blocks - person.blocks)), [])
        if not byte_cap.has_room(self._current().person, growth, cap):
            raise byte_cap.space_full(cap)

    def _recount(self, person: Person) -> int:
        stored = ((locate(it.key)[1], it.body) for it in self.whole.work().records(self._partition, "", batch=500))
        return sum(byte_cap.blocks_gained(person, key, 0, byte_cap.size_of(key, body)) for key, body in stored)

    def _commit_with(self, person: Person, changes: Sequence[Change]) -> None:
        record = Record(person.key, secrets.token_urlsafe(9), person.model_dump_json(exclude_defaults=True))
        try:
            self._store.commit([*changes, Put(record, self._current().version)])
        except Conflict:
            self._member = None
            raise
        self._member = Member(person, record.version)


def _under(key: Key, record: Record) -> Record:
    return Record(key, *record[1:])


def _size_after(change: Change) -> tuple[Key, int]:
    if isinstance(change, Delete):
        return change.key, 0
    return change.record.key, byte_cap.size_of(change.record.key, change.record.body)
