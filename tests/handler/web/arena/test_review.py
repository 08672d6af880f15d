import html
import re

import pytest
from markdown_it import MarkdownIt
from playwright.async_api import expect

from core.arena import moderating
from tests.handler.web.arena.reviewing import DIFF, UNITS, block, open_review, raise_two, vote
from tests.handler.web.arena.test_in_chromium import SCRIPT, press
from tests.handler.web.signin.moderator import AS_BROWSER, signed_in_page, visitor

FORM = {"topic": "Expire old holds", "agent_a": "Claude", "agent_b": "Codex", "review": "on"}


def numbered_rows(page):
    return [(int(number), html.unescape(text)) for number, text in re.findall(r'id="L(\d+)">.*?<td>(.*)</td>', page)]


async def test_a_review_runs_from_the_form_to_its_end_with_a_live_report(page, assistant):
    await page.goto("/")
    await page.get_by_label("Topic").fill("Expire old holds")
    await page.locator("[name=review]").check()
    await page.locator("[name=blind_opening]").uncheck()
    chosen = page.locator("[type=file]")
    await chosen.set_input_files({"name": "big.py", "mimeType": "text/plain", "buffer": b"x" * 1024 * 1024})
    assert "more than 1 MB" in await chosen.evaluate("input => input.validationMessage")
    await chosen.set_input_files({"name": "change.diff", "mimeType": "text/plain", "buffer": DIFF.encode()})
    await press(page, "Open the room")
    await expect(page.locator("#report")).to_have_text("No findings yet.")
    room = page.url.rpartition("/")[2]

    await raise_two(assistant, room)
    await vote(assistant, room)
    await expect(page.locator("#report h3")).to_have_text(["Agreed · 1", "Disputed · 1"])
    await expect(page.locator("#F2")).to_contain_text("Quote not found in the files")
    await expect(page.locator("#F2")).to_contain_text("Codex disputes The caller holds it.")
    await expect(page.locator("#log .block li").first).to_contain_text("F1 Blocker ledger.py:14 Seconds are")
    assert '"claim"' not in await page.locator("#log").inner_text()
    await page.locator("#F1").get_by_role("link", name="ledger.py:14").click()
    await expect(page.locator("#viewer .revealed")).to_contain_text("14+ if row[1] < time.time() * 1000:")
    await press(page, "Close")

    await assistant.call("end_session", session_id=room, agent_name="Claude", summary="Fix F1 first.")
    await press(page, "Approve")
    await expect(page.get_by_label("Conclusion")).to_have_value("Fix F1 first.")
    await expect(page.get_by_role("radio")).to_have_count(0)
    await press(page, "Complete the room")
    await expect(page.locator(".verdict")).to_contain_text("Completed Fix F1 first.")


async def test_on_a_phone_the_findings_are_a_tap_away_and_what_agents_wrote_stays_text(browser, url, assistant):
    room = await open_review(assistant, SCRIPT + "w" * 500, SCRIPT)
    await assistant.say(room, "Claude", block([dict.fromkeys(("file", "quote", "claim", "fix"), SCRIPT)]))
    async with signed_in_page(browser, url, locale="zh", viewport={"width": 360, "height": 640}) as page:
        await page.goto(f"/rooms/{room}")
        await expect(page.locator("#F1")).to_be_hidden()
        await page.get_by_role("link", name="F1").click()
        await page.locator("#F1 a").click()
        await expect(page.locator("#viewer .pinned")).to_contain_text(SCRIPT)
        assert await page.locator("main img, main script").count() == 0
        for box in ("html", "#findings", "#viewer"):
            assert await page.locator(box).evaluate("box => box.scrollWidth <= box.clientWidth"), box


async def test_the_form_takes_files_and_a_pasted_diff_and_acts_once(client, assistant):
    uploads = [("files", it) for it in (("a.py", "x = 1\r\n"), ("logo.png", b"\x89PNG\0"), ("uv.lock", "v"), ("", ""))]
    fields = FORM | {"pasted": DIFF.replace("\n", "\r\n"), "nonce": "once"}
    first, again = [(await client.post("/rooms", data=fields, files=uploads)).headers["location"] for _ in range(2)]
    assert first == again
    assert (await assistant.read(first.removeprefix("/rooms/")))["files"] == ["a.py", "ledger.py"]
    page = (await client.get(first)).text
    assert "(left out: binary)" in page
    assert "(left out: lock file)" in page


