import html
import re

import anyio
import pytest

from core.access import form_receipts
from core.retention_sweep import sweep
from handler.web.arena import room_list
from handler.web.pages.assets import WEB
from tests.handler.web.oauth.applicant import BASE, answer_in, instance, registered
from tests.handler.web.pages.forms import form_at, forms_in
from tests.handler.web.signin.moderator import AS_BROWSER, KEY

TYPED = {"key": KEY, "topic": "Tabs?", "content": "Go on.", "note": "It went well.", "name": "Bea", "reason": "No."}


def rooms(world):
    return [key for key, body in world.dump().items() if key[1] == "head" and "Tabs?" in body]


def receipts(world):
    return [body for key, body in world.dump().items() if key[1] == "form"]


async def every_form(client, *pages):
    """On these pages and on all that their links lead to."""
    found, pages = [], list(pages)
    for path in pages:
        page = await client.get(path, headers=AS_BROWSER)
        if page.status_code == 200 and "text/html" in page.headers["content-type"]:
            found += forms_in(page)
            links = map(html.unescape, re.findall(r'<a [^>]*href="(/[^"?#]*)', page.text))
            pages += [link for link in dict.fromkeys(links) if link not in pages]
    return found


async def test_every_form_on_every_page_acts_once_and_a_repeat_gets_the_first_answer(world, person, assistant):
    room = await assistant.open_room(blind_opening=True)
    await assistant.say(room, "Codex", "Spaces.")
    await assistant.call("start_debate", context="Should I sell the van?")
    await assistant.call("end_inner_conflict", winner="angel")
    applicant = await registered(instance(world))
    await applicant.connect()
    forms = await every_form(applicant.http, "/signin", applicant.link()) + await every_form(person, "/")
    last = ("forget", "delete", "leave", "signout")
    forms = {(form.action, str(form.fields | {"nonce": ""})): form for form in forms}.values()
    acted = set()
    for form in sorted(forms, key=lambda form: [form.action.endswith(it) for it in reversed(last)]):
        assert form.fields["nonce"], form.action
        typed = {name: text for name, text in TYPED.items() if form.fields.get(name) == ""}
        typed |= {"choice": "angel"} if form.action.endswith("outcome") else {}
        client = applicant.http if "key" in typed else person
        cookies = dict(client.cookies)
        first = await form.send(client, **typed)
        stored = world.dump()
        client.cookies = cookies
        second = await form.send(client, **typed)
        assert (second.status_code, second.headers.get("location")) == (
            first.status_code,
            first.headers.get("location"),
        )
        assert world.dump() == stored, form.action
        if first.status_code < 400:
            acted.add(form.action.partition("?")[0].rpartition("/")[2])
    assert acted >= {"signin", "authorize", "rooms", "messages", "pause", "resume", "turn", "complete", "delete"}
    assert acted >= {"outcome", "forget", "revoke", "signout"}


def test_every_form_in_a_template_is_written_so_that_rendering_finds_it():
    tags = [
        tag for path in WEB.glob("*/templates/**/*.html") for tag in re.findall(r"<form\b.*", path.read_text("utf-8"))
    ]
    assert len(tags) > 10
    assert [tag for tag in tags if re.search(r'method=(?!"(post|get|dialog)")', tag, re.IGNORECASE)] == []


@pytest.mark.both_stores
async def test_a_form_sent_to_several_instances_at_once_opens_one_room(world, person):
    form, places = await form_at(person, "/", "/rooms"), []

    async def send():
        other = instance(world)
        other.headers, other.cookies = person.headers, person.cookies
        places.append((await form.send(other, topic="Tabs?")).headers["location"])

    async with anyio.create_task_group() as tasks:
        for _ in range(4):
            tasks.start_soon(send)
    assert places == [places[0]] * 4
    assert len(rooms(world)) == 1


async def test_a_form_that_was_changed_or_loaded_afresh_acts_again(world, person):
    form = await form_at(person, "/", "/rooms")
    await form.send(person, topic="Tabs?")
    await form.send(person, topic="Tabs? Really?")
    await (await form_at(person, "/", "/rooms")).send(person, topic="Tabs?")
    assert len(rooms(world)) == 3


async def test_a_receipt_shows_no_secret_and_is_swept_after_an_hour(world, person):
    applicant = await registered(person)
    form = await form_at(person, applicant.link(), "/authorize")
    code = answer_in(await form.send(person, key=KEY))["code"]
    assert len(receipts(world)) == 1
    assert not any(secret in str(world.dump()) for secret in (code, KEY, form.fields["nonce"]))
    world.clock.advance(minutes=60)
    assert answer_in(await form.send(person, key=KEY))["code"] != code
    world.clock.advance(minutes=60)
    sweep(world.engine)
    assert receipts(world) == []


async def test_someone_else_who_sends_the_same_form_does_not_get_its_answer(world, person):
    form = await form_at(person, "/", "/rooms")
    await form.send(person, topic="Tabs?")
    stranger = instance(world)
    assert (await stranger.post("/rooms", data=form.fields | {"topic": "Tabs?"})).status_code == 401


async def test_a_stranger_leaves_no_receipt(world):
    applicant = await registered(instance(world))
    applicant.http.headers["origin"] = BASE
    await applicant.http.post(applicant.link(), data={"decision": "deny", "nonce": "a"})
    await applicant.revoke("nothing", nonce="a")
    for path in ("/rooms", "/signin", "/signout", "/nowhere"):
        await applicant.http.post(path, data={"nonce": "a"}, headers=AS_BROWSER)
    assert receipts(world) == []


async def test_a_form_on_which_the_server_failed_can_be_sent_again(world, person, monkeypatch):
    form = await form_at(person, "/", "/rooms")
    with monkeypatch.context() as broken:
        broken.setattr(room_list, "open_room", lambda *_: 1 / 0)
        assert (await person.post("/rooms", data=form.fields | {"topic": "Tabs?"})).status_code == 500
    assert (await form.send(person, topic="Tabs?")).status_code == 303


async def test_a_form_whose_answer_was_lost_does_not_act_again_and_says_so(world, person, monkeypatch):
    monkeypatch.setattr(form_receipts, "MAX_ANSWER_BYTES", 0)
    form = await form_at(person, "/", "/rooms")
    await form.send(person, topic="Tabs?")
    world.clock.advance(seconds=20)
    answer = await form.send(person, topic="Tabs?")
    assert answer.status_code == 409
    assert "Check whether it took effect" in answer.text
    assert len(rooms(world)) == 1


async def test_a_double_click_on_pause_does_not_land_on_resume(page, assistant):
    room = await assistant.open_room()
    await page.goto(f"/rooms/{room}")
    await page.get_by_role("button", name="Pause", exact=True).click()
    resume = page.get_by_role("button", name="Resume", exact=True)
    await resume.hover()
    await page.evaluate("addEventListener('submit', () => (window.wasSent = true), true)")
    await page.mouse.down(click_count=2)
    await page.mouse.up(click_count=2)
    assert not await page.evaluate("window.wasSent")


async def test_the_same_words_sent_twice_on_purpose_are_two_messages(page, assistant):
    room = await assistant.open_room()
    await page.goto(f"/rooms/{room}")
    for _ in range(2):
        await page.get_by_label("Your message").fill("Go on.")
        await page.get_by_role("button", name="Send", exact=True).click()
        await page.wait_for_selector("#composer:not([aria-busy])")
    assert await assistant.log(room) == [("user", "Go on.")] * 2
