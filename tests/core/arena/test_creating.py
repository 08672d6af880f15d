import pytest

STATE = ["session_id", "topic", "agents", "status", "current_turn", "end_requested_by", "paused_turn", "cursor", "next"]
PLAN = {"topic": "Tabs?", "agent_a": "Claude", "agent_b": "Codex"}


@pytest.mark.both_stores
async def test_a_new_room_gives_its_page_and_a_line_for_each_agent(assistant):
    opened = await assistant.call("create_session", **PLAN)
    room = opened["session_id"]
    assert [opened[key] for key in STATE[1:-1]] == ["Tabs?", ["Claude", "Codex"], "active", "Claude", None, None, 0]
    assert opened["page"] == f"http://127.0.0.1:8000/rooms/{room}"
    assert all(room in line and name in line for name, line in opened["join"].items())
    assert "brain-fight-mcp --http" in opened["note"]


async def test_the_state_comes_first_in_every_result(assistant):
    results = [await assistant.call("create_session", **PLAN)]
    seat = {"session_id": results[0]["session_id"], "agent_name": "Claude", "content": "Hi", "timeout_seconds": 0}
    for tool in ("send_message", "read_messages", "get_session_status", "wait_for_reply", "end_session"):
        results.append(await assistant.call(tool, **seat))
    assert [list(result)[: len(STATE)] for result in results] == [STATE] * 6


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        *(
            ({"agent_b": name}, "reserved")
            for name in ("user", " Moderator ", "SYSTEM", "all", "Draw", "ｕｓｅｒ", "us\u200ber")
        ),
        ({"agent_b": "claude "}, "same name"),
        ({"more_agents": list("cdefg")}, "limit is 4"),
        ({"topic": " "}, "topic"),
        ({"max_rounds": -1}, "max_rounds"),
    ],
)
async def test_a_bad_plan_opens_nothing(world, assistant, change, cause):
    assert cause in (await assistant.refusal("create_session", **PLAN | change))["message"]
    assert world.dump() == {}


@pytest.mark.parametrize("more", [["Gemini", "Grok"], '["Gemini", "Grok"]', "Gemini, Grok"])
async def test_more_agents_speak_in_rotation(assistant, more):
    room = await assistant.open_room(more_agents=more)
    turns = [(await assistant.say(room, name, "Hi"))["current_turn"] for name in ("Claude", "Codex", "Gemini", "Grok")]
    assert turns == ["Codex", "Gemini", "Grok", "Claude"]
