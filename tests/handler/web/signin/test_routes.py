import re
from contextlib import contextmanager

import anyio
import pytest

from core.access.secret_making import sha256
from core.access.sign_ins import generate_key
from core.retention_sweep import sweep
from tests.handler.web.signin.moderator import AS_BROWSER, KEY, signed_in, visitor
from tests.harness.assistant import connect
from tests.harness.environment import variables
from tests.harness.gateway import Instance, api_event
from tests.harness.http import running, serving


@pytest.fixture
def url(world):
    with serving(world.services(moderator_key=KEY)) as url:
        yield url


@contextmanager
def another_instance(world, **settings):
    with serving(world.services(**settings)) as url:
        yield url


async def opens(url, cookies):
    async with visitor(url, cookies=dict(cookies)) as client:
        return {200: True, 401: False}[(await client.get("/")).status_code]


async def try_key(client, key, **options):
    return (await client.post("/signin", data={"key": key}, **options)).status_code


@pytest.mark.both_stores
async def test_a_sign_in_works_on_any_instance_and_only_hashes_are_stored(world, url):
    async with signed_in(url) as client:
        with another_instance(world, moderator_key_sha256=sha256(KEY)) as other:
            assert await opens(other, client.cookies)
        stored = str(world.dump())
        assert not any(secret in stored for secret in (client.cookies["brain_fight"], KEY, "127.0.0.1"))


async def test_the_cookie_is_kept_from_scripts_and_other_sites_and_from_plain_http_once_on_https(url):
    async with visitor(url) as client:
        plain = (await client.post("/signin", data={"key": KEY})).headers["set-cookie"]
        over_tls = {"x-forwarded-proto": "https", "origin": url.replace("http:", "https:")}
        secure = (await client.post("/signin", data={"key": KEY}, headers=over_tls)).headers["set-cookie"]
    assert {"HttpOnly", "SameSite=lax"} <= set(plain.split("; "))
    assert "Secure" not in plain.split("; ")
    assert "Secure" in secure.split("; ")


async def test_a_key_pasted_with_spaces_around_it_signs_in(url):
    async with signed_in(url, f" {KEY}\n") as client:
        assert await opens(url, client.cookies)


@pytest.mark.both_stores
async def test_a_sign_in_ends_after_thirty_days_and_is_swept(world, url):
    async with signed_in(url) as client:
        world.clock.advance(days=29)
        assert await opens(url, client.cookies)
        world.clock.advance(days=1)
        assert not await opens(url, client.cookies)
    sweep(world.engine)
    assert world.dump() == {}


@pytest.mark.both_stores
async def test_signing_out_ends_that_sign_in_and_no_other(url):
    async with signed_in(url) as laptop, signed_in(url) as phone:
        copied = dict(laptop.cookies)
        await laptop.post("/signout")
        assert not laptop.cookies
        assert not await opens(url, copied)
        assert await opens(url, phone.cookies)


async def test_rotating_or_removing_the_key_ends_every_sign_in(world, url):
    async with signed_in(url) as client:
        for settings in ({"moderator_key": "a new key"}, {}):
            with another_instance(world, **settings) as other:
                assert not await opens(other, client.cookies)


async def test_signing_in_leads_back_to_the_page_that_was_asked_for(url):
    async with visitor(url, follow_redirects=True) as client:
        form = await client.get("/?status=paused", headers=AS_BROWSER)
        destination = re.search(r'name="next" value="(.*?)"', form.text)[1]
        assert (await client.post("/signin", data={"key": KEY, "next": destination})).url == f"{url}/?status=paused"


async def test_signing_in_never_leads_to_another_site(url):
    async with signed_in(url) as client:
        for place in ("https://example.com", "//example.com", "/\\example.com", "/\t/example.com", "/\r\nx: y"):
            assert (await client.get("/signin", params={"next": place})).headers["location"] == "/"


async def test_another_site_cannot_use_up_the_guesses_through_the_owners_browser(url):
    async with visitor(url) as client:
        for _ in range(6):
            assert await try_key(client, "wrong", headers={"sec-fetch-site": "cross-site"}) == 403
        del client.headers["origin"]
        assert await try_key(client, KEY) == 303


@pytest.mark.both_stores
async def test_five_wrong_keys_hold_up_every_instance_for_a_minute_but_no_one_who_is_signed_in(world, url):
    async with signed_in(url) as owner, visitor(url) as stranger:
        assert [await try_key(stranger, f"guess {n}") for n in range(6)] == [403] * 5 + [429]
        with another_instance(world, moderator_key=KEY) as other:
            async with visitor(other) as client:
                assert await try_key(client, KEY) == 429
        assert await opens(url, owner.cookies)
        assert "guess " not in str(world.dump())
        world.clock.advance(minutes=1)
        assert await try_key(stranger, KEY) == 303


