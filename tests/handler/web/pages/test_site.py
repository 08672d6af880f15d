import re
import subprocess
import sys

import pytest

from core.arena import repository
from tests.handler.web.signin.moderator import AS_BROWSER, KEY, signed_in
from tests.harness.http import serving


@pytest.fixture
async def client(world):
    with serving(world.services(moderator_key=KEY)) as url:
        async with signed_in(url) as client:
            yield client


async def test_an_unknown_address_gets_a_page_in_a_browser_and_json_otherwise(client):
    page = await client.get("/nowhere", headers=AS_BROWSER | {"accept-language": "zh"})
    assert page.status_code == 404
    assert "这个地址没有页面" in page.text
    assert (await client.get("/nowhere")).json()["error"] == "not_found"
    assert (await client.get("/signout")).headers["allow"] == "POST"


async def test_a_body_past_the_limit_is_refused(client):
    answer = await client.post("/rooms", content=b"x" * (1024 * 1024 + 1))
    assert (answer.status_code, answer.json()["error"]) == (413, "body_too_large")


async def test_a_fault_gets_the_same_answer_as_anywhere_else_in_the_app(client, monkeypatch):
    monkeypatch.setattr(repository, "list_rooms", lambda *_: 1 / 0)
    answer = await client.get("/")
    assert (answer.status_code, answer.json()["error"]) == (500, "internal_error")


async def test_pages_allow_nothing_inline_or_remote_and_are_not_cached_or_framed(client):
    for path in ("/", "/nowhere"):
        headers = (await client.get(path, headers=AS_BROWSER)).headers
        policy = dict(rule.split(" ", 1) for rule in headers["content-security-policy"].split("; "))
        assert set(policy.values()) == {"'self'", "'none'"}
        assert policy["default-src"] == policy["frame-ancestors"] == "'none'"
        assert headers["cache-control"] == "no-store"


async def test_static_files_are_cached_only_under_the_current_edition_and_nothing_else_is_served(client):
    address = re.search(r'"(/static/\w+/pages/site.css)"', (await client.get("/")).text)[1]
    assert "immutable" in (await client.get(address)).headers["cache-control"]
    assert (await client.get("/static/old/pages/site.css")).headers["cache-control"] == "no-store"
    assert (await client.get("/static/old/pages/%2e%2e/assets.py")).status_code == 404


def test_the_site_stays_out_of_a_cold_start_and_the_renderers_out_of_the_site():
    script = (
        "import sys, handler.web.app; assert 'handler.web.page_routes' not in sys.modules; "
        "import handler.web.page_routes; "
        "assert not {'jinja2', 'markdown_it', 'pygments.lexers'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
