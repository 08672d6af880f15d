"""The store as one person sees it."""

import pytest

from core.access import people, spaces
from core.store import MAX_COMMIT_CHANGES, Conflict, Delete, Due, Key, Put, Queue, Record

pytestmark = pytest.mark.both_stores

A = Key("p", "a")


def space_of(world, name):
    person, _ = world.engine.run(people.add, name)
    return spaces.enter(world.engine, world.engine.run(people.find, person.id), cap=10**9).store


def put(store, key, body="{}", due=None):
    store.commit([Put(Record(key, "v1", body, due), None)])


def test_one_key_names_a_different_record_in_each_space(world):
    stores = {"owner": world.engine.store, "ann": space_of(world, "Ann"), "bo": space_of(world, "Bo")}
    for name, store in stores.items():
        put(store, A, name)
    stores["ann"].commit([Delete(A, None)])
    assert [store.get(A) for store in stores.values()] == [Record(A, "v1", "owner"), None, Record(A, "v1", "bo")]


def test_a_range_ends_where_its_partition_does(world):
    store = space_of(world, "Ann")
    for key in (Key("p", "a"), Key("p", "b|c"), Key("p", "d"), Key("p2", "a"), Key("", "pa")):
        put(store, key)

    def sorts(prefix="", after=None, descending=False):
        return [it.key.sort for it in store.page("p", prefix, after=after, limit=9, descending=descending)]

    assert sorts() == ["a", "b|c", "d"]
    assert sorts("b") == ["b|c"]
    assert sorts(after="a") == ["b|c", "d"]
    assert sorts(after="d", descending=True) == ["b|c", "a"]


def test_a_space_cannot_name_the_people_or_another_space(world):
    ann, bo = space_of(world, "Ann"), space_of(world, "Bo")
    put(bo, A)
    assert ann.get(people.key_of(ann.person_id)) is None
    assert ann.page(spaces.partition_of(bo.person_id), "", after=None, limit=9, descending=False) == []


def test_a_space_lists_only_its_own_records_as_due(world):
    ann, bo = space_of(world, "Ann"), space_of(world, "Bo")
    for store, sort in ((world.engine.store, "owner"), (ann, "ann"), (bo, "bo")):
        put(store, Key("p", sort), due=Due(Queue.OPEN, 1))
    assert list(ann.due(Queue.OPEN, 1)) == [Key("p", "ann")]
    assert ann.glance({Queue.OPEN: 1}, near="p", limit=9) == [Key("p", "ann")]
    assert world.engine.store.glance({Queue.OPEN: 1}, near="p", limit=9) == [Key("p", "owner")]


def test_a_stale_version_conflicts_in_a_space_too(world):
    store = space_of(world, "Ann")
    put(store, A)
    with pytest.raises(Conflict):
        store.commit([Put(Record(A, "v2", "new"), "v0")])


def test_a_commit_of_the_most_changes_still_fits_when_it_is_counted(world):
    store = space_of(world, "Ann")
    store.commit([Put(Record(Key("p", str(n)), "v1", "x" * 5_000), None) for n in range(MAX_COMMIT_CHANGES)])
    assert len(store.page("p", "", after=None, limit=200, descending=False)) == MAX_COMMIT_CHANGES
    assert world.engine.run(people.named, "Ann").blocks > 0


def test_closing_a_space_closes_the_store_beneath_it(world, monkeypatch):
    store, closed = space_of(world, "Ann"), []
    monkeypatch.setattr(world.engine.store, "close", lambda: closed.append(True))
    store.close()
    assert closed