@pytest.mark.both_stores
async def test_guesses_sent_at_once_get_no_more_tries(url):
    statuses = []

    async def guess(client, key):
        statuses.append(await try_key(client, key))

    async with visitor(url) as client, anyio.create_task_group() as tasks:
        for n in range(12):
            tasks.start_soon(guess, client, f"guess {n}")
    assert sorted(statuses) == [403] * 5 + [429] * 7


async def test_a_generated_key_signs_in_despite_a_strangers_guesses_until_the_next_start_replaces_it(world):
    old, key = world.engine.run(generate_key), world.engine.run(generate_key)
    with another_instance(world) as url:
        async with visitor(url) as client:
            assert [await try_key(client, old) for _ in range(6)] == [403] * 5 + [429]
            assert await try_key(client, key) == 303
    assert key not in str(world.dump())


async def test_a_configured_key_displaces_the_generated_one_and_is_not_taken_from_a_link(world, url):
    generated = world.engine.run(generate_key)
    async with visitor(url) as client:
        assert await try_key(client, generated) == 403
        await client.get("/signin", params={"key": KEY})
        assert not client.cookies


async def test_the_printed_link_signs_in_for_good_and_appears_in_no_log_line_or_result(sqlite):
    with running(sqlite) as server:
        link, key = re.search(r"(http\S+key=(\S+))", server.output).groups()
        async with visitor(server.url, follow_redirects=True) as client, connect(f"{server.url}/mcp") as assistant:
            assert (await client.get(link)).url == f"{server.url}/"
            result = await assistant.call("create_session", topic="Tabs?", agent_a="A", agent_b="B")
        assert key not in str(result)
        assert [line.split(":")[0] for line in server.output.splitlines() if key in line] == ["Pages", "Moderator key"]
    with running(sqlite | variables(http_token="agents")) as server:
        assert await opens(server.url, client.cookies)


async def test_a_configured_key_is_never_printed_and_a_forwarding_header_earns_no_more_guesses(sqlite):
    with running(sqlite | variables(moderator_key=KEY)) as server:
        async with visitor(server.url) as client:
            tries = [await try_key(client, "wrong", headers={"x-forwarded-for": f"192.0.2.{n}"}) for n in range(6)]
        assert tries == [403] * 5 + [429]
        assert KEY not in server.output
        assert "key=" not in server.output


def test_on_lambda_one_addresss_guesses_do_not_hold_up_another(dynamodb):
    def post(key, address):
        event = api_event("POST", "/signin", body=f"key={key}".encode())
        event["requestContext"]["http"]["sourceIp"] = address
        return function.invoke(event)

    with Instance(dynamodb | variables(http_token="agents", moderator_key="mine")) as function:
        assert [post("wrong", f"2001:db8::{n}")["statusCode"] for n in range(6)] == [403] * 5 + [429]
        assert "Secure" in post("mine", "192.0.2.7")["cookies"][0]


@pytest.mark.on_dynamodb
async def test_on_lambda_with_no_key_the_pages_say_how_to_set_one_and_open_for_nobody(world, storage):
    key = world.engine.run(generate_key)
    with another_instance(world) as url:
        async with signed_in(url, key) as client:
            headers = AS_BROWSER | {"cookie": f"brain_fight={client.cookies['brain_fight']}"}
    with Instance(storage | variables(http_token="agents")) as function:
        for method, target in (("GET", "/"), ("GET", f"/signin?key={key}"), ("POST", "/signin")):
            answer = function.invoke(api_event(method, target, headers, f"key={key}".encode()))
            assert answer["statusCode"] == 503
            assert "BRAIN_FIGHT_MODERATOR_KEY_SHA256" in answer["body"]
            assert not answer.get("cookies")


async def test_two_servers_on_one_host_each_keep_their_sign_in(world, url):
    with another_instance(world, moderator_key="another key") as other:
        async with signed_in(url) as client:
            await client.post(f"{other}/signin", data={"key": "another key"}, headers={"origin": other})
            assert [await opens(it, client.cookies) for it in (url, other)] == [True, True]
            await client.post(f"{other}/signout", headers={"origin": other})
            assert [await opens(it, client.cookies) for it in (url, other)] == [True, False]


async def test_signing_out_ends_both_sign_ins_of_a_browser_that_signed_in_twice(url):
    async with signed_in(url) as client:
        await try_key(client, KEY)
        await client.post("/signout")
        assert not await opens(url, client.cookies)
