import pytest

from core.access import byte_cap, people, spaces
from core.refusal import Refusal
from core.store import Delete, Key, Put, Record
from tests.handler.web.people.household import Household
from tests.harness.dynamo import record_requests

CAP = 4_000_000


def space(world, person, cap=CAP):
    return spaces.enter(world.engine, world.engine.run(people.member, person.id), cap)


def used(world, person):
    return byte_cap.bytes_used(world.engine.run(people.load, person.id))


@pytest.fixture
def person(world):
    """With a fixed salt, so that the rounding is the same on every run."""

    def add(work):
        made = people.create(work, "Ann").but(salt="fixed")
        work.put(made)
        return made

    return world.engine.run(add)


def fill(store, size, partition="p"):
    """Writes until it is refused, and gives the keys."""
    keys = []
    with pytest.raises(Refusal, match="full, at its cap of 4 MB"):
        while True:
            batch = [Key(partition, str(len(keys) + number)) for number in range(max(1, 20_000 // size))]
            store.commit([Put(Record(key, "v", "x" * size), None) for key in batch])
            keys += batch
    return keys


@pytest.mark.parametrize("size", [900, 20_000, 300_000])
def test_a_space_fills_near_its_cap_whatever_the_size_of_its_records_and_empties_exactly(world, person, size):
    store = space(world, person).store
    keys = fill(store, size)
    assert 0.8 * CAP < len(keys) * (size + byte_cap.RECORD_OVERHEAD) < 1.2 * CAP
    store = space(world, person).store
    for key in keys:
        store.commit([Delete(key, store.get(key).version)])
    assert used(world, person) == 0


def test_a_count_that_has_run_high_is_taken_again_at_most_hourly(world, person):
    for key in fill(space(world, person).store, 300_000):
        space(world, person).store.commit([Delete(key, None)])
    assert fill(space(world, person).store, 300_000) == []
    world.clock.advance(minutes=60)
    assert len(fill(space(world, person).store, 300_000)) >= 12


def test_small_writes_cannot_go_on_for_ever_in_a_full_space(world, person):
    store, cap = space(world, person, cap=1).store, byte_cap.MARGIN
    with pytest.raises(Refusal, match="full"):
        for number in range(2 * cap // 500):
            store.commit([Put(Record(Key("p", str(number)), "v", "x" * 400), None)])


def test_a_write_that_was_under_way_when_its_person_was_shut_out_is_refused_once_it_is_counted(world, person):
    for step, code in (
        (lambda work: people.set_suspended(work, person.id, True), "person_suspended"),
        (lambda work: work.delete(person.key), "person_removed"),
    ):
        engine = space(world, person)
        world.engine.run(step)
        with pytest.raises(Refusal) as refusal:
            engine.run(lambda work: work.put(people.PersonName(fingerprint="x", person_id="x" * 100_000)))
        assert refusal.value.code == code
        world.engine.run(lambda work: work.record(person.key) and people.set_suspended(work, person.id, False))


async def test_a_full_space_refuses_more_still_reads_and_deletes_and_troubles_nobody_else(world):
    home = Household(world, space_mb=0.5)
    ann, files = home.add("Ann"), [{"name": "a.txt", "content": "canoe\n" * 25_000}]
    await ann.settle()
    rooms, plan = [], {"topic": "Canoes", "agent_a": "A", "agent_b": "B", "files": files}
    while "session_id" in (result := await ann.send("create_session", **plan)):
        rooms.append(result["session_id"])
    assert (result["error"], "0.5 MB" in result["message"], 1 <= len(rooms) <= 5) == ("space_full", True, True)
    assert len(await ann.debates()) == 1
    assert (await home.add("Bo").send("create_session", **plan))["session_id"]
    for _ in range(5):
        await home.owner().call("create_session", **plan)
    assert (await ann.call("clear_database", confirm=True))["cleared"]
    for room in rooms:
        assert (await ann.http.post(f"/rooms/{room}/delete")).status_code == 200
    await ann.call("create_session", **plan)


@pytest.mark.on_dynamodb
async def test_a_persons_call_makes_one_more_request_than_the_owners_counting_included(world):
    home = Household(world)
    requests, counts = record_requests(home.services.engine.store), {}
    for name, visitor in (("owner", home.owner()), ("ann", home.add("Ann"))):
        counts[name] = []
        for _ in range(3):
            for tool, arguments in (
                ("start_debate", {"context": "Should I sell the canoe? " * 700}),
                ("continue_conflict_turn", {"lastUtterance": "Sell it. " * 400}),
                ("end_inner_conflict", {"winner": "angel"}),
                ("get_relationship", {}),
            ):
                requests.clear()
                await visitor.call(tool, **arguments)
                counts[name].append(len(requests))
    assert counts["ann"] == [count + 1 for count in counts["owner"]]
    assert world.engine.run(people.named, "Ann").used_at


def test_a_record_that_another_call_deleted_is_counted_again_when_it_is_made_anew(world, person):
    key, one = Key("p", "s"), space(world, person).store
    making = [Put(Record(key, "v", "x" * 100_000), None)]
    one.commit(making)
    before, other = used(world, person), space(world, person).store
    other.commit([Delete(key, other.get(key).version)])
    assert one.page("p", "", after=None, limit=1, descending=False) == []
    world.engine.run(lambda _: one.commit(making))
    assert used(world, person) == before > 0


def test_what_is_written_during_a_recount_stays_counted(world, person, monkeypatch):
    keys = fill(space(world, person).store, 300_000)
    for key in keys:
        space(world, person).store.commit([Delete(key, None)])
    world.clock.advance(minutes=60)
    page = world.engine.store.page

    def page_then_write(*range_, **limits):
        found = page(*range_, **limits)
        space(world, person, cap=None).store.commit([Put(Record(Key("p", "late"), "v", "x" * 300_000), None)])
        return found

    monkeypatch.setattr(world.engine.store, "page", page_then_write)
    space(world, person).store.commit([Put(Record(keys[0], "v", "x" * 300_000), None)])
    assert used(world, person) == pytest.approx(600_000, abs=2 * byte_cap.BLOCK)
