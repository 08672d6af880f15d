import re

import pytest

from tests.handler.web.oauth.applicant import BASE, error_of, instance, registered
from tests.handler.web.signin.moderator import KEY


async def sign_in(http):
    assert (await http.post("/signin", data={"key": KEY})).status_code == 303
    return http


async def listed(http):
    """Each client's name, with the address that revokes it."""
    return dict(re.findall(r'<bdi>(.*?)</bdi>.*?action="(.*?)"', (await http.get("/clients")).text, re.DOTALL))


@pytest.mark.both_stores
async def test_revoking_a_client_shuts_it_out_at_once_and_it_can_ask_again(world, http, client):
    other = await registered(http, client_name="ChatGPT")
    tokens, others, person = await client.connect(), await other.connect(), await sign_in(instance(world))
    response = await person.post((await listed(person))["Claude"], headers={"origin": BASE})
    assert (response.status_code, response.headers["location"]) == (303, "/clients")
    assert not await client.is_let_in(tokens)
    assert error_of(await client.refresh(tokens)) == (400, "invalid_grant")
    assert await other.is_let_in(others)
    assert list(await listed(person)) == ["ChatGPT"]
    assert await client.is_let_in(await client.connect())


async def test_only_standing_approvals_are_listed_newest_first(world, http, client):
    await client.connect()
    world.clock.advance(minutes=1)
    await registered(http, client_name="Never approved")
    await (await registered(http, client_name="<i>Slow")).code()
    assert list(await listed(await sign_in(http))) == ["&lt;i&gt;Slow", "Claude"]
    world.clock.advance(minutes=5)
    assert list(await listed(http)) == ["Claude"]
    assert await listed(await sign_in(instance(world, http_token="changed"))) == {}


async def test_neither_a_client_nor_another_site_can_see_or_revoke(world, http, client):
    tokens, person = await client.connect(), await sign_in(instance(world))
    address = (await listed(person))["Claude"]
    headers = {"authorization": f"Bearer {tokens['access_token']}", "origin": BASE}
    assert error_of(await http.get("/clients", headers=headers)) == (401, "signed_out")
    assert error_of(await http.post(address, headers=headers)) == (401, "signed_out")
    assert error_of(await person.post(address, headers={"origin": "https://client.example"})) == (403, "cross_site")
    assert await client.is_let_in(tokens)


@pytest.mark.on_dynamodb
@pytest.mark.parametrize("grant_id", ["0" * 32, "é" * 2_000], ids=["unknown", "malformed"])
async def test_revoking_what_is_not_there_is_harmless(http, grant_id):
    await sign_in(http)
    assert (await http.post(f"/clients/{grant_id}/revoke", headers={"origin": BASE})).status_code == 303


async def test_without_a_connector_token_the_page_says_how_to_turn_oauth_on(world):
    person = await sign_in(instance(world, "http://127.0.0.1:8000", http_token=""))
    assert "Start it with --token" in (await person.get("/clients")).text


async def test_a_client_approved_many_times_has_one_row_and_one_revocation_ends_them_all(http, client, monkeypatch):
    monkeypatch.setattr("core.access.grants._BATCH", 2)
    held = [await client.connect() for _ in range(5)]
    await client.code()
    page = (await (await sign_in(http)).get("/clients")).text
    assert page.count("/revoke") == 1
    assert "Latest token issued" in page
    await http.post((await listed(http))["Claude"], headers={"origin": BASE})
    assert [await client.is_let_in(tokens) for tokens in held] == [False] * 5
    assert await listed(http) == {}


async def test_a_client_approved_at_an_old_address_is_marked_until_it_is_approved_at_the_new(world, client):
    await client.connect()
    moved = await sign_in(instance(world, "https://moved.example"))
    page = (await moved.get("/clients")).text
    assert "Not valid at this address" in page
    assert f"{BASE}/mcp" in page
    await client.at(moved).connect()
    assert "Not valid at this address" not in (await moved.get("/clients")).text
