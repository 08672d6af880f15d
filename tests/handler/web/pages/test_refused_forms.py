import html

import pytest
from playwright.async_api import expect

from core.arena import moderating
from handler.web.pages.form_rewriting import refilled
from tests.handler.web.pages.forms import form_at, form_in
from tests.handler.web.signin.moderator import AS_BROWSER, KEY

TEXT = '\n"Tabs" </textarea> <b>或</b> &amp; \\1\n  spaces'


async def test_a_refused_form_comes_back_on_its_page_as_it_was_sent(person):
    form = await form_at(person, "/?status=paused", "/rooms")
    typed = {"topic": 'A "b" <c>', "description": TEXT, "agent_b": "Claude", "blind_opening": "on", "max_rounds": ""}
    answer = await form.send(person, **typed)
    assert answer.status_code == 400
    assert 'data-came-back="/?status=paused"' in answer.text
    assert typed.items() <= form_in(answer, "/rooms").fields.items()


async def test_a_form_whose_page_has_no_code_for_it_comes_back_too_and_in_view(person, assistant):
    room = await assistant.open_room()
    answer = await person.post(f"/rooms/{room}/complete", data={"winner": "?", "conclusion": TEXT}, headers=AS_BROWSER)
    assert form_in(answer, "/complete").fields["conclusion"] == TEXT
    assert answer.text.count(" open>") == 1


async def test_when_the_page_has_gone_the_text_is_shown_to_be_copied(world, person, assistant):
    room = await assistant.open_room()
    form = await form_at(person, f"/rooms/{room}", "/messages")
    moderating.delete(world.engine, room, deadline=world.clock() + 10_000)
    answer = await form.send(person, content=TEXT)
    assert answer.status_code == 404
    assert TEXT in html.unescape(answer.text)


@pytest.mark.both_stores
async def test_a_form_sent_after_the_sign_in_ended_is_kept_through_signing_in(world, person, assistant):
    room = await assistant.open_room()
    form = await form_at(person, f"/rooms/{room}", "/messages")
    world.clock.advance(days=31)
    stored = world.dump()
    asked = await form.send(person, content=TEXT)
    assert "Your sign-in had ended" in asked.text
    assert world.dump() == stored
    asked_again = await form_in(asked, "/signin").send(person, key="mistyped")
    back = await form_in(asked_again, "/signin").send(person, key=KEY)
    assert "has not been sent yet" in back.text
    assert await assistant.log(room) == []
    await form_in(back, "/messages").send(person)
    assert await assistant.log(room) == [("user", TEXT)]


@pytest.mark.parametrize("days", [0, 31])
async def test_another_site_cannot_put_its_words_in_a_form(world, person, days):
    world.clock.advance(days=days)
    answer = await person.post(
        "/rooms", data={"topic": "Planted"}, headers=AS_BROWSER | {"origin": "https://x.example"}
    )
    assert answer.status_code == 403
    assert "Planted" not in answer.text


def test_among_forms_with_one_address_the_one_that_was_sent_is_filled_and_a_password_never_is():
    form = (
        '<details><form method="post" action="/a%20b"><input type="hidden" name="id" value="{}">'
        '<input type="password" name="pin"><input type="radio" name="side" value="x" checked>'
        '<select name="size"><option value="s" selected>S</option><option value="l">L</option></select>'
        "</form></details>"
    )
    page = refilled(form.format(1) + form.format(2), "/a b", {"id": "2", "pin": "1234", "size": "l"}, "No.", "/")
    assert page.startswith(f"{form.format(1)}<details open>")
    second = page.removeprefix(form.format(1))
    assert '<option value="s">S</option><option value="l" selected>' in second
    assert "1234" not in second
    assert "checked" not in second


async def test_in_chromium_a_dialog_sent_after_the_sign_in_ended_comes_back_open(world, page, assistant):
    room = await assistant.open_room()
    await page.goto(f"/rooms/{room}")
    await page.locator("#end").click()
    await page.locator("[name=conclusion]").fill("Spaces,\nthen.")
    await page.locator("dialog[open] [name=winner][value=Codex]").check()
    world.clock.advance(days=31)
    await page.locator("dialog[open] button.primary").click()
    await page.get_by_label("Moderator key").fill(KEY)
    await page.get_by_role("button", name="Sign in").click()
    await expect(page.locator("dialog:modal [name=conclusion]")).to_have_value("Spaces,\nthen.", timeout=30_000)
    assert page.url.endswith(f"/rooms/{room}")
    await page.locator("dialog[open] button.primary").click()
    await page.locator("dialog:modal").wait_for(state="detached")
    ended = await assistant.read(room)
    assert (ended["winner"], ended["conclusion"]) == ("Codex", "Spaces,\nthen.")
