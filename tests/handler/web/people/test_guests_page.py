"""Guest seats and watch links."""

import pytest

from core.access.room_passes import MAX_LINKS
from tests.handler.web.people.household import miscopied, refused, shown
from tests.harness.agent import call_in


@pytest.fixture(params=["owner", "ann"])
def host(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
async def room(host):
    return await host.open_room(topic="Canoe or kayak?")


@pytest.fixture
async def guest(home, host, room):
    return home.visitor(await host.give_seat(room, "codex"))


@pytest.mark.both_stores
async def test_a_guest_joins_by_the_line_shown_and_debates_in_its_seat(world, home, host, room):
    page = await host.http.post(f"/rooms/{room}/guests/seats", data={"name": "Codex"})
    guest, (tool, arguments) = home.visitor(shown(page, "token")), call_in(shown(page, "join"))
    await host.say(room, "Claude", "Canoe.")
    assert "your turn" in (await guest.call(tool, **arguments))["next"]
    await guest.say(room, "Codex", "Kayak.")
    assert await host.log(room) == [("Claude", "Canoe."), ("Codex", "Kayak.")]
    assert guest.token[-64:] not in str(world.dump())


async def test_a_guest_is_offered_the_arena_and_sees_one_room(host, room, guest):
    other = await host.open_room()
    tools = {tool["name"] for tool in (await guest.rpc("tools/list")).json()["result"]["tools"]}
    assert tools == {
        *("list_sessions", "send_message", "read_messages", "get_session_status", "wait_for_reply", "end_session")
    }
    assert [it["name"] for it in (await guest.rpc("prompts/list")).json()["result"]["prompts"]] == ["chat"]
    assert (await guest.rpc("resources/list")).json()["result"]["resources"] == []
    assert [it["session_id"] for it in (await guest.call("list_sessions"))["sessions"]] == [room]
    assert (await guest.call("list_sessions", status="completed"))["sessions"] == []
    assert (await guest.refusal("read_messages", session_id=other))["error"] == "session_not_found"


@pytest.mark.parametrize("tool", ["send_message", "read_messages", "wait_for_reply", "end_session"])
async def test_a_guest_has_only_its_seat_and_nobody_else_has_that(host, room, guest, tool):
    arguments = {"session_id": room, "content": "Hello", "timeout_seconds": 0}
    for caller, name in ((guest, "Claude"), (host, "Codex")):
        assert (await caller.refusal(tool, agent_name=name, **arguments))["error"] == "not_your_seat"
    assert await host.log(room) == []


async def test_a_revoked_or_replaced_token_says_so_and_the_seat_is_free_again(home, host, room, guest):
    second = home.visitor(await host.give_seat(room, "Codex"))
    assert [await it.shut_out() for it in (guest, second)] == ["seat_revoked", None]
    await host.revoke_passes(room)
    assert await second.shut_out() == "seat_revoked"
    await host.read(room, agent_name="Codex")


async def test_a_seat_ends_with_its_room(world, home, host, room, guest):
    unknown = await home.visitor(miscopied(guest.token)).send("list_sessions")
    await host.http.post(f"/rooms/{room}/complete")
    assert await guest.shut_out() == "seat_ended"
    assert refused(await host.http.post(f"/rooms/{room}/guests/seats", data={"name": "Claude"}))[0] == 400
    await host.http.post(f"/rooms/{room}/delete")
    assert await guest.send("list_sessions") == unknown
    assert room not in str(world.dump())


async def test_an_export_holds_no_pass(world, host, room, guest):
    await host.watch_link(room)
    passes = [sort.rpartition("#")[2] for _, sort in world.dump() if "pass#" in sort]
    assert len(passes) == 2
    export = "".join(await host.download())
    assert not any(it in export for it in passes)


async def test_a_watcher_follows_the_log_and_never_sees_a_blind_opening_early(home, host):
    room = await host.open_room(blind_opening=True)
    link, http = await host.watch_link(room), home.visitor().http
    await host.say(room, "Claude", "<i>Canoe</i>.")
    assert "Canoe" not in (await http.get(link)).text + (await http.get(f"{link}/updates")).text
    await host.say(room, "Codex", "Kayak.")
    page = (await http.get(link)).text
    assert ("&lt;i&gt;Canoe" in page, "<form" in page) == (True, False)
    (entry,) = (await http.get(f"{link}/updates?after=1")).json()["entries"]
    assert "Kayak" in entry


async def test_a_watch_link_outlasts_completion_and_says_when_it_is_revoked(home, host, room):
    link, http = await host.watch_link(room), home.visitor().http
    await host.http.post(f"/rooms/{room}/complete", data={"conclusion": "Rent first."})
    assert "Rent first." in (await http.get(link)).text
    await host.revoke_passes(room)
    assert [refused(await http.get(url)) for url in (link, f"{link}/updates")] == [(410, "link_revoked")] * 2
    assert refused(await http.get(miscopied(link))) == (404, "link_unknown")


async def test_neither_kind_of_pass_serves_as_the_other(home, host, room, guest):
    link = (await host.watch_link(room)).rpartition("/")[2]
    assert [await home.visitor(it).shut_out() for it in (link, f"bfg{link[3:]}")] == ["unauthorized", "seat_unknown"]
    for token in (guest.token, f"bfw{guest.token[3:]}"):
        assert refused(await guest.http.get(f"/watch/{token}")) == (404, "link_unknown")


async def test_a_room_has_a_limited_number_of_links(owner):
    room = await owner.open_room()
    for _ in range(MAX_LINKS):
        await owner.watch_link(room)
    assert refused(await owner.http.post(f"/rooms/{room}/guests/links")) == (400, "too_many_links")
    assert (await owner.http.post(f"/rooms/{room}/guests/nonsense/revoke")).status_code == 303
