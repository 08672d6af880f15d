import json

import pytest
from playwright.async_api import expect

from tests.harness.assistant import connect

PHONE = {"width": 360, "height": 740}


@pytest.fixture
def settings():
    return {"http_token": "token"}


async def fits(page):
    return await page.evaluate("document.documentElement.scrollWidth <= innerWidth")


async def test_from_an_invitations_link_to_a_first_debate_and_to_leaving(browser, page):
    await page.goto("/")
    await page.get_by_role("link", name="People").click()
    await page.get_by_label("Name of the person to invite").fill("Sam")
    await page.get_by_role("button", name="Make an invitation").click()
    link = await page.locator("#link").inner_text()

    async with await browser.new_context(viewport=PHONE) as context:
        phone = await context.new_page()
        await phone.goto(link)
        await phone.get_by_role("button", name="Accept the invitation").dblclick()
        await expect(phone.get_by_role("heading", name="Welcome, Sam")).to_be_visible()
        assert await fits(phone)
        async with connect(await phone.locator("#connector").inner_text()) as assistant:
            await assistant.play("Should I sell the canoe?")
        await phone.get_by_role("link", name="I have saved it").click()
        await expect(phone.get_by_text("Should I sell the canoe?").first).to_be_visible()

        await page.goto("/journal")
        assert "canoe" not in await page.content()
        await page.goto(link)
        await expect(page.get_by_role("alert").first).to_contain_text("already been used")

        await phone.get_by_role("link", name="You", exact=True).click()
        assert await fits(phone)
        async with phone.expect_download() as saving:
            await phone.get_by_role("link", name="Download").click()
        lines = (await (await saving.value).path()).read_text().splitlines()
        assert [json.loads(line)["type"] for line in lines] == ["brain-fight-export", "bond", "debate", "end"]
        phone.on("dialog", lambda dialog: dialog.accept())
        await phone.get_by_role("button", name="Leave and erase").click()
        await expect(phone.get_by_role("heading", name="You have left")).to_be_visible()


async def test_a_watcher_follows_a_room_live_until_the_link_is_revoked(browser, page, url):
    async with connect(f"{url}/mcp?token=token") as assistant, await browser.new_context(viewport=PHONE) as context:
        room = await assistant.open_room()
        await page.goto(f"/rooms/{room}")
        await page.locator("#more summary").click()
        await page.get_by_role("link", name="Guests and watchers").click()
        await page.get_by_role("button", name="Make a watch link").click()
        watcher = await context.new_page()
        await watcher.goto(await page.locator("#link").inner_text())
        await assistant.say(room, "Claude", "Tabs, **obviously**.")
        await expect(watcher.locator("#log strong")).to_have_text("obviously", timeout=30_000)
        assert await fits(watcher)

        await page.get_by_role("link", name="Done").click()
        page.on("dialog", lambda dialog: dialog.accept())
        await page.get_by_role("button", name="Revoke").click()
        await expect(watcher.get_by_role("alert").first).to_contain_text("has been revoked", timeout=30_000)
