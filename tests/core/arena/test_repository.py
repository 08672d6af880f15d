import pytest

from core.arena import moderating


@pytest.mark.both_stores
async def test_rooms_list_by_latest_activity_in_pages(world, assistant):
    rooms = []
    for _ in range(23):
        rooms.append(await assistant.open_room())
        world.clock.advance(seconds=1)
    world.engine.run(moderating.pause, rooms[0])
    first = await assistant.call("list_sessions")
    second = await assistant.call("list_sessions", cursor=first["cursor"])
    assert [it["session_id"] for it in first["sessions"] + second["sessions"]] == [rooms[0], *rooms[:0:-1]]
    assert (first["has_more"], second["has_more"]) == (True, False)
    assert [it["session_id"] for it in (await assistant.call("list_sessions", status="Paused"))["sessions"]] == rooms[
        :1
    ]


async def test_a_made_up_cursor_is_refused(assistant):
    assert "cursor" in (await assistant.refusal("list_sessions", cursor="2"))["message"]


@pytest.mark.parametrize(
    "tool", ["send_message", "read_messages", "get_session_status", "wait_for_reply", "end_session"]
)
@pytest.mark.parametrize("room", ["0123456789ab", "rooms#😈"])
async def test_an_unknown_room_is_refused(assistant, tool, room):
    refusal = await assistant.refusal(tool, session_id=room, agent_name="Claude", content="Hi")
    assert refusal["error"] == "session_not_found"


@pytest.mark.parametrize("tool", ["send_message", "read_messages", "wait_for_reply", "end_session"])
@pytest.mark.parametrize("name", ["Gemini", "user"])
async def test_an_unknown_name_is_refused_with_the_names_in_the_room(assistant, tool, name):
    refusal = await assistant.refusal(tool, session_id=await assistant.open_room(), agent_name=name, content="Hi")
    assert "Claude, Codex" in refusal["message"]
