import json
import re

import pytest
from playwright.async_api import expect

from core.access.sign_ins import generate_key
from core.arena import moderating
from tests.handler.web.arena.filling import fill, numbered
from tests.handler.web.signin.moderator import KEY, signed_in_page
from tests.harness.assistant import connect
from tests.harness.environment import variables
from tests.harness.gateway import gateway
from tests.harness.http import serving

expect.set_options(timeout=30_000)

SCRIPT = "\"'><img src=x onerror=alert(1)><script>alert(2)</script>{{7*7}}"
SET_HIDDEN = """hidden => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""
COUNT_FETCHES = "window.fetches = 0; const real = fetch; window.fetch = (...call) => (fetches++, real(...call));"
AT_BOTTOM = "box => box.scrollHeight - box.scrollTop - box.clientHeight < 2"


async def press(page, name):
    await page.get_by_role("button", name=name, exact=True).click()


async def test_the_link_signs_in_and_leaves_the_address_bar_and_signing_out_closes_the_pages(world, browser):
    key = world.engine.run(generate_key)
    with serving(world.services()) as url:
        async with await browser.new_context(base_url=url) as context:
            page = await context.new_page()
            await page.goto(f"/signin?key={key}")
            assert page.url == f"{url}/"
            assert await page.evaluate("document.cookie") == ""
            await press(page, "Sign out")
            await page.get_by_label("Moderator key").fill("wrong")
            await press(page, "Sign in")
            await expect(page.get_by_role("alert")).to_have_text("That is not the moderator key.")
            await page.get_by_label("Moderator key").fill(key)
            await press(page, "Sign in")
            await expect(page.get_by_role("heading", name="The ring is empty")).to_be_visible()


async def test_a_room_is_opened_joined_and_found_again_from_the_list(page, assistant):
    await page.goto("/")
    await page.get_by_label("Topic").fill("Tabs or spaces?")
    await press(page, "Open the room")
    await press(page, "Copy the join line for Codex")
    await expect(page.locator("#toast")).to_have_text("Copied")
    room = re.search(r'room (\w+) as "Codex"', await page.evaluate("navigator.clipboard.readText()"))[1]
    await assistant.wait(room, "Codex")
    await expect(page.locator(".presence")).to_have_text(["Not joined yet", "Waiting"])
    await page.get_by_role("link", name="Arena").click()
    await page.get_by_role("link", name="Paused").click()
    await expect(page.get_by_text("No rooms here")).to_be_visible()
    await page.get_by_role("link", name="Show all rooms").click()
    await page.get_by_role("link", name="Tabs or spaces?").click()
    await expect(page).to_have_url(re.compile(room))


async def test_the_list_shows_a_room_that_an_agent_opens_and_keeps_the_form(page, assistant):
    await page.clock.install()
    async with page.expect_response("**/listing"):
        await page.goto("/")
    await page.get_by_label("Topic").fill("Half a thought")
    await assistant.open_room()
    await page.clock.fast_forward(4000)
    await expect(page.get_by_role("link", name="Tabs or spaces?")).to_be_visible()
    await expect(page.get_by_label("Topic")).to_have_value("Half a thought")


async def test_a_pause_holds_a_message_for_the_moderator_alone_until_resume(page, assistant, room):
    await page.goto(f"/rooms/{room}")
    await press(page, "Pause")
    await expect(page.locator("#status-badge")).to_have_text("Paused")
    await assistant.say(room, "Claude", "Tabs.")
    await expect(page.locator("#held li")).to_contain_text("Queued · only you see this")
    await expect(page.locator("#turn-badge")).to_have_text("Next: Codex")
    assert ("Claude", "Tabs.") not in await assistant.log(room)
    await press(page, "Resume")
    await expect(page.locator("#log .message")).to_contain_text("Tabs.")
    await expect(page.locator("#held li")).to_have_count(0)
    await expect(page.locator("#turn-badge")).to_have_text("Turn: Codex")


async def test_the_turn_is_handed_over_and_a_message_sent_by_keyboard_alone(page, assistant, room):
    await page.goto(f"/rooms/{room}")
    for tabs, holder in ((2, "Codex"), (3, "You")):
        await page.locator("#turn-badge").focus()
        for key in ("Enter", *["Tab"] * tabs, "Enter"):
            await page.keyboard.press(key)
        await expect(page.locator("#turn-badge")).to_have_text(f"Turn: {holder}")
        await expect(page.locator("#turn-badge")).to_be_focused()
    box = page.get_by_label("Your message")
    await box.press_sequentially("One")
    await box.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    await box.press("Shift+Enter")
    await box.press_sequentially("two")
    await box.press("Enter")
    await expect(page.locator("#turn-badge")).to_have_text("Turn: Codex")
    await expect(box).to_have_value("")
    assert (await assistant.log(room))[2:] == [("user", "One\ntwo")]


async def test_the_status_badge_pauses_completes_and_reopens(page, room):
    await page.goto(f"/rooms/{room}")
    for status in ("Paused", "Active", "Completed", "Paused"):
        await page.locator("#status-badge").click()
        await press(page, status)
        if status == "Completed":
            await press(page, "Complete the room")
            await expect(page.get_by_label("Your message")).to_be_disabled()
        await expect(page.locator("#status-badge")).to_have_text(status)
    await expect(page.get_by_label("Your message")).to_be_enabled()


async def test_a_request_to_end_is_rejected_with_a_reason_then_approved_with_a_verdict(page, assistant, room):
    await assistant.call("end_session", session_id=room, agent_name="Claude", summary="We agree.")
    await page.goto(f"/rooms/{room}")
    await press(page, "Reject")
    await page.get_by_label("Reason").fill("What about Makefiles?")
    await assistant.say(room, "Codex", "I object.")
    await expect(page.locator("#request")).to_contain_text("Answered by Codex")
    await press(page, "Reject the request")
    await expect(page.locator("#request")).to_be_hidden()
    assert (await assistant.log(room))[-1][1].endswith("What about Makefiles?")

    await assistant.call("end_session", session_id=room, agent_name="Codex")
    await press(page, "Approve")
    await page.get_by_role("radio", name="Claude").check()
    await page.get_by_label("Conclusion").fill("Tabs, **for Makefiles**.")
    await press(page, "Complete the room")
    await expect(page.locator(".verdict")).to_contain_text("Claude wins Tabs, for Makefiles.")
    await press(page, "Reopen")
    await expect(page.locator("#log")).to_contain_text("The moderator reopened the room")


async def test_a_duel_shows_its_sides_and_the_verdict_settles_the_debate(page, assistant):
    room = await assistant.open_room(conflict_id=(await assistant.start(domain="career"))["conflictId"])
    await page.goto(f"/rooms/{room}")
    await expect(page.locator(".presence")).to_contain_text(["Angel", "Devil"])
    await press(page, "End")
    await press(page, "Cancel")
    assert (await assistant.read(room))["status"] == "active"
    await press(page, "End")
    await expect(page.get_by_role("dialog")).to_contain_text("Your verdict settles the debate")
    await page.get_by_role("radio", name="Codex · Devil").check()
    await press(page, "Complete the room")
    await expect(page.locator(".verdict")).to_contain_text("The debate is settled")
    assert (await assistant.scores(domain="career"))["devilRespect"] == 0.52


async def test_blind_openings_are_shown_in_seat_order_and_can_be_revealed_early(page, assistant):
    room = await assistant.open_room(blind_opening=True, more_agents=["Gemini"])
    await assistant.say(room, "Gemini", "Both.")
    await page.goto(f"/rooms/{room}")
    await expect(page.locator("#held .prose")).to_have_text(["Both."])
    await assistant.say(room, "Claude", "Tabs.")
    await expect(page.locator("#held .prose")).to_have_text(["Tabs.", "Both."])
    await press(page, "Reveal now")
    await expect(page.locator("#log .prose")).to_have_text(["Tabs.", "Both."])


async def test_deleting_asks_first(page, assistant, room, url):
    await page.goto(f"/rooms/{room}")
    page.once("dialog", lambda dialog: dialog.dismiss())
    await page.get_by_label("More").click()
    await press(page, "Delete the room")
    await press(page, "Pause")
    await expect(page.locator("#status-badge")).to_have_text("Paused")
    page.once("dialog", lambda dialog: dialog.accept())
    await page.get_by_label("More").click()
    await press(page, "Delete the room")
    await expect(page).to_have_url(f"{url}/")
    assert (await assistant.call("list_sessions"))["sessions"] == []


async def test_a_download_in_several_pages_is_saved_as_one_file(world, page, room):
    fill(world, room, ["🥐" * 24_000] * 12 + numbered(50))
    await page.goto(f"/rooms/{room}")
    saved = {}
    for name in ("JSON", "Markdown"):
        await page.get_by_label("More").click()
        async with page.expect_download() as started:
            await page.get_by_role("link", name=f"Download {name}").click()
        download = await started.value
        saved[download.suggested_filename] = (await download.path()).read_text("utf-8")
    assert len(json.loads(saved[f"room-{room}.json"])["messages"]) == 62
    assert saved[f"room-{room}.md"].count("\n## ") == 62


async def test_script_in_a_topic_name_or_message_stays_text(world, page, assistant):
    dialogs = []
    page.on("dialog", lambda dialog: dialogs.append(dialog.message) or dialog.dismiss())
    room = await assistant.open_room(topic=SCRIPT, agent_a=SCRIPT, description=SCRIPT)
    await page.goto(f"/rooms/{room}")
    await assistant.say(room, SCRIPT, SCRIPT)
    await assistant.call("end_session", session_id=room, agent_name=SCRIPT, summary=SCRIPT)
    await expect(page.locator("#request")).to_contain_text(f"{SCRIPT} asks to end")
    for selector in ("h1", ".brief .prose", ".fighter .name", ".message bdi", ".message .prose"):
        await expect(page.locator(selector).first).to_have_text(SCRIPT)
    await press(page, "Approve")
    await page.get_by_role("radio", name=SCRIPT).check()
    await page.get_by_label("Conclusion").fill(SCRIPT)
    await press(page, "Complete the room")
    await expect(page.locator(".verdict")).to_contain_text(f"{SCRIPT} wins {SCRIPT}")
    assert await page.locator("main img, main script").count() == 0
    await page.goto("/")
    await expect(page.locator(".bout h2")).to_have_text(SCRIPT)
    assert await page.locator("main img, main script").count() == 0
    assert dialogs == []


async def test_a_new_message_keeps_the_draft_and_the_readers_place_unless_they_are_at_the_bottom(world, page, room):
    fill(world, room, numbered(60))
    await page.goto(f"/rooms/{room}")
    scroller, box = page.locator("#scroller"), page.get_by_label("Your message")
    await box.fill("Half a thought")
    await scroller.evaluate("box => box.scrollTop = 300")
    fill(world, room, ["News"])
    await expect(page.get_by_role("button", name="New messages")).to_be_visible()
    assert await scroller.evaluate("box => box.scrollTop") == 300
    await expect(box).to_have_value("Half a thought")
    await expect(box).to_be_focused()

    await page.get_by_role("button", name="New messages").click()
    fill(world, room, ["A long one\n\n" * 30 + "The end"])
    await expect(page.get_by_text("The end", exact=True)).to_be_in_viewport()
    await page.reload()
    await expect(box).to_have_value("Half a thought")
    assert await scroller.evaluate(AT_BOTTOM)


async def test_earlier_messages_are_added_above_without_moving_the_page(world, page, room):
    fill(world, room, numbered(70))
    await page.goto(f"/rooms/{room}")
    await press(page, "Show earlier messages")
    await expect(page.locator("#log .prose")).to_have_text(numbered(70))
    await expect(page.get_by_text("Point 21")).to_be_in_viewport()
    await expect(page.locator("#earlier")).to_be_hidden()


async def test_a_hidden_tab_stops_polling_and_a_visible_one_asks_every_two_seconds_or_less(page, assistant):
    room = await assistant.open_room(blind_opening=True)
    await assistant.say(room, "Claude", "Tabs.")
    await page.clock.install(time=0)
    await page.clock.pause_at(3600)
    await page.add_init_script(COUNT_FETCHES)
    await page.goto(f"/rooms/{room}")
    await expect(page.locator("#held")).to_contain_text("Tabs.")

    await page.evaluate(SET_HIDDEN, True)
    await assistant.say(room, "Codex", "Spaces.")
    await page.clock.run_for(60_000)
    assert await page.evaluate("fetches") == 1

    await page.evaluate(SET_HIDDEN, False)
    await expect(page.locator("#log")).to_contain_text("Spaces.")
    await assistant.say(room, "Claude", "Still tabs.")
    await page.clock.run_for(2000)
    await expect(page.locator("#log")).to_contain_text("Still tabs.")


async def test_a_lost_connection_is_shown_and_recovers_and_a_lost_answer_does_not_post_twice(page, assistant, room):
    async def lose_the_answer(route):
        await route.fetch()
        await route.abort()

    await page.goto(f"/rooms/{room}")
    await page.route("**/updates?*", lambda route: route.abort())
    await page.route("**/messages", lose_the_answer)
    await page.get_by_label("Your message").fill("Order!")
    await press(page, "Send")
    await expect(page.locator("#toast")).to_contain_text("did not answer")
    await expect(page.get_by_text("Connection lost")).to_be_visible()
    await assistant.say(room, "Claude", "Tabs.")
    await page.unroute_all()
    await expect(page.get_by_text("Connection lost")).to_be_hidden()
    await press(page, "Send")
    await expect(page.get_by_label("Your message")).to_have_value("")
    await expect(page.locator("#log .prose")).to_have_text(["Order!", "Tabs."])
    assert len(await assistant.log(room)) == 2


async def test_a_refused_message_a_lapsed_sign_in_and_a_deleted_room_all_keep_the_draft(world, page, room):
    await page.goto(f"/rooms/{room}")
    box = page.get_by_label("Your message")
    await box.fill("x " * 12_001)
    await press(page, "Send")
    await expect(page.locator("#toast")).to_contain_text("24,000")
    world.clock.advance(days=31)
    await page.get_by_role("link", name="Sign in").click()
    await page.get_by_label("Moderator key").fill(KEY)
    await press(page, "Sign in")
    await expect(box).to_be_visible()
    moderating.delete(world.engine, room, deadline=world.clock() + 10_000)
    await expect(page.get_by_text("This room has been deleted.")).to_be_visible()
    assert await box.input_value() == "x " * 12_001


@pytest.mark.parametrize("locale", ["en-US", "zh-CN", "vi-VN"])
async def test_nothing_spills_off_a_phone_even_with_the_longest_names(browser, url, assistant, locale):
    names = [letter * 200 for letter in "ABCDEF"]
    room = await assistant.open_room(topic="W" * 1000, agent_a=names[0], agent_b=names[1], more_agents=names[2:])
    await assistant.say(room, names[0], f"{'w' * 500}\n\n```\n{'w' * 500}\n```\n\n{'|wide' * 30}\n{'|-' * 30}")
    await assistant.call("end_session", session_id=room, agent_name=names[0])
    async with signed_in_page(browser, url, locale=locale, viewport={"width": 360, "height": 640}) as page:
        for path in ("/", f"/rooms/{room}"):
            await page.goto(path)
            assert await page.evaluate("document.documentElement.scrollWidth") == 360
        assert await page.locator("#scroller").evaluate("box => box.scrollWidth") <= 360
        for control in ("#status-badge", "#turn-badge", "#play", "#end", "#more", "#approve", "#composer button"):
            await expect(page.locator(control)).to_be_in_viewport(ratio=0.99)
        await page.locator("#turn-badge").click()
        await expect(page.locator("#turn form")).to_be_in_viewport(ratio=0.99)


async def test_the_page_works_through_lambda(browser, dynamodb):
    with gateway(dynamodb | variables(http_token="agents", moderator_key=KEY)) as api:
        async with signed_in_page(browser, api.url) as page, connect(f"{api.url}/mcp?token=agents") as assistant:
            room = await assistant.open_room()
            await page.goto(f"/rooms/{room}")
            await assistant.say(room, "Claude", "用 **Tab** 🥐")
            await expect(page.locator("#log .prose")).to_have_text(["用 Tab 🥐"])
            await page.get_by_label("Your message").fill("Tại sao?")
            await press(page, "Send")
            await expect(page.locator("#log .prose")).to_have_text(["用 Tab 🥐", "Tại sao?"])


@pytest.mark.parametrize("locale", ["en", "zh", "vi"])
async def test_the_whole_navigation_shows_on_any_phone(browser, url, locale):
    async with signed_in_page(browser, url, locale=locale) as page:
        await page.goto("/")
        for width in (320, 360, 375):
            await page.set_viewport_size({"width": width, "height": 640})
            assert await page.locator(".masthead nav").evaluate("nav => nav.scrollWidth <= nav.clientWidth"), width


async def test_the_end_dialog_starts_from_every_summary_then_shows_what_stands_and_can_clear_it(page, assistant, room):
    await page.goto(f"/rooms/{room}")
    for name, summary in (("Claude", "Ship it"), ("Codex", "DO NOT ship")):
        await assistant.call("end_session", session_id=room, agent_name=name, summary=summary)
    await expect(page.locator("#request")).to_contain_text("Codex: DO NOT ship")
    await press(page, "Approve")
    conclusion = page.get_by_label("Conclusion")
    await expect(conclusion).to_have_value("Claude: Ship it\n\nCodex: DO NOT ship")
    await conclusion.fill("Ship on Monday")
    await page.get_by_role("radio", name="Claude").check()
    await press(page, "Complete the room")
    await press(page, "Reopen")
    await expect(page.locator(".invitation")).to_have_count(2)
    await expect(page.locator("#log").get_by_text("Ship on Monday")).to_be_visible()
    await press(page, "End")
    await expect(conclusion).to_have_value("Ship on Monday")
    await expect(page.get_by_role("radio", name="Claude")).to_be_checked()
    await page.get_by_role("radio", name="Codex").check()
    await press(page, "Clear the text")
    await press(page, "Complete the room")
    await expect(page.locator(".verdict")).to_have_text("Verdict Codex wins")


async def test_a_verdict_from_a_second_tab_is_refused_and_kept(world, page, room):
    await page.goto(f"/rooms/{room}")
    await press(page, "End")
    await page.get_by_role("radio", name="Codex").check()
    await page.get_by_label("Conclusion").fill("Spaces")
    world.engine.run(moderating.complete, room, "Claude")
    await expect(page.locator(".verdict")).to_contain_text("Claude wins")
    await press(page, "Complete the room")
    await expect(page.get_by_role("dialog")).to_contain_text("this verdict was not saved")
    await expect(page.get_by_label("Conclusion")).to_have_value("Spaces")
    await expect(page.get_by_role("radio", name="Codex")).to_be_checked()


async def test_a_duel_is_abandoned_only_by_choice_and_then_the_dialog_says_that_nothing_is_scored(page, assistant):
    room = await assistant.open_room(conflict_id=(await assistant.start())["conflictId"])
    await page.goto(f"/rooms/{room}")
    await press(page, "End")
    await press(page, "Complete the room")
    await expect(page.locator("#ending input:checked")).to_have_count(0)
    await page.get_by_role("radio", name="abandon the debate").check()
    await press(page, "Complete the room")
    await press(page, "Reopen")
    await press(page, "End")
    await expect(page.get_by_role("dialog")).to_contain_text("scores nothing")


async def test_six_agents_with_like_names_can_be_told_apart_and_leave_room_for_the_log(page, assistant):
    names = ["Claude-1", "Claude-2", "Codex", "gpt-a-x", "gpt-b-x", "通义"]
    room = await assistant.open_room(agent_a=names[0], agent_b=names[1], more_agents=names[2:])
    await page.goto(f"/rooms/{room}")
    await expect(page.locator(".fighter .avatar")).to_have_text(["C1", "C2", "CO", "G4", "G5", "通"])
    for width, height in ((844, 390), (360, 640)):
        await page.set_viewport_size({"width": width, "height": height})
        assert (await page.locator("#scroller").bounding_box())["height"] > height / 2
        await expect(page.locator("#composer")).to_be_in_viewport(ratio=0.99)
        for name in await page.locator(".fighter .name").all():
            await expect(name).to_be_in_viewport(ratio=0.99)
            assert await name.evaluate("name => name.scrollWidth <= name.clientWidth")
