import asyncio

import pytest

from core.retention_sweep import sweep
from tests.handler.web.oauth.applicant import TOKEN, VERIFIER, error_of, granted, instance, registered
from tests.handler.web.signin.moderator import KEY

INVALID_GRANT = (400, "invalid_grant")
INVALID_CLIENT = (401, "invalid_client")


def forged(credential):
    return credential[:-8] + "0" * 8


@pytest.mark.both_stores
async def test_a_code_gives_an_hours_token_that_works_on_another_instance(world, client):
    response = await client.redeem(await client.code())
    tokens = granted(response)
    assert (tokens["token_type"], tokens["expires_in"]) == ("Bearer", 3600)
    assert response.headers["cache-control"] == "no-store"
    assert await client.at(instance(world)).is_let_in(tokens)


async def test_a_reused_code_is_refused_and_a_late_reuse_ends_its_tokens(world, client):
    code = await client.code()
    tokens = granted(await client.redeem(code))
    assert error_of(await client.redeem(code)) == INVALID_GRANT
    assert await client.is_let_in(tokens)
    world.clock.advance(seconds=30)
    assert error_of(await client.redeem(code, code_verifier="w" * 43)) == INVALID_GRANT
    assert await client.is_let_in(tokens)
    assert error_of(await client.redeem(code)) == INVALID_GRANT
    assert not await client.is_let_in(tokens)


@pytest.mark.both_stores
async def test_of_instances_racing_for_one_code_exactly_one_wins(world, client):
    rivals = [client.at(instance(world)) for _ in range(6)]
    for _ in range(3):
        code = await client.code()
        responses = await asyncio.gather(*(rival.redeem(code) for rival in rivals))
        winner, *losers = sorted(responses, key=lambda response: response.status_code)
        assert [error_of(loser) for loser in losers] == [INVALID_GRANT] * 5
        assert await client.is_let_in(granted(winner))


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"code_verifier": VERIFIER[::-1]}, INVALID_GRANT),
        ({"code_verifier": "验证"}, INVALID_GRANT),
        ({"code_verifier": None}, (400, "invalid_request")),
        ({"redirect_uri": "https://client.example/other"}, INVALID_GRANT),
        ({"resource": "https://elsewhere.example/mcp"}, (400, "invalid_target")),
        ({"client_id": None}, INVALID_CLIENT),
        ({"grant_type": "client_credentials"}, (400, "unsupported_grant_type")),
        ({"grant_type": None}, (400, "invalid_request")),
    ],
)
async def test_a_wrong_verifier_redirect_or_resource_is_refused_without_spoiling_the_code(client, fields, error):
    code = await client.code()
    assert error_of(await client.redeem(code, **fields)) == error
    granted(await client.redeem(code))


async def test_a_code_lasts_five_minutes(world, client):
    first, second = await client.code(), await client.code()
    world.clock.advance(minutes=4)
    granted(await client.redeem(first))
    world.clock.advance(minutes=1)
    assert error_of(await client.redeem(second)) == INVALID_GRANT


async def test_one_client_cannot_use_or_revoke_what_another_was_given(http, client):
    other, tokens = await registered(http), await client.connect()
    assert error_of(await other.redeem(await client.code())) == INVALID_GRANT
    assert error_of(await other.refresh(tokens)) == INVALID_GRANT
    assert (await other.revoke(tokens["access_token"])).status_code == 200
    assert await client.is_let_in(tokens)


async def test_knowing_a_grants_id_neither_opens_nor_ends_it(client):
    code = await client.code()
    assert error_of(await client.redeem(forged(code))) == INVALID_GRANT
    tokens = granted(await client.redeem(code))
    forgeries = {name: forged(tokens[name]) for name in ("access_token", "refresh_token")}
    assert not await client.is_let_in(forgeries)
    assert error_of(await client.refresh(forgeries)) == INVALID_GRANT
    assert (await client.revoke(forgeries["access_token"])).status_code == 200
    assert await client.is_let_in(tokens)


async def test_no_credential_serves_as_another_kind(client):
    code = await client.code()
    assert not await client.is_let_in({"access_token": code})
    tokens = granted(await client.redeem(code))
    for disguise in (tokens["refresh_token"], tokens["refresh_token"].replace("bfr", "bfa")):
        assert not await client.is_let_in({"access_token": disguise})
    assert error_of(await client.refresh({"refresh_token": tokens["access_token"]})) == INVALID_GRANT


@pytest.mark.parametrize("method", ["client_secret_post", "client_secret_basic"])
async def test_a_confidential_client_needs_its_secret_in_the_body_or_the_header(http, method):
    client = await registered(http, token_endpoint_auth_method=method)
    (client_id, secret), code = client.identity.values(), await client.code()
    for fields in ({"client_secret": None}, {"client_secret": "wrong"}, {"auth": (client_id, "wrong")}):
        assert error_of(await client.redeem(code, **fields)) == INVALID_CLIENT
    tokens = granted(await client.redeem(code))
    assert error_of(await client.refresh(tokens, client_secret=None)) == INVALID_CLIENT
    assert error_of(await client.revoke(tokens["access_token"], client_secret=None)) == INVALID_CLIENT
    granted(await client.refresh(tokens, client_id=None, client_secret=None, auth=(client_id, secret)))


