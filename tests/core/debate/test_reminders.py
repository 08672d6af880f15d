from datetime import UTC, datetime

import pytest

from core.debate.reminders import COPIED
from core.debate.starting import Dilemma, start_debate
from core.journal.editing import Revision, update_debate
from core.retention_sweep import sweep
from tests.core.transfer.moving import export, restore
from tests.harness.dynamo import record_requests


def set_clock(world, utc):
    world.clock.ahead += int(datetime.fromisoformat(utc).replace(tzinfo=UTC).timestamp() * 1000) - world.clock()


async def log(assistant, day, context="Keep the allotment?", **arguments):
    return await assistant.call("log_decision", context=context, choice="Yes", revisitOn=day, **arguments)


async def mentioned(assistant, **arguments):
    started = await assistant.start("Pizza or salad?", **arguments)
    await assistant.end(started)
    return [it["context"] for it in started.get("lookBack", ())]


@pytest.mark.both_stores
async def test_the_first_start_after_the_day_has_come_mentions_it_and_no_later_one(world, assistant):
    logged = await log(assistant, day := world.clock.day(days=3), domain="health")
    assert await mentioned(assistant) == []
    world.clock.advance(days=3)
    first, resent = await assistant.start(), await assistant.start()
    assert first["lookBack"] == [
        {"conflictId": logged["conflictId"], "context": "Keep the allotment?", "revisitOn": day}
    ]
    assert resent == first
    assert await mentioned(assistant) == []
    await assistant.call("update_debate", conflictId=logged["conflictId"], revisitOn=world.clock.day(days=1))
    world.clock.advance(days=1)
    assert await mentioned(assistant) == ["Keep the allotment?"]


@pytest.mark.parametrize(
    ("zone", "before", "after"),
    [
        ("Pacific/Auckland", "2040-12-25T10:50", "2040-12-25T14:00"),
        ("America/Los_Angeles", "2040-12-26T07:50", "2040-12-26T08:10"),
    ],
)
async def test_a_day_begins_in_the_persons_time_zone_and_an_outcome_then_clears_it(world, zone, before, after):
    async with world.connect(timezone=zone) as assistant:
        set_clock(world, before)
        logged = await log(assistant, "2040-12-26")
        await assistant.report(logged, sentiment="too_early")
        assert (logged["date"], await assistant.debates(status="due"), await mentioned(assistant)) == (
            "2040-12-25",
            [],
            [],
        )
        set_clock(world, after)
        assert (len(await assistant.debates(status="due")), len(await mentioned(assistant))) == (1, 1)
        assert (await assistant.report(logged))["recorded"]["recordedOn"] == "2040-12-26"
        assert await assistant.debates(status="due") == []


@pytest.mark.parametrize("tool", ["record_decision_outcome", "forget_debate", "reset_relationship"])
async def test_what_was_answered_or_deleted_is_not_mentioned_and_leaves_no_reminder(world, assistant, tool):
    entry = {"conflictId": (await log(assistant, world.clock.day()))["conflictId"]}
    arguments = {"record_decision_outcome": entry | {"sentiment": "good"}, "forget_debate": entry | {"confirm": True}}
    await assistant.call(tool, **arguments.get(tool, {"confirm": True}))
    assert [key for key in world.dump() if "reminder" in key[1]] == []
    assert await mentioned(assistant) == []


async def test_far_more_than_the_state_holds_are_each_mentioned_once_soonest_first(world, assistant):
    days = [7 * number % 31 + 1 for number in range(31)]
    for day in days:
        await log(assistant, world.clock.day(days=day), f"Day {day}")
    assert max(body.count("debate_id") for body in world.dump().values()) == COPIED
    world.clock.advance(days=40)
    said = [context for _ in range(9) for context in await mentioned(assistant)]
    assert said == [f"Day {day}" for day in sorted(days)]


async def test_a_painful_matter_is_not_spelt_out_under_a_light_one_nor_a_light_one_raised_under_it(world, assistant):
    for context in ("Move Mum into care?", "Put the old dog down?"):
        painful = await assistant.settle(context, stakes="painful", sessionId=context)
        await assistant.call("update_debate", conflictId=painful["conflictId"], revisitOn=world.clock.day())
    assert await mentioned(assistant, sessionId="Move Mum into care?") == ["an earlier entry"]
    await log(assistant, world.clock.day(), sessionId=context)
    assert await mentioned(assistant, sessionId=context, stakes="painful") == [context]
    assert await mentioned(assistant, sessionId=context) == ["Keep the allotment?"]


async def test_a_restored_backup_mentions_only_what_was_not_mentioned_before(world, assistant):
    await log(assistant, world.clock.day(), "Mentioned")
    await log(assistant, world.clock.day(days=1), "Waiting")
    await mentioned(assistant)
    backup = export(world.engine)
    await assistant.call("clear_database", confirm=True)
    restore(world.engine, backup)
    world.clock.advance(days=2)
    sweep(world.engine)
    assert await mentioned(assistant) == ["Waiting"]


@pytest.mark.on_dynamodb
async def test_a_start_that_mentions_a_look_back_makes_no_more_requests_than_any_other(world, assistant):
    await log(assistant, world.clock.day(days=1), expect="Beans", confidence=60)
    await mentioned(assistant)
    requests, made = record_requests(world.engine.store), []
    for domain in ("money", "career"):
        requests.clear()
        started = world.engine.run(start_debate, Dilemma(context="Tea or coffee?", domain=domain))
        made.append((len(started.reminders), [operation for operation, _ in requests]))
        world.clock.advance(days=1)
    assert made == [(0, made[0][1]), (1, made[0][1])]


async def test_clearing_one_day_does_not_lose_another_that_is_set_at_the_same_moment(world, assistant):
    answered = await log(assistant, world.clock.day(), "Answered")
    await mentioned(assistant)
    other = await log(assistant, world.clock.day(), "Other")
    await mentioned(assistant)
    await assistant.call("forget_debate", conflictId=other["conflictId"], confirm=True)
    slow = world.engine.work()
    update_debate(slow, Revision(debate_id=answered["conflictId"], without={"revisit_on"}))
    await log(assistant, world.clock.day(), "Meanwhile", domain="money")
    slow.commit()
    assert await mentioned(assistant) == ["Meanwhile"]
