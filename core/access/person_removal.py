"""Removing a person. Their secrets end at once, and their records go in batches that retention can finish."""

from collections import Counter

from core.access import people, spaces
from core.access.people import Person
from core.cleanup_batches import CleanupRun, Progress
from core.engine import Engine
from core.store import MAX_BODY_BYTES, Key
from core.unit_of_work import Work, check_format

# Few records are of the largest size, so a batch takes more of them.
PER_BATCH = 4


def remove(engine: Engine, person_id: str, *, deadline: int | None = None) -> bool:
    """Whether all of their data was erased in time."""
    engine = spaces.leave(engine)
    engine.run(_end, person_id)
    with CleanupRun(engine, deadline) as cleanup:
        return cleanup.finish(purge_person, people.key_of(person_id))


def _end(work: Work, person_id: str) -> None:
    person = people.load(work, person_id)
    work.delete(people.name_key(person.name))
    work.put(person.but(name="", removed_at=work.now, blocks=0))
    work.erase()


def purge_person(work: Work, key: Key, batch: int) -> Progress:
    """Runs again when the person is at last forgotten, for whatever a call that was under way wrote late."""
    person = work.get(Person, key)
    if person is None or person.removed_at is None:
        return Progress(Counter())
    purged = _purge_space(work, person.id, batch)
    if purged.has_more:
        return purged
    if work.now >= person.removed_at + people.REMEMBERED_FOR:
        work.delete(key)
    elif not person.is_purged:
        work.put(person.but(is_purged=True))
    return purged


def drop_orphan(work: Work, key: Key, batch: int) -> Progress:
    """A half-purged space is not whole, so no other chore may run in it."""
    if work.record(key):
        work.delete(key)
        work.erase()
    return Progress(Counter())


def _purge_space(work: Work, person_id: str, batch: int) -> Progress:
    from core.access import grants

    removed = size = 0
    partitions = (grants.partition_of(person_id), spaces.partition_of(person_id))
    for record in (record for partition in partitions for record in work.confirmed(partition, "")):
        size += len(record.body.encode())
        if removed == batch * PER_BATCH or size > batch * MAX_BODY_BYTES:
            return Progress(Counter(space_records=removed), has_more=True)
        check_format(record)
        work.delete(record.key)
        work.erase()
        removed += 1
    return Progress(Counter(space_records=removed))