@pytest.mark.both_stores
async def test_no_secret_is_stored(world, http):
    client = await registered(http, token_endpoint_auth_method="client_secret_post")
    code = await client.code()
    first = granted(await client.redeem(code))
    second = granted(await client.refresh(first))
    issued = [tokens[name] for tokens in (first, second) for name in ("access_token", "refresh_token")]
    stored = repr(world.dump())
    for secret in (code, client.identity["client_secret"], *issued, KEY, TOKEN, "192.0.2.1"):
        assert secret[-32:] not in stored


@pytest.mark.both_stores
async def test_an_expired_access_token_is_refused_and_a_refresh_replaces_it(world, client):
    old = await client.connect()
    world.clock.advance(minutes=59)
    new = granted(await client.refresh(old))
    assert new["refresh_token"] != old["refresh_token"]
    assert await client.is_let_in(old)
    world.clock.advance(minutes=1)
    assert 'error="invalid_token"' in (await client.ping(old["access_token"])).headers["www-authenticate"]
    assert await client.is_let_in(new)


@pytest.mark.both_stores
async def test_parallel_refreshes_all_get_the_same_lasting_tokens(world, client):
    old, rivals = await client.connect(), [client.at(instance(world)) for _ in range(4)]
    answers = [granted(it) for it in await asyncio.gather(*(rival.refresh(old) for rival in rivals * 3))]
    assert len({(tokens["access_token"], tokens["refresh_token"]) for tokens in answers}) == 1
    world.clock.advance(days=1)
    assert await client.is_let_in(granted(await client.refresh(answers[0])))


async def test_a_straggler_within_the_grace_gets_the_newest_tokens(world, client):
    first = await client.connect()
    third = granted(await client.refresh(granted(await client.refresh(first))))
    world.clock.advance(seconds=10)
    late = granted(await client.refresh(first))
    assert late == third | {"expires_in": late["expires_in"]}
    assert 3570 < late["expires_in"] <= 3590


@pytest.mark.parametrize("seconds", [32, 3_590, 7 * 86_400])
async def test_a_second_window_gets_the_same_tokens_until_the_new_refresh_token_is_used(world, client, seconds):
    old = await client.connect()
    new = granted(await client.refresh(old))
    world.clock.advance(seconds=seconds)
    again = granted(await client.refresh(old))
    assert again == new | {"expires_in": again["expires_in"]}
    assert again["expires_in"] > 3_000
    assert await client.is_let_in(again)
    assert await client.is_let_in(granted(await client.refresh(again)))


@pytest.mark.both_stores
async def test_an_older_refresh_token_is_refused_after_its_grace_and_ends_the_connection(world, client):
    oldest = await client.connect()
    new = granted(await client.refresh(granted(await client.refresh(oldest))))
    world.clock.advance(seconds=30)
    assert error_of(await client.refresh(oldest)) == INVALID_GRANT
    assert not await client.is_let_in(new)
    assert error_of(await client.refresh(new)) == INVALID_GRANT


async def test_a_connection_in_use_lasts_for_years_without_growing(world, client):
    tokens, sizes = await client.connect(), []
    for _ in range(15):
        world.clock.advance(days=89)
        sweep(world.engine)
        tokens = granted(await client.refresh(tokens))
        sizes.append(len(repr(world.dump())))
    assert sizes[-1] == sizes[10]


@pytest.mark.both_stores
async def test_an_idle_connection_ends_after_90_days_and_its_client_is_forgotten_after_a_year(world, client):
    tokens = await client.connect()
    world.clock.advance(days=90)
    assert error_of(await client.refresh(tokens)) == INVALID_GRANT
    tokens = await client.connect()
    world.clock.advance(days=365)
    assert error_of(await client.refresh(tokens)) == INVALID_CLIENT
    sweep(world.engine)
    assert world.dump() == {}


@pytest.mark.parametrize("kind", ["access_token", "refresh_token"])
async def test_revoking_either_token_ends_both_and_spares_other_connections(client, kind):
    tokens, other = await client.connect(), await client.connect()
    for _ in range(2):
        assert (await client.revoke(tokens[kind], token_type_hint="anything")).status_code == 200
    assert not await client.is_let_in(tokens)
    assert error_of(await client.refresh(tokens)) == INVALID_GRANT
    assert await client.is_let_in(other)


async def test_a_token_for_another_resource_is_refused_although_the_store_is_shared(world, client):
    tokens, elsewhere = await client.connect(), client.at(instance(world, "https://elsewhere.example"))
    assert not await elsewhere.is_let_in(tokens)
    assert error_of(await elsewhere.refresh(tokens)) == INVALID_GRANT
    assert error_of(await elsewhere.redeem(await client.code())) == INVALID_GRANT
    assert await client.is_let_in(tokens)


@pytest.mark.parametrize("secret", ["http_token", "moderator_key"])
async def test_changing_either_secret_ends_every_connection_until_it_is_approved_again(world, client, secret):
    tokens, after = await client.connect(), client.at(instance(world, **{secret: "changed"}))
    assert not await after.is_let_in(tokens)
    assert error_of(await after.refresh(tokens)) == INVALID_GRANT
    code = await after.code(key="changed" if secret == "moderator_key" else KEY)
    assert await after.is_let_in(granted(await after.redeem(code)))
