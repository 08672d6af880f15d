import pytest

from core.arena import moderating, repository
from core.refusal import Refusal
from core.retention_sweep import sweep


@pytest.fixture
async def room(assistant):
    return await assistant.open_room()


async def status(assistant, room):
    state = await assistant.call("get_session_status", session_id=room)
    return state["status"], state["current_turn"], state["paused_turn"]


async def authors(assistant, room):
    return [name for name, _ in await assistant.log(room)]


@pytest.mark.both_stores
async def test_a_pause_holds_the_rest_of_a_turn_and_resume_delivers_it_in_order(world, assistant, room):
    for _ in range(2):
        world.engine.run(moderating.pause, room)
    assert await status(assistant, room) == ("paused", "user", "Claude")
    await assistant.say(room, "Claude", "One", end_turn=False)
    held = await assistant.say(room, "Claude", "Two")
    assert (held["id"], held["is_queued"], "not finished" in held["next"]) == (None, True, True)
    for name in ("Claude", "Codex"):
        assert (
            "paused"
            in (await assistant.refusal("send_message", session_id=room, agent_name=name, content="X"))["message"]
        )
    assert await authors(assistant, room) == ["system"]
    for _ in range(2):
        world.engine.run(moderating.resume, room)
    entries = (await assistant.read(room))["messages"]
    assert [(it["id"], it["content"], it["is_end_turn"]) for it in entries if it["is_queued"]] == [
        (2, "One", False),
        (3, "Two", True),
    ]
    assert (len(entries), await status(assistant, room)) == (4, ("active", "Codex", None))


async def test_a_turn_reassigned_during_a_pause_is_the_one_that_resume_restores(world, assistant, room):
    world.engine.run(moderating.pause, room)
    await assistant.say(room, "Claude", "Held")
    for _ in range(2):
        world.engine.run(moderating.assign_turn, room, "claude")
    assert await authors(assistant, room) == ["system", "Claude", "system"]
    assert await status(assistant, room) == ("paused", "user", "Claude")
    assert world.engine.run(moderating.resume, room).current_turn == "Claude"


async def test_a_moderators_message_on_their_own_turn_hands_it_back(world, assistant, room):
    await assistant.say(room, "Claude", "Spaces")
    world.engine.run(moderating.assign_turn, room, "user")
    assert "moderator has the turn" in (await assistant.wait(room, "Codex"))["next"]
    assert world.engine.run(moderating.post, room, "Cite sources").current_turn == "Codex"


async def test_a_moderators_message_sent_again_is_posted_once(world, assistant, room):
    for nonce in ("a", "a", "b", None, None):
        world.engine.run(moderating.post, room, "Go on", nonce)
    assert await authors(assistant, room) == ["user"] * 4


async def test_a_rejection_gives_its_reason_and_leaves_the_turn(world, assistant, room):
    await assistant.call("end_session", session_id=room, agent_name="Claude")
    for _ in range(2):
        world.engine.run(moderating.reject_end, room, "You skipped Makefiles")
    woken = await assistant.wait(room, "Claude")
    assert (woken["end_requested_by"], woken["current_turn"], len(woken["messages"])) == (None, "Claude", 2)
    assert "You skipped Makefiles" in woken["messages"][-1]["content"]


@pytest.mark.both_stores
async def test_completing_delivers_what_is_held_and_then_takes_no_messages(world, assistant, room):
    world.engine.run(moderating.pause, room)
    await assistant.say(room, "Claude", "Last word")
    for _ in range(2):
        world.engine.run(moderating.complete, room, "claude", "Spaces it is")
    for verdict in (("Codex",), ("Claude", "Mostly spaces")):
        with pytest.raises(Refusal, match="not saved"):
            world.engine.run(moderating.complete, room, *verdict)
    assert await status(assistant, room) == ("completed", None, None)
    ended = await assistant.wait(room, "Codex", after=1, timeout_seconds=60)
    assert (ended["status"], ended["winner"], ended["conclusion"]) == ("completed", "Claude", "Spaces it is")
    assert (ended["messages"][0]["content"], "stop" in ended["next"]) == ("Last word", True)
    refusal = await assistant.refusal("send_message", session_id=room, agent_name="Codex", content="But")
    assert refusal["error"] == "session_completed"
    assert (await assistant.call("end_session", session_id=room, agent_name="Codex"))["end_requested_by"] is None
    with pytest.raises(Refusal, match="completed"):
        world.engine.run(moderating.post, room, "But")


async def test_the_round_cap_pauses_the_room_and_resume_grants_as_many_again(world, assistant):
    room = await assistant.open_room(max_rounds=2)
    for lap in range(2):
        sent = [await assistant.say(room, name, f"{lap} {n}") for n, name in enumerate(["Claude", "Codex"] * 2)]
        assert [it["status"] for it in sent] == ["active"] * 3 + ["paused"]
        world.engine.run(moderating.resume, room)


