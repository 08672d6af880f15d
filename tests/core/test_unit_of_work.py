"""No range read is believed unchecked, and nothing that a later release stored is changed."""

import json

import pytest

from core.access.key_guesses import Guesses
from core.arena import moderating
from core.debate.keys import NEXT_REMINDERS
from core.debate.session_state import Stage
from core.last_served_retention import record_served
from core.refusal import Refusal
from core.retention_sweep import do_a_share, sweep
from core.store import Due, Key, Put, unavailable
from core.unit_of_work import REREADS
from tests.harness.tearing import Tearing


@pytest.fixture
def torn(world):
    torn = Tearing(world)
    yield torn
    assert not torn.store.pending


async def test_a_blind_opening_that_one_read_misses_still_reaches_the_log(torn):
    async with torn.connect() as assistant:
        room = await assistant.open_room(blind_opening=True)
        await assistant.say(room, "Claude", "Tabs")
        torn.store.hide("held#")
        await assistant.say(room, "Codex", "Spaces")
        assert await assistant.log(room) == [("Claude", "Tabs"), ("Codex", "Spaces")]


@pytest.mark.parametrize("index", range(3))
async def test_a_cursor_never_skips_an_entry_that_one_read_misses(torn, index):
    async with torn.connect() as assistant:
        room = await assistant.open_room()
        for line in "ABC":
            await assistant.say(room, "Claude", line, end_turn=line == "C")
        torn.store.hide("log#", index)
        assert [it["content"] for it in (await assistant.wait(room, "Codex", after=0))["messages"]] == ["A", "B", "C"]


async def test_a_deleted_room_leaves_nothing_that_one_read_missed(world, assistant, torn):
    room = await assistant.open_room()
    await assistant.say(room, "Claude", "Tabs")
    torn.store.hide("log#")
    moderating.delete(torn.engine, room, deadline=None)
    assert world.dump() == {}


@pytest.mark.parametrize("hidden", ["state#bond#career", "state#ledger", "state#stage"])
async def test_a_session_reads_whole_when_one_read_misses_part_of_it(assistant, torn, hidden):
    await assistant.settle(domain="health")
    await assistant.report(await assistant.settle(domain="career"), sentiment="good")
    await assistant.start(domain="career")
    async with torn.connect() as other:
        torn.store.hide(hidden)
        assert await other.standing(domain="career") == await assistant.standing(domain="career")


async def test_a_first_debate_is_found_when_one_read_misses_its_stage(assistant, torn):
    await assistant.start()
    async with torn.connect() as other:
        torn.store.hide("state#stage")
        assert (await other.call("continue_conflict_turn"))["turn"]["index"] == 2


@pytest.mark.parametrize("hidden", ["session#", "state#bond", "state#ledger", "state#stage", "debate#", NEXT_REMINDERS])
async def test_a_wipe_leaves_nothing_that_one_read_missed(world, assistant, torn, hidden):
    await assistant.report(await assistant.settle())
    debate = await assistant.settle("Sell the van?")
    await assistant.call(
        "update_debate", conflictId=debate["conflictId"], nextStep="Ring", revisitOn=world.clock.day(3)
    )
    async with torn.connect() as other:
        torn.store.hide(hidden)
        await other.call("clear_database", confirm=True)
    assert world.dump() == {}


async def test_the_history_cap_takes_the_oldest_debate_though_one_read_misses_it(world, assistant):
    for context in ("First?", "Second?", "Third?"):
        await assistant.settle(context)
    torn = Tearing(world, history_keep=2)
    torn.store.hide("slot#history")
    sweep(torn.engine)
    assert ([it["context"] for it in await assistant.debates()], torn.store.pending) == (["Third?", "Second?"], [])


async def test_a_range_that_never_reads_the_same_twice_is_refused(assistant, torn):
    room = await assistant.open_room()
    for attempt in range(REREADS):
        torn.store.hide("seat#", attempt % 2)
    with pytest.raises(Refusal, match="try again"):
        list(torn.engine.work().confirmed(f"room#{room}", "seat#"))


def rewrite(world, sort, change):
    record = world.engine.store.get(next(Key(*key) for key in world.dump() if key[1].startswith(sort)))
    world.engine.store.commit([Put(change(record), record.version)])


def with_field(*path):
    def change(record):
        inner = body = json.loads(record.body)
        for step in path:
            inner = inner[step]
        inner["from_the_future"] = 1
        return record._replace(body=json.dumps(body))

    return change


def in_format_3(record):
    return record._replace(format=3)


def in_a_new_queue(record):
    return record._replace(due=Due("later", 0))


@pytest.mark.both_stores
async def test_a_record_from_a_later_release_is_never_rewritten(world, assistant):
    await assistant.start()
    key = next(Key(*key) for key in world.dump() if key[1].startswith("debate#"))
    ours = world.engine.store.get(key)
    for change in (with_field(), with_field("brief"), with_field("turns", 0), in_a_new_queue):
        world.engine.store.commit([Put(change(ours), ours.version)])
        before = world.dump()
        assert (await assistant.refusal("end_inner_conflict"))["error"] == "newer_format"
        assert world.dump() == before


@pytest.mark.parametrize("change", [with_field(), in_format_3])
async def test_a_purge_leaves_a_rooms_record_from_a_later_release(world, assistant, change):
    room = await assistant.open_room()
    await assistant.say(room, "Claude", "Tabs")
    rewrite(world, "log#", change)
    with pytest.raises(Refusal, match="Upgrade"):
        moderating.delete(world.engine, room, deadline=None)
    assert "Tabs" in str(world.dump())


@pytest.mark.parametrize("change", [with_field(), in_format_3])
@pytest.mark.parametrize("sort", ["guesses", "debate#"])
async def test_a_sweep_passes_over_a_record_from_a_later_release_and_says_so(world, assistant, sort, change):
    await assistant.start()
    world.engine.run(lambda work: work.put(Guesses(bucket="b", until=1)))
    rewrite(world, sort, change)
    world.clock.advance(days=8)
    with pytest.raises(Refusal) as refused:
        sweep(world.engine)
    assert refused.value.code == "newer_format"
    assert [it for it in ("guesses", "debate#") if any(key[1].startswith(it) for key in world.dump())] == [sort]


def test_a_sweep_stops_when_the_store_fails(world, monkeypatch):
    def fail(changes):
        raise unavailable("The disk is full.")

    world.engine.run(lambda work: work.put(Guesses(bucket="b", until=1)))
    monkeypatch.setattr(world.engine.store, "commit", fail)
    with pytest.raises(Refusal, match="disk is full"):
        do_a_share(world.engine, near="")


def test_serving_again_with_the_same_retention_writes_nothing(world):
    versions = set()
    for _ in range(2):
        world.engine.run(record_served)
        versions.add(world.engine.store.get(Key("settings", "retention")).version)
    assert len(versions) == 1


async def test_a_purge_takes_a_damaged_record_too(world, assistant):
    room = await assistant.open_room()
    rewrite(world, "about", lambda record: record._replace(body="{"))
    moderating.delete(world.engine, room, deadline=None)
    assert world.dump() == {}


def test_a_copy_cannot_change_a_field_that_does_not_exist():
    with pytest.raises(TypeError, match="Stage has no field named latset"):
        Stage(partition="p").but(latest="a", latset="b")
