"""What the person cares about is neither expired nor displaced."""

import json

import pytest

from core.arena import moderating
from core.clock import DAY
from core.debate.lookup import find
from core.debate.session_memory import Session
from core.retention_sweep import sweep
from core.store import Due, Put, Queue
from tests.core.transfer.moving import export, restore

STRICT = {"history_keep": 1, "outcome_keep": 1}


async def update(assistant, debate, **changes):
    return await assistant.call("update_debate", conflictId=debate["conflictId"], **changes)


async def crowd_out(world, assistant):
    for number in range(2):
        await assistant.report(await assistant.settle(f"Newer {number}"))
    world.clock.advance(days=400)


def saving(world, how):
    return {
        "keep": {"keep": True},
        "forecast": {"expect": "It sells", "confidence": 60},
        "day": {"revisitOn": world.clock.day(days=2)},
        "step": {"nextStep": "Get a quote"},
    }[how]


@pytest.mark.both_stores
@pytest.mark.parametrize("how", ["keep", "forecast", "day"])
async def test_an_exempt_entry_keeps_its_transcript_and_outcome_whatever_the_settings(world, how):
    async with world.connect(**STRICT) as assistant:
        debate = (await assistant.play("Sell the van?"))[-1]
        await assistant.report(debate, outcomeNote="So far so good")
        await update(assistant, debate, **saving(world, how))
        await crowd_out(world, assistant)
        sweep(world.services(**STRICT).engine)
        whole = await assistant.whole(debate)
    assert (len(whole["transcript"]), whole["outcome"]["outcomeNote"]) == (4, "So far so good")


async def test_an_entry_ages_from_when_it_is_let_go_and_its_result_says_that_the_transcript_expired(world, assistant):
    debate = (await assistant.play())[-1]
    await update(assistant, debate, keep=True)
    world.clock.advance(days=100)
    assert "keep" not in await update(assistant, debate, keep=False)
    world.clock.advance(days=13)
    assert "transcriptExpired" not in await assistant.whole(debate)
    world.clock.advance(days=2)
    whole = await assistant.whole(debate)
    assert (whole["transcript"], whole["transcriptExpired"], "expired" in whole["note"]) == ([], True, True)


@pytest.mark.both_stores
@pytest.mark.parametrize("how", ["keep", "forecast", "day", "step"])
async def test_the_next_question_parks_a_saved_debate_and_both_can_be_finished(world, assistant, how):
    van = await assistant.start("Sell the van?")
    await update(assistant, van, **saving(world, how))
    lunch = await assistant.start("Pizza or salad?")
    assert (lunch["parked"]["conflictId"], "abandoned" in lunch) == (van["conflictId"], False)
    assert [it.get("parked") for it in await assistant.debates(status="open")] == [None, True]
    assert "performance_instructions" in await assistant.whole(van)
    assert (await assistant.next(van, lastUtterance="Sell it."))["turn"]["index"] == 2
    assert (await assistant.call("end_inner_conflict", winner="devil"))["conflictId"] == van["conflictId"]
    assert (await assistant.end(lunch))["relationship"]["totalConflicts"] == 2
    assert (await assistant.call("reset_relationship"))["wouldDelete"]["debates"] == 2


async def test_any_other_debate_that_is_abandoned_is_named_unless_it_had_expired(world, assistant):
    van = await assistant.start("Sell the van?")
    abandoned = (await assistant.start("Pizza or salad?"))["abandoned"]
    assert (abandoned["conflictId"], abandoned["context"]) == (van["conflictId"], "Sell the van?")
    world.clock.advance(days=8)
    assert "abandoned" not in await assistant.start("Tea or coffee?")


async def test_an_open_debate_goes_stale_with_only_a_step_but_not_when_it_is_kept(world, assistant):
    for how in ("step", "keep", "forecast"):
        await update(assistant, await assistant.start(how), **saving(world, how))
    await assistant.settle(domain="money")
    world.clock.advance(days=30)
    assert sweep(world.engine).removed["stale_debates"] == 1
    assert [it["context"] for it in await assistant.debates(status="open")] == ["forecast", "keep"]
    assert len((await assistant.call("end_inner_conflict"))["stillOpen"]) == 1