@pytest.mark.parametrize(("max_rounds", "after_25"), [(None, "paused"), (0, "active")])
async def test_the_cap_is_25_rounds_unless_it_is_turned_off(assistant, max_rounds, after_25):
    room = await assistant.open_room(max_rounds=max_rounds)
    sent = [await assistant.say(room, name, str(n)) for n, name in enumerate(["Claude", "Codex"] * 25)]
    assert [it["status"] for it in sent[-2:]] == ["active", after_25]


async def test_the_moderator_may_reveal_the_openings_early(world, assistant):
    room = await assistant.open_room(blind_opening=True)
    await assistant.say(room, "Codex", "Tabs")
    world.engine.run(moderating.pause, room)
    world.engine.run(moderating.resume, room)
    assert "Codex" not in await authors(assistant, room)
    for _ in range(2):
        world.engine.run(moderating.reveal_openings, room)
    assert ((await assistant.log(room))[2:], await status(assistant, room)) == (
        [("Codex", "Tabs")],
        ("active", "Claude", None),
    )


@pytest.mark.both_stores
@pytest.mark.parametrize("has_time", [True, False])
async def test_a_deleted_room_is_gone_at_once_and_leaves_nothing(world, assistant, room, has_time):
    for number, name in enumerate(["Claude", "Codex"] * 9):
        await assistant.say(room, name, str(number))
    moderating.delete(world.engine, room, deadline=world.clock() + 600_000 * has_time)
    assert (await assistant.refusal("read_messages", session_id=room))["error"] == "session_not_found"
    assert (await assistant.call("list_sessions"))["sessions"] == []
    assert bool(sweep(world.engine).removed["room_records"]) is not has_time
    assert world.dump() == {}


@pytest.mark.parametrize(
    ("winner", "replaces", "stands"),
    [
        (None, False, ("Claude", "Spaces it is")),
        ("Codex", False, ("Codex", None)),
        ("Claude", True, ("Claude", None)),
        (None, True, (None, None)),
    ],
)
async def test_each_completion_is_logged_and_a_conclusion_goes_with_its_verdict(
    world, assistant, room, winner, replaces, stands
):
    world.engine.run(moderating.complete, room, "Claude", "Spaces it is")
    world.engine.run(moderating.resume, room)
    world.engine.run(moderating.complete, room, winner, replaces=replaces)
    read = await assistant.read(room)
    assert (read.get("winner"), read.get("conclusion")) == stands
    assert ["completed" in it["content"] for it in read["messages"]] == [True, False, True]
    assert "winner is Claude" in read["messages"][0]["content"]


async def test_the_moderators_answer_follows_the_held_message_that_it_answers(world, assistant, room):
    world.engine.run(moderating.pause, room)
    await assistant.say(room, "Claude", "Spaces")
    assert world.engine.run(repository.load, room).next_turn == "Codex"
    world.engine.run(moderating.post, room, "Why spaces?")
    world.engine.run(moderating.resume, room)
    assert await authors(assistant, room) == ["system", "Claude", "user", "system"]
    assert await status(assistant, room) == ("active", "Codex", None)


async def test_the_moderators_message_reveals_no_opening_while_one_is_owed(world, assistant):
    room = await assistant.open_room(blind_opening=True)
    world.engine.run(moderating.pause, room)
    await assistant.say(room, "Codex", "Tabs")
    assert world.engine.run(moderating.post, room, "Take your time").next_turn == "all"
    await assistant.say(room, "Claude", "Spaces")
    assert world.engine.run(repository.load, room).next_turn == "Claude"
    assert await authors(assistant, room) == ["system", "user"]


@pytest.mark.parametrize("name", ["Claude", "Codex"])
async def test_handing_an_agent_the_turn_rejects_a_pending_request(world, assistant, room, name):
    await assistant.call("end_session", session_id=room, agent_name="Claude")
    world.engine.run(moderating.assign_turn, room, name)
    assert (await assistant.say(room, name, "Then I go on"))["end_requested_by"] is None
    assert "rejected" in (await assistant.log(room))[1][1]
    with pytest.raises(Refusal, match="not sent"):
        world.engine.run(moderating.reject_end, room, "From another tab")


async def test_a_room_counts_its_messages_and_not_its_notices(world, assistant, room):
    world.engine.run(moderating.pause, room)
    await assistant.say(room, "Claude", "Spaces")
    counted = world.engine.run(moderating.post, room, "Why?")
    assert (counted.cursor, counted.message_count) == (3, 2)
    world.engine.run(lambda work: work.put(repository.load(work, room).but(messages=None)))
    assert world.engine.run(moderating.post, room, "A room of format 1 has no count").message_count is None
