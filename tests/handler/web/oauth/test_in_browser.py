"""The consent page in Chromium, which enforces the policies that an HTTP client ignores."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import httpx2
import pytest
from playwright.async_api import expect

from tests.handler.web.oauth.applicant import TOKEN, granted, registered
from tests.handler.web.signin.moderator import KEY, signed_in_page
from tests.harness.http import serving


@contextmanager
def client_site(forwards_to=None):
    class Site(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(302 if forwards_to else 200)
            self.send_header(*(("location", forwards_to + self.path) if forwards_to else ("content-type", "text/html")))
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as site:
        threading.Thread(target=site.serve_forever, args=(0.05,), daemon=True).start()
        yield f"http://127.0.0.1:{site.server_port}"
        site.shutdown()


class Scene:
    def __init__(self, client, page, callback, landing):
        self.client, self.page, self.callback, self.landing = client, page, callback, landing
        self.link = f"{client.http.base_url}{client.link(redirect_uri=callback)}"

    async def answer(self):
        await self.page.wait_for_url(f"{self.landing}/**")
        return dict(parse_qsl(urlsplit(self.page.url).query))


@pytest.fixture
async def scene(world, browser):
    """The client's callback sends the browser on to a third origin, as hosted clients' callbacks do."""
    services = world.services(http_token=TOKEN, moderator_key=KEY)
    with serving(services) as url, client_site() as landing, client_site(landing) as site:
        async with httpx2.AsyncClient(base_url=url, timeout=60) as http, signed_in_page(browser, url) as page:
            yield Scene(await registered(http, redirect_uris=[f"{site}/cb"]), page, f"{site}/cb", landing)


async def test_a_person_mistypes_the_key_then_allows_the_client_then_revokes_it(scene):
    page, client = scene.page, scene.client
    await page.context.clear_cookies()
    await page.goto(scene.link)
    await page.get_by_label("Moderator key").fill("wrong")
    await page.get_by_role("button", name="Allow").click()
    await expect(page.get_by_role("alert")).to_have_text("That is not the moderator key.")
    await page.get_by_label("Moderator key").fill(KEY)
    await page.keyboard.press("Enter")
    tokens = granted(await client.redeem((await scene.answer())["code"], redirect_uri=scene.callback))
    assert await client.is_let_in(tokens)

    await page.goto("/clients")
    await page.get_by_label("Moderator key").fill(KEY)
    await page.keyboard.press("Enter")
    await page.get_by_text("Revoke Claude").click()
    await expect(page.get_by_text("Shut “Claude” out?")).to_be_visible()
    assert await client.is_let_in(tokens)
    await page.get_by_role("button", name="Yes, revoke it").click()
    await expect(page.get_by_text("No client is connected")).to_be_visible()
    assert not await client.is_let_in(tokens)


async def test_a_person_denies_without_typing_a_key(scene):
    await scene.page.goto(scene.link)
    await scene.page.get_by_role("button", name="Deny").click()
    assert (await scene.answer())["error"] == "access_denied"


async def test_another_site_cannot_frame_the_page(scene):
    page = await scene.page.context.new_page()
    await page.goto(scene.landing)
    async with page.expect_console_message(lambda line: "frame-ancestors" in line.text):
        await page.set_content(f'<iframe src="{scene.link}"></iframe>')
    await expect(page.frame_locator("iframe").get_by_label("Moderator key")).to_have_count(0)
