"""A room's whole life in the pages, with each request on another Lambda instance than the last."""

from tests.handler.web.signin.moderator import AS_BROWSER, KEY, signed_in
from tests.harness.assistant import connect
from tests.harness.environment import variables
from tests.harness.gateway import gateway


async def test_a_room_is_opened_moderated_completed_downloaded_and_deleted(dynamodb):
    with gateway(dynamodb | variables(http_token="agents", moderator_key=KEY)) as api:
        async with signed_in(api.url) as person, connect(f"{api.url}/mcp?token=agents") as assistant:
            opened = await person.post("/rooms", data={"topic": "用 Tab?", "agent_a": "Claude", "agent_b": "Codex"})
            path = opened.headers["location"]
            room = path.removeprefix("/rooms/")

            async def do(control, **fields):
                assert (await person.post(f"{path}/{control}", data=fields)).json() == {"ok": True}
                return await assistant.read(room)

            assert "用 Tab?" in (await person.get("/", headers=AS_BROWSER)).text
            await assistant.say(room, "Claude", "**Tabs** 🥐")
            assert (await do("pause"))["status"] == "paused"
            assert (await assistant.say(room, "Codex", "Spaces."))["is_queued"]
            assert "Spaces." in [it["content"] for it in (await do("resume"))["messages"]]
            assert (await do("messages", content="Tại sao?"))["messages"][-1]["content"] == "Tại sao?"
            assert (await do("turn", to="Codex"))["current_turn"] == "Codex"
            await assistant.call("end_session", session_id=room, agent_name="Codex", summary="Spaces won.")
            ended = await do("complete", winner="Codex", conclusion="Spaces it is.")
            assert (ended["status"], ended["winner"]) == ("completed", "Codex")

            assert "<strong>Tabs</strong> 🥐" in (await person.get(path, headers=AS_BROWSER)).text
            transcript = (await person.get(f"{path}/transcript.md")).text
            assert all(words in transcript for words in ("🥐", "Tại sao?", "Spaces it is."))
            await person.post(f"{path}/delete")
            assert (await assistant.refusal("read_messages", session_id=room))["error"] == "session_not_found"
