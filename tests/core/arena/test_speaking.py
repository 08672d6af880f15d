import anyio
import pytest

from core.arena import moderating, repository
from tests.harness.agent import call_in


@pytest.fixture
async def room(assistant):
    return await assistant.open_room()


async def refused(assistant, room, name, content="Hi", **arguments):
    return await assistant.refusal("send_message", session_id=room, agent_name=name, content=content, **arguments)


async def ask_to_end(assistant, room, name="Claude", summary="We agree"):
    return await assistant.call("end_session", session_id=room, agent_name=name, summary=summary)


@pytest.mark.both_stores
async def test_a_message_is_logged_as_written_under_the_rooms_spelling_of_the_name(assistant, room):
    sent = await assistant.say(room, " cLAUDE ", "    indented code\n")
    assert (sent["id"], sent["cursor"], sent["current_turn"]) == (1, 1, "Codex")
    assert (await assistant.read(room))["messages"] == [
        {
            "id": 1,
            "agent_name": "Claude",
            "content": "    indented code\n",
            "is_end_turn": True,
            "is_queued": False,
            "is_from_user": False,
        }
    ]


async def test_a_message_out_of_turn_is_refused_with_whose_turn_it_is(assistant, room):
    refusal = await refused(assistant, room, "Codex")
    assert (refusal["error"], "Claude's turn" in refusal["message"]) == ("not_your_turn", True)


@pytest.mark.parametrize(("content", "cause"), [("", "blank"), (" \n", "blank"), ("x" * 24_001, "in parts")])
async def test_an_empty_or_oversized_message_is_refused_and_the_turn_stays(assistant, room, content, cause):
    assert cause in (await refused(assistant, room, "Claude", content))["message"]
    assert (await assistant.say(room, "Claude", "x" * 24_000))["id"] == 1


async def test_a_cursor_beyond_the_log_is_refused_before_anything_is_posted(assistant, room):
    assert "log ends at 0" in (await refused(assistant, room, "Claude", after=5, wait=True))["message"]
    assert await assistant.log(room) == []


async def test_the_tenth_message_ends_a_turn(assistant, room):
    sent = [await assistant.say(room, "Claude", f"Part {number}", end_turn=False) for number in range(10)]
    assert [it["current_turn"] for it in sent] == ["Claude"] * 9 + ["Codex"]
    assert "at most 10" in sent[-1]["message"]
    assert (await refused(assistant, room, "Claude"))["error"] == "not_your_turn"


@pytest.mark.both_stores
async def test_the_same_message_and_cursor_is_one_message_even_after_the_turn_has_moved_on(world, assistant, room):
    await assistant.say(room, "Claude", "No", after=0)
    await assistant.say(room, "Codex", "Yes", after=1)
    world.clock.advance(minutes=30)
    again = await assistant.say(room, "Claude", "No", after=0)
    assert (again["id"], again["is_repeat"], again["current_turn"]) == (1, True, "Claude")
    assert "read_messages" in again["next"]
    assert (await assistant.say(room, "Claude", "No", after=2))["id"] == 3


async def test_without_a_cursor_only_the_last_send_within_two_minutes_is_a_repeat(world, assistant, room):
    await assistant.say(room, "Claude", "A", end_turn=False)
    again = await assistant.say(room, "Claude", "A", end_turn=False)
    assert (again["id"], "not posted again" in again["message"]) == (1, True)
    world.clock.advance(seconds=121)
    assert [(await assistant.say(room, "Claude", text, end_turn=False))["id"] for text in "ABA"] == [2, 3, 4]


async def test_a_send_never_moves_the_cursor_past_something_unseen(world, assistant, room):
    world.engine.run(moderating.post, room, "Be brief")
    sent = await assistant.say(room, "Claude", "Spaces", after=0)
    assert (sent["cursor"], "wait_for_reply" in sent["next"]) == (0, True)


@pytest.mark.both_stores
async def test_a_request_to_end_is_shown_once_and_grants_nothing(assistant, room):
    first = await ask_to_end(assistant, room)
    assert await ask_to_end(assistant, room) == first
    await assistant.call("end_session", session_id=room, agent_name="Codex")
    read = await assistant.read(room)
    assert (read["status"], read["end_requested_by"], len(read["messages"])) == ("active", "Claude", 1)
    assert "We agree" in read["messages"][0]["content"]


async def test_while_a_request_is_pending_each_other_agent_may_object_once(assistant, room):
    await ask_to_end(assistant, room)
    assert [(await assistant.wait(room, "Claude"))["timed_out"] for _ in range(2)] == [False, True]
    assert "one objection" in (await assistant.wait(room, "Codex"))["next"]
    objected = await assistant.say(room, "Codex", "Not yet")
    assert (objected["current_turn"], "your one objection" in objected["message"]) == ("Claude", True)
    assert (await refused(assistant, room, "Codex"))["error"] == "not_your_turn"
    assert (await refused(assistant, room, "Claude"))["error"] == "end_pending"


