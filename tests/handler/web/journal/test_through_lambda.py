"""The journal's main paths through the Lambda handler, on DynamoDB, with two instances taking turns."""

import pytest

from handler.web.journal.shared_by_pages import session_path
from tests.handler.web.journal.reading import path_of, read, words_of
from tests.handler.web.journal.test_calendar_pages import make_feed, titles_at
from tests.handler.web.pages.forms import form_at
from tests.handler.web.signin.moderator import KEY, signed_in
from tests.harness.environment import variables
from tests.harness.gateway import gateway

pytestmark = pytest.mark.programs

SESSION = "a/b 周报"


@pytest.mark.on_dynamodb
async def test_a_decision_is_logged_found_answered_downloaded_and_deleted(storage, assistant):
    debate = await assistant.start("该辞职吗？", sessionId=SESSION)
    home = session_path(SESSION)
    with gateway(storage | variables(http_token="connector", moderator_key=KEY, timezone="Pacific/Auckland")) as api:
        async with signed_in(api.url) as client:

            async def send(page, action, **typed):
                return await (await form_at(client, page, action)).send(client, **typed)

            typed = {"context": "搬家？", "choice": "搬 🥐", "expect": "Settled by May", "session": SESSION}
            assert "such as 70" in words_of(await send("/journal/log", "save", **typed, confidence="lots"))
            logged = await send("/journal/log", "save", **typed, confidence="70", revisit_on="2020-01-01")
            entry = logged.headers["location"]
            assert "1 decision logged" in await read(client, "/journal")
            assert "搬 🥐" in await read(client, home, params={"q": "搬家", "status": "due"})
            assert await titles_at(api.url, await make_feed(client)) == ["Look back: 搬家？"]

            await send(entry, "outcome", happened="yes", lesson="早点搬")
            await send(path_of(debate), "settle", winner="devil")
            await send(path_of(debate), "keep")
            words = await read(client, home)
            assert all(shown in words for shown in ("Brier score is 0.09", "早点搬", "Devil won Kept"))

            download = await client.get(f"{home}/decisions.csv")
            assert download.content.startswith("\ufeff".encode()) and "早点搬" in download.text
            assert download.headers["content-disposition"].endswith("decisions-a-b-%E5%91%A8%E6%8A%A5.csv")
            await send(entry, "forget")
            assert [it["context"] for it in await assistant.debates(sessionId=SESSION)] == ["该辞职吗？"]
            await send(home, "delete")
    assert await assistant.debates(sessionId=SESSION) == []
