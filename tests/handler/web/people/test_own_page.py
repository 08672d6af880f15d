import json

import pytest

from core.transfer.exporting import json_lines, room_lines, session_lines
from core.transfer.parsing import read
from core.transfer.people_sections import space_named
from tests.handler.web.oauth.applicant import answer_in, granted, registered
from tests.handler.web.people.household import Household, miscopied, refused, shown
from tests.handler.web.people.test_people_page import connected


async def test_a_key_signs_in_to_its_own_space_and_signing_out_ends_that(home, owner, ann):
    await ann.settle("Should I sell the canoe?")
    browser = home.visitor(key=f" {ann.key}\n")
    assert (await browser.sign_in()).status_code == 303
    assert "canoe" in (await browser.http.get("/journal", follow_redirects=True)).text
    assert "Ann" in (await browser.http.get("/me")).text
    cookie = browser.http.cookies["brain_fight"]
    for forged in (cookie.partition(".")[2], cookie.replace(ann.person.id, home.add("Bo").person.id), f".{cookie}"):
        assert (await home.visitor().http.get("/me", headers={"cookie": f"brain_fight={forged}"})).status_code == 401
    await browser.http.post("/signout")
    assert (await browser.http.get("/me", headers={"cookie": f"brain_fight={cookie}"})).status_code == 401


async def test_neither_secret_does_the_others_job(home, ann):
    assert "for the pages" in (await home.visitor(ann.key).rpc("ping")).json()["message"]
    for wrong in (ann.token, miscopied(ann.key)):
        assert (await home.visitor(key=wrong).sign_in()).status_code == 403
    assert await home.visitor(miscopied(ann.token)).shut_out() == "unauthorized"


async def test_a_strangers_wrong_guesses_do_not_lock_a_person_out(home, ann):
    for _ in range(6):
        await home.visitor(key="guess").sign_in()
    assert (await home.visitor(key=ann.key).sign_in()).status_code == 303


async def test_a_replaced_token_says_so_and_the_new_one_opens_the_same_space(home, ann):
    await ann.settle()
    by_oauth = await connected(home, ann)
    renewed = home.visitor(shown(await ann.http.post("/me/token"), "token"))
    assert [await it.shut_out() for it in (ann, by_oauth)] == ["token_replaced", "token_revoked"]
    assert len(await renewed.debates()) == 1


async def test_a_replaced_key_says_so_and_signs_out_every_other_browser(home, ann):
    other = home.visitor(key=ann.key)
    await other.sign_in()
    key = shown(await ann.http.post("/me/key"), "key")
    assert (await ann.is_signed_in(), await other.is_signed_in(), await ann.shut_out()) == (True, False, None)
    assert "has been replaced" in (await other.sign_in()).text
    assert (await home.visitor(key=key).sign_in()).status_code == 303


@pytest.mark.both_stores
async def test_a_client_is_connected_to_the_space_of_whoever_approves_it(world, home, owner, ann):
    await ann.settle("Should I sell the canoe?")
    client = await registered(home.visitor().http, client_name="Shared app")
    tokens = granted(await client.redeem(answer_in(await client.consent(ann.key))["code"]))
    assert len(await home.visitor(tokens["access_token"]).debates()) == 1
    assert ["Shared app" in (await it.http.get("/clients")).text for it in (ann, owner)] == [True, False]
    assert await home.visitor((await client.connect())["access_token"]).debates() == []

    world.clock.advance(minutes=61)
    assert await home.visitor(tokens["access_token"]).shut_out() == "token_expired"
    agent = home.visitor(granted(await client.refresh(tokens))["access_token"])
    revoke = f"/clients/{agent.token.split('_')[1]}/revoke"
    await owner.http.post(revoke)
    assert len(await agent.debates()) == 1
    await ann.http.post(revoke)
    assert await agent.shut_out() == "token_revoked"


async def test_the_owners_new_secrets_end_nothing_of_a_persons(world, home, ann):
    by_oauth = await connected(home, ann)
    rotated = Household(world, http_token="another token", moderator_key="another key")
    assert [await rotated.visitor(it.token).shut_out() for it in (ann, by_oauth)] == [None, None]
    browser = rotated.visitor()
    browser.http.cookies = ann.http.cookies
    assert await browser.is_signed_in()


async def fill(visitor):
    for session in ("home", "work"):
        for number in range(3):
            await visitor.play(f"Should I sell canoe {number}?", sessionId=session)
    room = await visitor.open_room()
    for name in ("Claude", "Codex") * 3:
        await visitor.say(room, name, f"{name} on canoes " * 50, after=len(await visitor.log(room)))


@pytest.mark.parametrize("size", [1, 3_000, 10**6])
async def test_a_download_in_pages_of_any_size_is_the_whole_export(world, owner, ann, monkeypatch, size):
    monkeypatch.setattr("handler.web.people.own_page.PAGE_BYTES", size)
    await owner.settle("Should I keep the bicycle?")
    await fill(ann)
    pages, space = await ann.download(), space_named(world.engine, "Ann")
    assert (len(pages) > 1) == (size < 10**6)
    assert "".join(pages) == "".join(json_lines([*session_lines(space), *room_lines(space)]))
    assert len(list(read("".join(pages).encode().splitlines()))) == json.loads(pages[-1].splitlines()[-1])["lines"]
    assert "canoe" not in "".join(await owner.download())


@pytest.mark.parametrize("change", ["settle", "wipe"])
async def test_a_download_whose_data_changes_under_it_is_refused_and_not_spliced(ann, monkeypatch, change):
    monkeypatch.setattr("handler.web.people.own_page.PAGE_BYTES", 1)
    await ann.settle()
    rest = (await ann.http.get("/me/export.jsonl")).headers["x-next"]
    await (ann.settle("Should I move?") if change == "settle" else ann.call("clear_database", confirm=True))
    assert refused(await ann.http.get(rest)) == (503, "busy")
    assert refused(await ann.http.get(f"{rest}x")) == (400, "invalid_argument")


async def test_leaving_erases_the_space_and_signs_out(world, ann):
    await ann.settle("Should I sell the canoe?")
    assert "You have left" in (await ann.http.post("/me/leave")).text
    assert (await ann.shut_out(), await ann.is_signed_in()) == ("person_removed", False)
    assert "canoe" not in str(world.dump())


async def test_the_owner_has_no_secrets_to_replace_here_and_cannot_leave(owner):
    assert (await owner.http.get("/me")).headers["location"] == "/people"
    for action in ("key", "token", "leave"):
        assert refused(await owner.http.post(f"/me/{action}")) == (403, "people_only")
