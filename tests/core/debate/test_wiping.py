from dataclasses import replace
from itertools import count

import pytest

from core.debate.wiping import clear_sessions, reset_session
from core.retention_sweep import sweep

pytestmark = pytest.mark.both_stores


async def furnish(assistant, **where):
    await assistant.report(await assistant.settle("Sell the van?", **where))
    return await assistant.start("Buy a boat?", **where)


@pytest.mark.parametrize(("tool", "flag"), [("reset_relationship", "reset"), ("clear_database", "cleared")])
async def test_without_confirm_a_wipe_only_says_what_would_go(world, assistant, tool, flag):
    await furnish(assistant)
    before = world.dump()
    answer = await assistant.call(tool, confirm="false")
    assert (answer[flag], answer["wouldDelete"]) == (False, {"relationships": 1, "debates": 2, "outcomes": 1})
    assert world.dump() == before


async def test_a_reset_takes_one_domain_of_one_session(assistant):
    gone = await furnish(assistant, domain="money")
    kept = [await furnish(assistant), await furnish(assistant, sessionId="work", domain="money")]
    assert (await assistant.call("reset_relationship", domain="money", confirm=True))["reset"] is True
    standing = await assistant.standing(domain="money")
    assert (standing["relationship"]["angelRespect"], standing["track_record"]["totalRecorded"]) == (0.5, 0)
    assert await assistant.debates(domain="money") == []
    assert (await assistant.refusal("end_inner_conflict", conflictId=gone["conflictId"]))[
        "error"
    ] == "conflict_not_found"
    assert [(await assistant.end(debate, "angel"))["relationship"]["totalConflicts"] for debate in kept] == [2, 2]


async def test_a_reset_with_no_domain_leaves_nothing_of_the_session(world, assistant):
    for domain in ("money", "health"):
        await furnish(assistant, domain=domain)
    for _ in range(2):
        await assistant.call("reset_relationship", confirm=True)
        assert world.dump() == {}


async def test_clearing_removes_every_session_and_leaves_the_rooms(world, assistant):
    room = await assistant.open_room()
    rooms_only = world.dump()
    for session in ("default", "work"):
        await furnish(assistant, sessionId=session)
    cleared = await assistant.call("clear_database", confirm=True)
    assert (cleared["cleared"], cleared["deleted"]) == (True, {"relationships": 2, "debates": 4, "outcomes": 2})
    assert "rooms" in cleared["note"]
    assert world.dump() == rooms_only
    assert (await assistant.read(room))["status"] == "active"


async def test_a_wipe_that_runs_out_of_time_hides_at_once_and_retention_finishes_it(world, assistant):
    for _ in range(12):
        await assistant.settle("Sell the van?")
    assert not reset_session(world.engine, "default", None, confirm=True, deadline=0).is_finished
    assert await assistant.debates() == []
    assert "van" in str(world.dump())
    assert sweep(world.engine).removed["wiped_debates"] == 12
    assert world.dump() == {}


async def test_a_debate_started_during_a_purge_survives_it(world, assistant):
    for _ in range(35):
        await assistant.settle("Sell the van?")
    reset_session(world.engine, "default", None, confirm=True, deadline=0)
    await assistant.settle("Buy a boat?")
    sweep(world.engine)
    assert [debate["context"] for debate in await assistant.debates()] == ["Buy a boat?"]
    assert "van" not in str(world.dump())


async def test_a_clear_that_runs_out_of_time_says_so_and_is_safe_to_repeat(world, assistant):
    for session in "abc":
        await furnish(assistant, sessionId=session)
    hurried = replace(world.engine, clock=count(world.clock()).__next__)
    assert not clear_sessions(hurried, confirm=True, deadline=hurried.clock() + 8).is_finished
    assert (await assistant.call("clear_database", confirm=True))["cleared"]
    assert world.dump() == {}