async def test_a_parked_debate_alone_keeps_its_session_and_goes_with_a_wipe(world, assistant):
    await update(assistant, await assistant.start("Sell the van?"), keep=True)
    await assistant.call("forget_debate", conflictId=(await assistant.start())["conflictId"], confirm=True)
    assert (await assistant.call("clear_database", confirm=True))["deleted"]["debates"] == 1
    assert world.dump() == {}


def rewrite_as_format_1(world, key, due=None, **changes):
    record = world.engine.store.get(key)
    body = json.dumps(json.loads(record.body) | changes)
    world.engine.store.commit([Put(record._replace(body=body, due=due, format=1), record.version)])


@pytest.mark.parametrize("is_queued", [True, False])
async def test_a_due_entry_that_format_1_left_to_retention_is_kept_and_mentioned(world, assistant, is_queued):
    debate = await assistant.settle("Sell the van?")
    await assistant.report(debate)
    key, due = world.engine.run(find, debate["conflictId"]).debate.key, Due(Queue.TRANSCRIPT, world.clock() + DAY)
    rewrite_as_format_1(world, key, due if is_queued else None, revisit_on=world.clock.day(days=1))
    world.clock.advance(days=30)
    assert not any(sweep(world.services(history_keep=0, outcome_keep=0).engine).removed.values())
    assert (await assistant.whole(debate))["outcome"]["actualChoice"] == "angel"
    assert len((await assistant.start())["lookBack"]) == 1
    assert world.engine.run(Session.named, "default").bonds["general"].history.count == 0


async def test_an_entry_that_format_1_pinned_for_a_day_since_answered_goes_back_under_the_cap(world, assistant):
    debate = await assistant.settle()
    await assistant.report(debate)
    await update(assistant, debate, keep=True)
    key = world.engine.run(find, debate["conflictId"]).debate.key
    rewrite_as_format_1(world, key, Due(Queue.FIXED, 0), keep=False, revisit_on=world.clock.day(days=-1))
    sweep(world.engine)
    bond = world.engine.run(Session.named, "default").bonds["general"]
    assert (bond.pinned, bond.history.count) == (0, 1)


async def test_a_duel_that_ends_with_no_verdict_parks_a_saved_debate(world, assistant):
    van = await assistant.start("Sell the van?")
    await update(assistant, van, nextStep="Get a quote")
    world.engine.run(moderating.complete, await assistant.open_room(conflict_id=van["conflictId"]))
    assert (await assistant.whole(van))["parked"]
    assert (await assistant.end(van, "devil"))["winner"] == "devil"


async def test_the_first_start_after_an_upgrade_mentions_a_day_that_format_1_stored_and_no_later_one(world, assistant):
    debate = await assistant.settle("Sell the van?")
    rewrite_as_format_1(world, world.engine.run(find, debate["conflictId"]).debate.key, revisit_on=world.clock.day())
    rewrite_as_format_1(world, world.engine.run(Session.named, "default").stage.key, is_indexed=False)
    assert [it["context"] for it in (await assistant.start("Tea?"))["lookBack"]] == ["Sell the van?"]
    sweep(world.engine)
    assert "lookBack" not in await assistant.start("Coffee?")


@pytest.mark.parametrize("meanwhile", ["nothing", "an edit", "a restore"])
@pytest.mark.parametrize("is_settled", [True, False])
async def test_a_day_that_format_1_stored_is_mentioned_when_it_comes(world, assistant, is_settled, meanwhile):
    debate = await (assistant.settle if is_settled else assistant.start)("Sell the van?")
    key = world.engine.run(find, debate["conflictId"]).debate.key
    rewrite_as_format_1(world, key, revisit_on=world.clock.day(days=2))
    rewrite_as_format_1(world, world.engine.run(Session.named, "default").stage.key, is_indexed=False)
    if meanwhile == "an edit":
        await update(assistant, debate, nextStep="Get a quote")
        assert "lookBack" not in await assistant.start("Tea?")
    world.clock.advance(days=2)
    if meanwhile == "a restore":
        backup = export(world.engine)
        await assistant.call("clear_database", confirm=True)
        restore(world.engine, backup)
    assert [it["context"] for it in (await assistant.start("Coffee?"))["lookBack"]] == ["Sell the van?"]
    assert "lookBack" not in await assistant.start("Cocoa?")
