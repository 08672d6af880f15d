import re
from datetime import date

import pytest
from playwright.async_api import expect

from tests.core.journal.heaps import FOR_EVER, copy_debate
from tests.handler.web.journal.reading import HOME, read, words_of

NAMES = ["a/b/../c", "..", "周报 🚀", "100% ?x=1&y#z", "two\nlines", "長" * 200]


def titles(page):
    return page.locator(".timeline h2")


async def test_an_empty_journal_says_how_to_begin(client):
    assert "No debates yet" in await read(client, "/journal")


async def test_a_session_of_any_name_opens_and_can_be_searched(assistant, page):
    for number, name in enumerate(NAMES):
        await assistant.settle(f"Should I buy boat {number}?", sessionId=name)
    for number, name in enumerate(NAMES):
        await page.goto("/journal")
        await page.locator(".cover", has_text=f"boat {number}").click()
        await page.get_by_role("searchbox").fill("boats")
        await page.get_by_role("button", name="Search").click()
        await page.wait_for_url(re.compile("q=boats"))
        assert await page.locator("h1").text_content() == name
        await expect(titles(page)).to_have_text([f"Should I buy boat {number}?"])


async def test_many_sessions_come_in_pages_and_one_can_be_opened_by_name(assistant, page):
    for number in range(22):
        await assistant.start(sessionId=f"team/{number}")
    await page.goto("/journal")
    await expect(page.locator(".cover")).to_have_count(20)
    await page.get_by_role("link", name="More sessions").click()
    await expect(page.locator(".cover")).to_have_count(2)
    for name, role, text in (("team/99", "alert", "No session is named “team/99”."), (" team/7", "heading", "team/7")):
        await page.get_by_role("textbox").fill(name)
        await page.get_by_role("button", name="Open").click()
        await expect(page.get_by_role(role).first).to_have_text(text)


async def test_the_timeline_pages_newest_first_and_keeps_its_filter(assistant, page):
    for number in range(12):
        await assistant.settle(f"Spend {number}?", domain="money")
    await assistant.settle("Run?", domain="health")
    await page.goto(HOME)
    await expect(titles(page).first).to_have_text("Run?")
    await page.locator("select[name=domain]").select_option("Money")
    await page.get_by_role("button", name="Search").click()
    await expect(titles(page)).to_have_text([f"Spend {number}?" for number in range(11, 1, -1)])
    await page.get_by_role("link", name="Older").click()
    await expect(titles(page)).to_have_text(["Spend 1?", "Spend 0?"])
    await page.get_by_role("link", name="First page").click()
    await expect(titles(page).first).to_have_text("Spend 11?")


async def test_a_search_matches_stems_and_chinese_and_names_the_session_when_nothing_matches(assistant, page):
    await assistant.settle("Should I quit my job tomorrow?")
    await assistant.settle("朋友找我借钱，该借吗？")
    for query, found in (("I ended up quitting", "quit my job"), ("那笔钱我还是借了", "借钱")):
        await page.goto(f"{HOME}?q={query}")
        await expect(titles(page)).to_have_count(1)
        await expect(titles(page)).to_contain_text(found)
    await page.goto(f"{HOME}?q=zeppelin")
    await expect(page.locator(".empty h2")).to_have_text("Nothing matched in “default”")
    await expect(page.locator("#newest article")).to_have_count(2)


async def test_a_debate_is_marked_due_from_its_day_until_an_outcome_is_recorded(world, assistant, page):
    debate = await assistant.settle("Move?")
    await assistant.settle("Stay?")
    await assistant.call("update_debate", conflictId=debate["conflictId"], revisitOn=world.clock.day(3))
    await page.goto(HOME)
    await expect(page.locator(".due")).to_have_count(0)
    world.clock.advance(days=3)
    await page.reload()
    await expect(page.locator(".due h2")).to_have_text(["Move?"])
    await page.get_by_role("link", name="Show what is due").click()
    await expect(titles(page)).to_have_text(["Move?"])
    await assistant.report(debate)
    await page.goto(HOME)
    await expect(page.locator(".due")).to_have_count(0)


@pytest.mark.parametrize("settings", [{"history_keep": 2, "outcome_keep": 1, "retention_days": 0.5}])
async def test_the_page_says_what_retention_will_drop_and_when(world, assistant, client):
    await assistant.report(await assistant.settle("Older?"))
    await assistant.settle("Newer?")
    await assistant.start("Open?")
    words = await read(client, HOME)
    soon, later = (f"{it:%b} {it.day}, {it.year}" for it in map(date.fromisoformat, map(world.clock.day, (0.5, 7))))
    assert f"A transcript, 0.5 days after its verdict. Next: {soon} Older?" in words
    assert f"An open debate, 7 days after its last turn. Next: {later} Open?" in words
    assert "beyond the newest 2 in a domain. Next: with the next debate in its domain Older?" in words
    assert "beyond the newest 1 in a domain. Next: with the next outcome in its domain Older?" in words


@pytest.mark.parametrize("settings", [FOR_EVER])
async def test_with_retention_off_the_page_says_that_everything_is_kept(assistant, client):
    await assistant.settle()
    words = await read(client, HOME)
    assert "Settled debates are all kept." in words
    assert "Next:" not in words


@pytest.mark.parametrize("settings", [FOR_EVER, {"history_keep": 50}])
async def test_a_page_of_a_long_session_reads_only_a_part_of_it(world, assistant, client, monkeypatch):
    copy_debate(world, await assistant.settle("Go?"), 1700)
    store, counts = type(world.engine.store), []
    page = store.page

    def counted(*arguments, **options):
        records = page(*arguments, **options)
        counts.append(len(records))
        return records

    monkeypatch.setattr(store, "page", counted)
    for query in ("", "/decisions.csv"):
        counts.clear()
        response = await client.get(HOME + query)
        assert 500 <= sum(counts) < 1700
        assert "x-next" in response.headers or "This session is long" in words_of(response)


@pytest.mark.parametrize(
    ("path", "status", "message"),
    [
        ("/journal/sessions/0123456789abcdef", 404, "no page"),
        ("/journal/sessions/%20", 404, "no page"),
        (f"/journal/sessions/{'f' * 2000}", 400, "the limit is 200"),
        (f"{HOME}?domain=sport", 400, "domain must be one of"),
        (f"{HOME}?cursor=nonsense", 400, "cursor must be"),
        (f"{HOME}/decisions.pdf", 404, "no page"),
        ("/journal/debates/nonsense", 404, "no such debate"),
    ],
    ids=lambda value: str(value)[-24:],
)
async def test_a_bad_address_is_refused_with_its_cause(assistant, client, path, status, message):
    await assistant.settle()
    response = await client.get(path)
    assert response.status_code == status
    assert message in response.json()["message"]


async def test_calibration_is_too_early_under_ten_answers_and_comes_before_the_scores_and_milestones(assistant, client):
    for _ in range(5):
        await assistant.settle(winner="angel")
    for number in range(10):
        assert "too early to" in (await read(client, HOME)).partition("Your track record")[0]
        entry = await assistant.call(
            "log_decision", context=f"Bet {number}?", choice="Yes", expect="I win", confidence=90
        )
        await assistant.report(entry, None, happened="yes" if number < 5 else "no")
    words = await read(client, HOME)
    order = [
        "0.41 Worse than tossing a coin",
        "about 90%, it came true 50%",
        "5/10 (50%) 24%–76%",
        "Devil’s scores",
        "Five in a row",
    ]
    assert sorted(order, key=words.index) == order