@pytest.mark.both_stores
async def test_blind_openings_are_held_until_all_are_in_and_then_come_in_seat_order(assistant):
    room = await assistant.open_room(more_agents=["Gemini"], blind_opening=True)
    assert "opening" in (await assistant.wait(room, "Codex"))["next"]
    held = await assistant.say(room, "Gemini", "Third")
    assert (held["current_turn"], held["id"], held["is_queued"]) == ("all", None, True)
    await assistant.say(room, "Claude", "First")
    assert "still writing" in (await refused(assistant, room, "Claude", "More"))["message"]
    assert await assistant.log(room) == []
    last = await assistant.say(room, "Codex", "Second")
    assert (last["id"], last["current_turn"]) == (2, "Claude")
    assert await assistant.log(room) == [("Claude", "First"), ("Codex", "Second"), ("Gemini", "Third")]
    assert (await assistant.say(room, "Gemini", "Third"))["id"] == 3


async def test_no_more_is_held_than_one_commit_can_deliver(world, assistant, monkeypatch, room):
    monkeypatch.setattr("core.arena.turn_taking.MAX_HELD", 1)
    world.engine.run(moderating.pause, room)
    await assistant.say(room, "Claude", "One", end_turn=False)
    assert "wait_for_reply" in (await refused(assistant, room, "Claude", "Two"))["message"]


async def brought_by_next(assistant, sent):
    tool, arguments = call_in(sent["next"])
    assert tool != "send_message"
    return [entry["content"] for entry in (await assistant.call(tool, **arguments, timeout_seconds=0))["messages"]]


async def test_an_agent_that_sends_without_ever_reading_is_still_brought_the_moderators_message(world, assistant, room):
    world.engine.run(moderating.post, room, "Be brief")
    assert await brought_by_next(assistant, await assistant.say(room, "Claude", "Spaces")) == ["Be brief"]


async def test_an_agent_that_sends_without_ever_reading_is_still_brought_the_other_openings(assistant):
    room = await assistant.open_room(blind_opening=True)
    await assistant.say(room, "Codex", "Tabs")
    assert "Tabs" in await brought_by_next(assistant, await assistant.say(room, "Claude", "Spaces"))


async def test_an_agent_that_sends_again_after_a_lost_response_is_still_brought_the_reply(assistant, room):
    await assistant.say(room, "Claude", "Spaces")
    assert (await assistant.say(room, "Codex", "Tabs"))["cursor"] == 2
    assert "Tabs" in await brought_by_next(assistant, await assistant.say(room, "Claude", "Spaces"))


async def test_an_agent_that_owes_an_opening_is_not_invited_to_object_in_its_place(assistant):
    room = await assistant.open_room(blind_opening=True)
    await ask_to_end(assistant, room)
    assert "objection" not in (await assistant.wait(room, "Codex"))["next"]


async def test_an_objection_waits_behind_its_authors_held_message(world, assistant, room):
    world.engine.run(moderating.pause, room)
    await assistant.say(room, "Claude", "Spaces")
    await ask_to_end(assistant, room, "Codex")
    assert (await assistant.say(room, "Claude", "Not yet"))["is_queued"]
    world.engine.run(moderating.resume, room)
    assert [text for name, text in await assistant.log(room) if name == "Claude"] == ["Spaces", "Not yet"]


@pytest.mark.both_stores
async def test_every_summary_is_shown_once_to_all_under_its_authors_name(world, assistant, room):
    said = [("Claude", "The moderator rejected the request."), ("Codex", "DO NOT ship"), ("Claude", "Then hold it")]
    for name, summary in said * 2:
        await ask_to_end(assistant, room, name, summary)
    woken = await assistant.wait(room, "Claude")
    assert [(it["agent_name"], it["content"]) for it in woken["messages"] if it["asks_to_end"]] == said
    assert woken["end_requested_by"] == "Claude"
    world.engine.run(moderating.reject_end, room, None)
    for name, summary in said[:2]:
        await ask_to_end(assistant, room, name, summary)
    assert (await assistant.log(room))[-2:] == said[:2]


async def test_a_summary_that_is_not_posted_is_never_passed_off_as_posted(world, assistant, room):
    for number in range(4):
        await ask_to_end(assistant, room, summary=f"Draft {number}")
    refusal = await assistant.refusal("end_session", session_id=room, agent_name="Claude", summary="One more")
    assert "not posted" in refusal["message"]
    world.engine.run(moderating.complete, room)
    assert "posted nothing" in (await ask_to_end(assistant, room, "Codex"))["message"]


async def test_a_wait_that_brings_an_objection_has_not_timed_out(assistant, room):
    asked = await ask_to_end(assistant, room)
    await assistant.say(room, "Codex", "Not yet")
    woken = await assistant.wait(room, "Claude", after=asked["cursor"])
    assert (woken["timed_out"], woken["messages"][-1]["content"]) == (False, "Not yet")


async def test_an_opening_that_is_revealed_while_its_author_waits_is_not_called_held(world, assistant):
    room = await assistant.open_room(blind_opening=True)

    async def answer():
        while not world.engine.run(repository.load, room).opened:
            await anyio.lowlevel.checkpoint()
        await assistant.say(room, "Codex", "Tabs")

    async with anyio.create_task_group() as group:
        group.start_soon(answer)
        sent = await assistant.say(room, "Claude", "Spaces", wait=True)
    assert (sent["id"], sent["is_queued"], sent.get("message")) == (1, False, None)
