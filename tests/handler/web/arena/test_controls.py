import pytest

from handler.web.arena.routes import ROUTES
from tests.handler.web.signin.moderator import AS_BROWSER, KEY, signed_in, visitor
from tests.harness.http import serving

CONTROLS = ("messages", "complete", "pause", "resume", "reveal", "turn", "reject", "delete")
FIELDS = {"content": "Hello", "to": "Codex", "topic": "Tabs?", "agent_a": "A", "agent_b": "B"}


def every_request(room):
    for route in ROUTES:
        paths = {
            route.path_format.format(room_id=room, position=1, suffix="md", control=control) for control in CONTROLS
        }
        yield from (("POST" if "POST" in route.methods else "GET", path) for path in paths)


async def test_the_connector_token_opens_no_page_and_no_control(world, room):
    before = world.dump()
    with serving(world.services(moderator_key=KEY, http_token="agents")) as url:
        async with visitor(url, cookies={"brain_fight": "agents"}, params={"token": "agents"}) as agent:
            agent.headers["authorization"] = "Bearer agents"
            for method, path in every_request(room):
                assert (await agent.request(method, path, data=FIELDS)).status_code == 401, path
            assert world.dump() == before
            assert (await agent.post("/signin", data={"key": "agents"})).status_code == 403


@pytest.mark.parametrize(
    "headers",
    [{"origin": "https://example.com"}, {"origin": "null"}, {"sec-fetch-site": "same-site"}, {}],
    ids=str,
)
async def test_a_write_that_is_not_from_our_own_page_changes_nothing(world, room, headers):
    with serving(world.services(moderator_key=KEY, http_token="agents")) as url:
        async with signed_in(url) as client:
            before = world.dump()
            del client.headers["origin"]
            for path in ["/signout", *(path for method, path in every_request(room) if method == "POST")]:
                assert (await client.post(path, data=FIELDS, headers=headers)).json()["error"] == "cross_site"
            assert world.dump() == before


@pytest.mark.both_stores
async def test_each_control_reaches_the_agents(client, assistant):
    async def do(control, **fields):
        assert (await client.post(f"/rooms/{room}/{control}", data=fields)).json() == {"ok": True}
        return await assistant.read(room)

    room = await assistant.open_room(blind_opening=True)
    await assistant.say(room, "Codex", "Spaces.")
    assert (await do("reveal"))["messages"][0]["content"] == "Spaces."
    assert (await do("pause"))["status"] == "paused"
    assert (await do("resume"))["status"] == "active"
    assert (await do("turn", to="user"))["current_turn"] == "user"
    assert (await do("messages", content="    one\r\ntwo"))["messages"][-1]["content"] == "    one\ntwo"
    await assistant.call("end_session", session_id=room, agent_name="Claude")
    assert (await do("reject", reason="Not yet."))["messages"][-1]["content"].endswith("Not yet.")
    ended = await do("complete", winner="Codex", conclusion="Spaces it is.")
    assert (ended["status"], ended["winner"], ended["conclusion"]) == ("completed", "Codex", "Spaces it is.")
    assert (await do("resume"))["status"] == "active"
    await client.post(f"/rooms/{room}/delete")
    assert (await assistant.refusal("read_messages", session_id=room))["error"] == "session_not_found"


async def test_a_form_sent_without_script_leads_back_to_its_page(client, room):
    assert (await client.post(f"/rooms/{room}/pause", headers=AS_BROWSER)).headers["location"] == f"/rooms/{room}"
    assert (await client.post(f"/rooms/{room}/delete", headers=AS_BROWSER)).headers["location"] == "/"


async def test_a_message_sent_again_with_its_nonce_is_posted_once(client, assistant, room):
    for nonce in ("a", "a", "b"):
        await client.post(f"/rooms/{room}/messages", data={"content": "Go on.", "nonce": nonce})
    assert await assistant.log(room) == [("user", "Go on.")] * 2


async def test_a_line_break_counts_as_one_character_of_the_limit(client, room):
    assert (await client.post(f"/rooms/{room}/messages", data={"content": "🥐\r\n" * 12_000})).status_code == 200


async def test_bad_input_is_refused_by_name_and_changes_nothing(world, client, room):
    before = world.dump()
    for path, fields, status, words in [
        (f"{room}/messages", {"content": " \u200b"}, 400, "must not be blank"),
        (f"{room}/messages", {"content": "x" * 24_001}, 400, "24,000"),
        (f"{room}/turn", {"to": "Nobody"}, 400, "Claude, Codex"),
        (f"{room}/complete", {"winner": "Nobody"}, 400, "Claude, Codex"),
        (f"{room}/juggle", {}, 404, "no page"),
        ("0123456789ab/pause", {}, 404, "no such room"),
        ("房间/delete", {}, 404, "no such room"),
    ]:
        answer = await client.post(f"/rooms/{path}", data=fields)
        assert answer.status_code == status
        assert words in answer.json()["message"]
    assert world.dump() == before
