"""A room's whole life in the pages, with each request on another Lambda instance than the last."""

import pytest

from tests.handler.web.arena.reviewing import DIFF, raise_two, vote
from tests.handler.web.signin.moderator import AS_BROWSER, KEY, signed_in
from tests.harness.assistant import connect
from tests.harness.environment import variables
from tests.harness.gateway import gateway

pytestmark = pytest.mark.programs

FORM = {"topic": "用 Tab?", "agent_a": "Claude", "agent_b": "Codex", "review": "on"}
UPLOADS = [("files", ("change.diff", DIFF)), ("files", ("说明.txt", "用 Tab 🥐".encode("utf-16")))]


async def test_a_room_is_opened_with_files_moderated_completed_downloaded_and_deleted(dynamodb):
    with gateway(dynamodb | variables(http_token="agents", moderator_key=KEY)) as api:
        async with signed_in(api.url) as person, connect(f"{api.url}/mcp?token=agents") as assistant:
            path = (await person.post("/rooms", data=FORM, files=UPLOADS)).headers["location"]
            room = path.removeprefix("/rooms/")

            async def do(control, **fields):
                assert (await person.post(f"{path}/{control}", data=fields)).json() == {"ok": True}
                return await assistant.read(room)

            listed = (await person.get("/?q=tab", headers=AS_BROWSER)).text
            assert all(words in listed for words in (path, "用 Tab?"))
            await raise_two(assistant, room)
            assert (await do("pause"))["status"] == "paused"
            await vote(assistant, room)
            news = (await person.get(f"{path}/updates?after=0")).json()
            assert (len(news["entries"]), len(news["held"]), "Agreed" in news["parts"]["report"]) == (2, 1, False)
            assert any("One of them." in it["content"] for it in (await do("resume"))["messages"])
            assert (await do("messages", content="**Tại sao?** 🥐"))["messages"][-1]["content"] == "**Tại sao?** 🥐"
            assert (await do("turn", to="Codex"))["current_turn"] == "Codex"
            await assistant.call("end_session", session_id=room, agent_name="Codex")
            assert (await do("reject", reason="Not yet"))["end_requested_by"] is None
            ended = await do("complete", winner="Codex", conclusion="Fix F1.")
            assert (ended["status"], ended["winner"]) == ("completed", "Codex")

            page = (await person.get(path, headers=AS_BROWSER)).text
            shown = ("Agreed · 1", "<strong>Tại sao?</strong> 🥐", "handed to Codex", "Not yet", "Fix F1.")
            assert [words for words in shown if words not in page] == []
            assert len((await person.get(f"{path}/earlier?before=3")).json()["entries"]) == 2
            assert "<td>用 Tab 🥐</td>" in (await person.get(f"{path}/files/2")).text
            transcript = (await person.get(f"{path}/transcript.md")).text
            assert all(words in transcript for words in ("🥐", "Tại sao?", "Fix F1."))
            assert (await person.get(f"{path}/transcript.json")).json()["findings"][0]["status"] == "agreed"
            assert "- [ ] **F1 blocker**" in (await person.get(f"{path}/report.md")).text

            await person.post(f"{path}/delete")
            assert (await person.get(f"{path}/files/1")).status_code == 404
            assert (await assistant.refusal("read_messages", session_id=room))["error"] == "session_not_found"
