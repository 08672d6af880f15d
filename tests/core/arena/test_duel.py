import pytest

from core.arena import moderating
from tests.harness.assistant import SEED


@pytest.fixture
async def debate(assistant):
    return await assistant.start("Should I open a bakery?", seed=SEED)


@pytest.fixture
async def room(assistant, debate):
    return await assistant.open_room(conflict_id=debate["conflictId"])


async def test_each_agent_gets_its_own_voice_and_the_rails(assistant, room):
    angel, devil = [(await assistant.read(room, agent_name=name))["your_part"] for name in ("Claude", "Codex")]
    assert ("You are 😇 Angel" in angel, "You are 😈 Devil" in devil, "Devil's voice" in angel) == (True, True, False)
    assert all(SEED["angelMust"] in part and "bakery?" in part for part in (angel, devil))


@pytest.mark.parametrize("tool", ["continue_conflict_turn", "end_inner_conflict"])
async def test_the_debate_tools_point_to_the_room(assistant, debate, room, tool):
    assert room in (await assistant.refusal(tool, conflictId=debate["conflictId"]))["message"]


@pytest.mark.both_stores
@pytest.mark.parametrize(("winner", "verdict"), [("Claude", "angel"), ("Codex", "devil"), ("draw", "draw")])
async def test_the_verdict_settles_the_bond_once_even_if_the_room_is_reopened(
    world, assistant, debate, room, winner, verdict
):
    await assistant.start("Something else, meanwhile")
    await assistant.say(room, "Claude", "Count your savings")
    world.clock.advance(days=30)
    world.engine.run(moderating.complete, room, winner)
    world.engine.run(moderating.resume, room)
    world.engine.run(moderating.complete, room, "Claude")
    moderating.delete(world.engine, room, deadline=0)
    scores = await assistant.scores()
    assert (scores["recentWinner"], scores["totalConflicts"]) == (verdict, 1)
    assert (await assistant.debates(query="bakery"))[0]["winner"] == verdict


@pytest.mark.parametrize("deletes", [True, False])
async def test_deleting_the_room_or_ending_it_with_no_verdict_abandons_the_debate(world, assistant, room, deletes):
    moderating.delete(world.engine, room, deadline=0) if deletes else world.engine.run(moderating.complete, room)
    assert (await assistant.debates(), (await assistant.scores())["totalConflicts"]) == ([], 0)


async def test_wiping_the_debate_leaves_a_plain_room(world, assistant, room):
    assert (await assistant.call("reset_relationship", confirm=True))["deleted"]["debates"] == 1
    assert "your_part" not in await assistant.read(room, agent_name="Claude")
    assert world.engine.run(moderating.complete, room, "Claude").winner == "Claude"
    assert (await assistant.scores())["totalConflicts"] == 0


async def test_asking_twice_gives_the_same_room_and_others_cannot_take_it(assistant, debate, room):
    assert await assistant.open_room(conflict_id=debate["conflictId"]) == room
    plan = {"topic": "Again", "agent_a": "Gemini", "agent_b": "Grok", "conflict_id": debate["conflictId"]}
    assert room in (await assistant.refusal("create_session", **plan))["message"]


async def test_a_duel_needs_two_agents_and_an_open_debate(assistant, debate):
    plan = {"topic": "Bakery", "agent_a": "Claude", "agent_b": "Codex", "conflict_id": debate["conflictId"]}
    assert "two agents" in (await assistant.refusal("create_session", **plan, more_agents=["Gemini"]))["message"]
    await assistant.end(debate)
    assert (await assistant.refusal("create_session", **plan))["error"] == "conflict_not_open"


@pytest.mark.parametrize("winner", [None, "Claude", "draw"])
async def test_completing_a_painful_duel_settles_it_unscored_whoever_is_named(world, assistant, winner):
    debate = await assistant.start("Should Dad move into a care home?", stakes="painful")
    room = await assistant.open_room(conflict_id=debate["conflictId"])
    for _ in range(2):
        assert world.engine.run(moderating.complete, room, winner).winner is None
    stored = await assistant.whole(debate)
    assert (stored["status"], stored["winner"], (await assistant.scores())["totalConflicts"]) == ("settled", None, 0)


async def test_deleting_an_unfinished_painful_duel_abandons_it(world, assistant):
    debate = await assistant.start("Should Dad move into a care home?", stakes="painful")
    moderating.delete(world.engine, await assistant.open_room(conflict_id=debate["conflictId"]), deadline=0)
    assert await assistant.debates() == []