async def test_files_that_cannot_be_taken_bring_the_form_back(client, assistant):
    refused = await client.post("/rooms", data=FORM, files={"files": ("x" * 301, "text")}, headers=AS_BROWSER)
    assert (refused.status_code, "300 characters" in refused.text, "Expire old" in refused.text) == (400, True, True)
    broken = {"content-type": "multipart/form-data; boundary=x"}
    assert (await client.post("/rooms", content=b"--y\r\nnonsense", headers=broken)).status_code == 400
    assert (await assistant.call("list_sessions"))["sessions"] == []


async def test_a_diff_is_numbered_as_the_changed_file_and_a_finding_follows_its_line(client, assistant, url):
    room = await open_review(assistant)
    await raise_two(assistant, room)
    page = (await client.get(f"/rooms/{room}/files/1")).text
    assert [number for number, _ in numbered_rows(page)] == [11, 12, 13, 14, 15, 16]
    assert page.index('id="L14"') < page.index(UNITS["claim"]) < page.index('id="L15"')
    assert "No lock." not in page
    for position in (0, 2):
        assert (await client.get(f"/rooms/{room}/files/{position}")).status_code == 404
    async with visitor(url) as stranger:
        for path in ("files/1", "report.md"):
            assert (await stranger.get(f"/rooms/{room}/{path}")).status_code == 401


async def test_a_long_file_comes_in_pages_and_a_line_opens_its_own(client, assistant):
    text = "".join(f"row {number}\n" for number in range(1, 4002))
    room = await assistant.open_room(files=[{"name": "long.txt", "content": text}])
    assert f"/rooms/{room}/files/1" in (await client.get(f"/rooms/{room}")).text
    for query, first, last in (("line=2000", 1, 2000), ("line=2001", 2001, 4000), ("page=9&line=9999", 4001, 4001)):
        rows = numbered_rows((await client.get(f"/rooms/{room}/files/1?{query}")).text)
        assert (rows[0], rows[-1]) == ((first, f"row {first}"), (last, f"row {last}"))


async def test_of_two_patches_to_one_file_a_line_opens_the_one_that_has_it(client, assistant):
    room = await open_review(assistant, DIFF + DIFF.replace("-11,5 +11,6", "-91,5 +91,6"))
    assert numbered_rows((await client.get(f"/rooms/{room}/files/1?line=94")).text)[0][0] == 91


async def test_a_duplicate_keeps_its_id_and_a_broken_block_is_shown_as_written(client, assistant):
    room = await open_review(assistant)
    await raise_two(assistant, room)
    await assistant.say(room, "Codex", block([UNITS | {"claim": "Wrong unit."}]))
    await assistant.say(room, "Claude", block(votes=[{"id": "F3", "vote": "same", "as": "F1"}]))
    await assistant.say(room, "Codex", 'Also:\n\n```findings\n{"findings": [{"claim": "Cut sh')
    page = (await client.get(f"/rooms/{room}")).text
    assert all(words in page for words in ('id="F3"', "raised it too, as F3", "same as F1", "Cut sh"))
    assert (page.count('href="#F3"'), page.count("from Codex could not be read")) == (2, 2)


@pytest.mark.parametrize("name", ["report", "transcript"])
async def test_the_downloads_hold_the_report(world, client, assistant, room, name):
    assert (await client.get(f"/rooms/{room}/report.md")).status_code == 404
    room = await open_review(assistant)
    await raise_two(assistant, room)
    await vote(assistant, room)
    world.engine.run(moderating.complete, room)
    data = (await client.get(f"/rooms/{room}/{name}.json")).json()
    assert data["room"] == room
    assert [(it["line"], it["status"], it["quote_found"]) for it in data["findings"]] == [
        (14, "agreed", True),
        (40, "disputed", False),
    ]
    shown = MarkdownIt().render((await client.get(f"/rooms/{room}/{name}.md")).text)
    assert "[ ] <strong>F1 blocker</strong> <code>ledger.py:14</code>" in shown
