import asyncio
from itertools import chain

import pytest

from core.retention_sweep import sweep
from tests.handler.web.oauth.applicant import CALLBACK, Applicant, error_of, granted, instance, registered

PLACES = 100


async def flood(http, count=PLACES):
    return [(await Applicant(http).register()).status_code for _ in range(count)]


async def is_known(client):
    return (await client.http.get(client.link())).status_code == 200


@pytest.mark.parametrize(
    "uri",
    [
        "https://claude.ai/api/mcp/auth_callback",
        "https://client.example/callback?tenant=a%20b&empty=",
        "http://localhost:6274/oauth/callback",
        "http://127.0.0.1:33418",
        "http://[::1]/callback",
        "cursor://anysphere.cursor-mcp/oauth/callback",
        "vscode://vscode.github-authentication/did-authenticate",
        "com.example.app:/oauth2redirect",
    ],
)
async def test_web_loopback_and_native_redirects_all_get_tokens(http, uri):
    client = await registered(http, redirect_uris=[uri])
    assert (await http.get(client.link(redirect_uri=uri))).status_code == 200
    assert (await client.consent(redirect_uri=uri)).headers["location"].startswith(uri)
    granted(await client.redeem(await client.code(redirect_uri=uri), redirect_uri=uri))


@pytest.mark.parametrize(
    "uri",
    [
        "http://client.example/callback",
        "http://localhost.client.example/",
        "http://client.example\\@localhost/",
        "https://claude.ai@client.example/",
        "https://client.example/#",
        "javascript:alert(1)",
        " JavaScript://localhost/%0aalert(1)",
        "java\tscript:alert(1)",
        "data:text/html,hello",
        "file:///etc/passwd",
        "ms-msdt:/id",
        "https://client.example/\r\nSet-Cookie: a=b",
        "/callback",
        "",
        pytest.param("https://client.example/" + "é" * 200, id="too long once encoded"),
    ],
)
async def test_an_unsafe_redirect_is_refused_even_beside_a_safe_one(world, http, uri):
    assert error_of(await Applicant(http).register(redirect_uris=[CALLBACK, uri])) == (400, "invalid_redirect_uri")
    assert world.dump() == {}


@pytest.mark.parametrize(
    "fields",
    [
        {"grant_types": ["authorization_code"]},
        {"grant_types": ["authorization_code", "urn:ietf:params:oauth:grant-type:device_code"]},
        {"scope": "claudeai openid", "logo_uri": "not a url", "contacts": "me", "application_type": "desktop"},
        {"client_name": None, "token_endpoint_auth_method": None},
    ],
)
async def test_the_variants_that_clients_send_can_connect_and_refresh(http, fields):
    client = await registered(http, **fields)
    assert await client.is_let_in(granted(await client.refresh(await client.connect())))


@pytest.mark.parametrize(
    "fields",
    [
        {"redirect_uris": None},
        {"redirect_uris": []},
        {"redirect_uris": [CALLBACK] * 11},
        {"client_name": "n" * 201},
        {"grant_types": ["client_credentials"]},
        {"token_endpoint_auth_method": "private_key_jwt"},
    ],
)
async def test_a_refusal_names_the_field_at_fault(http, fields):
    response = await Applicant(http).register(**fields)
    assert error_of(response) == (400, "invalid_client_metadata")
    assert response.json()["error_description"].startswith(*fields)


@pytest.mark.both_stores
async def test_the_largest_registration_stores_little(world, http):
    longest = "https://client.example/".ljust(1_000, "a")
    await registered(http, client_name="😈" * 200, redirect_uris=[longest] * 10, software_statement="s" * 50_000)
    assert sum(len(body.encode()) for body in world.dump().values()) < 12_000
    assert error_of(await Applicant(http).register(software_statement="s" * 70_000)) == (413, "invalid_request")


async def test_a_name_loses_the_characters_that_could_disguise_it(http):
    assert (await Applicant(http).register(client_name="Cla\u200bude\u202e\n Code\0")).json()["client_name"] == (
        "Claude Code"
    )


@pytest.mark.both_stores
async def test_a_registration_that_never_finishes_expires_after_a_day_and_is_swept(world, client):
    world.clock.advance(minutes=23 * 60)
    assert await is_known(client)
    world.clock.advance(minutes=60)
    assert not await is_known(client)
    sweep(world.engine)
    assert world.dump() == {}


@pytest.mark.both_stores
async def test_the_cap_holds_when_instances_race(world, monkeypatch):
    monkeypatch.setattr("core.access.pending_clients.MAX_PENDING", 3)
    rivals = [instance(world) for _ in range(3)]
    for _ in range(2):
        statuses = await asyncio.gather(*(flood(rival, 2) for rival in rivals))
        assert sorted(chain(*statuses)) == [201] * 3 + [429] * 3
        assert len(world.dump()) == 3 + 1
        world.clock.advance(minutes=2)


async def test_a_flood_is_refused_at_the_cap_and_evicts_no_connected_client(world, http, client):
    tokens = await client.connect()
    before = len(world.dump())
    assert await flood(http, PLACES + 5) == [201] * PLACES + [429] * 5
    world.clock.advance(minutes=2)
    assert await flood(http, 5) == [201] * 5
    assert len(world.dump()) == before + PLACES + 1
    assert await client.is_let_in(granted(await client.refresh(tokens)))


async def test_a_flood_from_elsewhere_neither_delays_nor_evicts_the_owner(world, http):
    stranger = instance(world, address="203.0.113.9")
    early = await registered(http)
    await flood(stranger)
    late = await registered(http)
    world.clock.advance(minutes=10)
    await flood(stranger, PLACES + 1)
    assert await early.is_let_in(await early.connect())
    assert await late.is_let_in(await late.connect())


async def test_after_a_flood_from_the_owners_own_address_the_wait_is_at_most_two_minutes(world, http, client):
    await flood(http)
    wait = int((await Applicant(http).register()).headers["retry-after"])
    assert 0 < wait <= 120
    world.clock.advance(seconds=wait)
    assert await is_known(await registered(http))
    assert not await is_known(client)
