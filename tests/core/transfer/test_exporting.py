import itertools

import pytest

from core.arena import moderating
from core.debate.enums import Domain
from core.debate.settling import end_debate
from core.debate.wiping import reset_session
from core.refusal import Refusal
from core.transfer.exporting import room_lines
from tests.core.transfer.moving import export, parsed
from tests.harness.tearing import Tearing


async def test_an_export_holds_meaning_and_no_derived_records(world, assistant):
    await assistant.report(await assistant.settle("Sell the van?"), "devil", sentiment="good")
    await assistant.say(await assistant.open_room(), "Claude", "Tabs")
    header, bond, debate, room, entry, end = parsed(export(world.engine))
    assert (header, end) == ({"type": "brain-fight-export", "version": 2}, {"type": "end", "lines": 4})
    assert set(bond) == {
        "type",
        "session_id",
        "domain",
        "scores",
        "total",
        "verdicts",
        "milestones",
        "track_record",
        "forecasts",
    }
    assert (bond["scores"]["angel_respect"], bond["track_record"]["devil"]["good"]) == (0.52, 1)
    assert debate["debate"]["context"] == "Sell the van?" and "generation" not in debate["debate"]
    assert (room["room"]["topic"], entry["entry"]["content"]) == ("Tabs or spaces?", "Tabs")


async def test_expired_wiped_and_forgotten_text_is_never_exported(world, assistant):
    await assistant.start("GONE stale", domain="health")
    await assistant.settle("GONE past the cap")
    await assistant.report(await assistant.settle("Kept one"), outcomeNote="GONE outcome")
    last = await assistant.end(await assistant.start("Kept two"), lastUtterance="GONE transcript")
    await assistant.report(last)
    forgotten = await assistant.settle("GONE forgotten", domain="money")
    await assistant.call("forget_debate", conflictId=forgotten["conflictId"], confirm=True)
    await assistant.settle("GONE wiped", domain="career")
    world.engine.run(moderating.complete, await assistant.open_room(topic="GONE room"))
    reset_session(world.engine, "default", Domain.CAREER, confirm=True, deadline=0)
    world.clock.advance(days=15)

    exported = export(world.services(history_keep=2, outcome_keep=1, arena_retention_days=10).engine)
    assert "GONE wiped" in str(world.dump()) and "GONE" not in exported
    assert "Kept one" in exported and "Kept two" in exported


async def test_a_room_that_is_in_use_during_an_export_comes_once(world, assistant):
    rooms = [await assistant.open_room() for _ in range(52)]
    lines = room_lines(world.engine)
    first = next(lines).room.id
    for room in (first, *rooms[-2:]):
        await assistant.say(room, "Claude", "Tabs")
    assert sorted([first, *(line.room.id for line in lines if line.type == "room")]) == sorted(rooms)


async def test_a_room_deleted_halfway_fails_the_export_rather_than_spoil_it(world, assistant):
    room = await assistant.open_room()
    await assistant.say(room, "Claude", "Tabs")
    lines = room_lines(world.engine)
    next(lines)
    moderating.delete(world.engine, room, deadline=None)
    with pytest.raises(Refusal, match="Export again"):
        list(lines)


@pytest.mark.parametrize("hidden", ["session#", "debate#", "0", "seat#", "held#", "log#"])
async def test_a_record_that_one_read_misses_is_exported_all_the_same(world, assistant, hidden):
    await assistant.settle()
    room = await assistant.open_room()
    await assistant.say(room, "Claude", "Tabs")
    await assistant.wait(room, "Claude")
    world.engine.run(moderating.pause, room)
    await assistant.say(room, "Codex", "Spaces")
    torn = Tearing(world)
    torn.store.hide(hidden)
    assert (export(torn.engine), torn.store.pending) == (export(world.engine), [])


@pytest.mark.parametrize("reads", range(1, 7))
async def test_a_debate_settled_between_any_two_reads_is_in_both_the_scores_and_the_debates_or_neither(
    world, assistant, monkeypatch, reads
):
    await assistant.settle("Sell the van?")
    debate = await assistant.start("Buy a bike?")
    other, page, count = world.services().engine, world.engine.store.page, itertools.count(1)

    def interrupted(*args, **kwargs):
        if next(count) == reads:
            other.run(end_debate, debate["conflictId"], None, None, None)
        return page(*args, **kwargs)

    monkeypatch.setattr(world.engine.store, "page", interrupted)
    _, bond, *debates, _ = parsed(export(world.engine))
    assert (len(debates), bond["total"]) == (2, sum("settlement" in it["debate"] for it in debates))


async def test_a_room_that_changes_while_it_is_read_is_read_again(world, assistant, monkeypatch):
    room = await assistant.open_room()
    other, page, pending = world.services().engine, world.engine.store.page, [moderating.pause]

    def interrupted(partition, prefix, **kwargs):
        if prefix == "seat#" and pending:
            other.run(pending.pop(), room)
        return page(partition, prefix, **kwargs)

    monkeypatch.setattr(world.engine.store, "page", interrupted)
    assert next(room_lines(world.engine)).room.status == "paused"
