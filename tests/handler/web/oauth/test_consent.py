import pytest

from core.access.sign_ins import generate_key
from tests.handler.web.oauth.applicant import (
    BASE,
    CALLBACK,
    TOKEN,
    answer_in,
    error_of,
    granted,
    instance,
    registered,
)
from tests.handler.web.signin.moderator import KEY

LOOPBACK = "http://127.0.0.1:5000/callback"


async def test_the_page_names_the_client_and_its_host_and_stores_nothing(world, http):
    client = await registered(http, client_name="<b>Claude</b>")
    before = world.dump()
    page = await http.get(client.link())
    assert "&lt;b&gt;Claude&lt;/b&gt;" in page.text
    assert "<h2>client.example</h2>" in page.text
    assert "frame-ancestors 'none'" in page.headers["content-security-policy"]
    assert world.dump() == before


@pytest.mark.parametrize(
    ("uri", "shown"), [("https://clаude.ai/cb", "xn--clude-5ve.ai"), ("myapp://claude.ai/cb", "myapp://claude.ai")]
)
async def test_a_redirect_cannot_pass_for_another_host(http, uri, shown):
    client = await registered(http, redirect_uris=[uri])
    assert f"<h2>{shown}</h2>" in (await http.get(client.link(redirect_uri=uri))).text


@pytest.mark.parametrize(("language", "word"), [("en", "Allow"), ("zh-CN", "允许"), ("vi", "Cho phép")])
async def test_the_page_is_in_the_readers_language(http, client, language, word):
    assert f">{word}</button>" in (await http.get(client.link(), headers={"accept-language": language})).text


async def test_approval_returns_the_code_with_the_state_untouched_and_the_issuer(client):
    state = 'a&b=c\r\n"<é>+ %41'
    answer = answer_in(await client.consent(state=state))
    assert answer == {"code": answer["code"], "state": state, "iss": BASE}
    assert "state" not in answer_in(await client.consent(state=None))


async def test_denial_needs_no_key_and_gives_no_code(world, client):
    before = world.dump()
    answer = answer_in(await client.consent(key="", decision="deny"))
    assert (answer["error"], answer["state"], "code" in answer) == ("access_denied", "xyz", False)
    assert world.dump() == before


@pytest.mark.parametrize("key", ["", "wrong", TOKEN])
async def test_only_the_moderator_key_approves(client, key):
    response = await client.consent(key=key)
    assert (response.status_code, "That is not the moderator key." in response.text) == (403, True)


async def test_with_no_key_set_the_one_printed_at_start_approves(world):
    client = await registered(instance(world, moderator_key=""))
    key = world.engine.run(generate_key)
    assert "printed when it last started" in (await client.consent(key="wrong")).text
    granted(await client.redeem(await client.code(key=key)))


@pytest.mark.both_stores
async def test_repeated_wrong_keys_are_refused_across_instances_until_a_minute_has_passed(world, client):
    statuses = [(await client.at(instance(world)).consent(key=f"guess {n}")).status_code for n in range(7)]
    assert statuses == [403] * 5 + [429] * 2
    assert (await client.consent()).status_code == 429
    world.clock.advance(minutes=1)
    assert await client.code()


async def test_another_site_cannot_submit_the_form(http, client):
    response = await http.post(client.link(), data={"key": KEY}, headers={"origin": "https://client.example"})
    assert error_of(response) == (403, "cross_site")


@pytest.mark.parametrize(
    "fields",
    [
        {"client_id": "0" * 32},
        {"client_id": None},
        {"redirect_uri": "https://elsewhere.example/callback"},
        {"redirect_uri": f"{CALLBACK}/more"},
        {"redirect_uri": f"{CALLBACK}?more"},
        {"redirect_uri": "https://client.example:8443/callback"},
        {"redirect_uri": "http://127.0.0.1:5000/other"},
        {"redirect_uri": "http://user@127.0.0.1:5000/callback"},
        {"redirect_uri": "nonsense"},
        {"redirect_uri": None},
        {"state": "s" * 4_001},
    ],
)
async def test_an_unknown_client_or_a_changed_redirect_is_never_redirected_to(http, fields):
    client = await registered(http, redirect_uris=[CALLBACK, LOOPBACK])
    for response in (await http.get(client.link(**fields)), await client.consent(**fields)):
        assert (response.status_code, "location" in response.headers) == (400, False)
        assert "The client was not connected" in response.text


async def test_a_loopback_redirect_may_change_its_port(http):
    client, moved = await registered(http, redirect_uris=[LOOPBACK]), "http://127.0.0.1:61234/callback"
    response = await client.consent(redirect_uri=moved)
    assert response.headers["location"].startswith(f"{moved}?code=")
    assert error_of(await client.redeem(answer_in(response)["code"], redirect_uri=LOOPBACK)) == (400, "invalid_grant")
    granted(await client.redeem(answer_in(response)["code"], redirect_uri=moved))


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"code_challenge": None}, "invalid_request"),
        ({"code_challenge": "short"}, "invalid_request"),
        ({"code_challenge_method": "plain"}, "invalid_request"),
        ({"code_challenge_method": None}, "invalid_request"),
        ({"response_type": "token"}, "unsupported_response_type"),
        ({"resource": "https://elsewhere.example/mcp"}, "invalid_target"),
        ({"resource": "nonsense"}, "invalid_target"),
    ],
)
async def test_a_bad_request_is_reported_to_the_client_even_with_the_right_key(http, fields, error):
    client = await registered(http, redirect_uris=[LOOPBACK])
    answer = answer_in(await client.consent(redirect_uri=LOOPBACK, **fields))
    assert (answer["error"], answer["state"], "code" in answer) == (error, "xyz", False)


async def test_a_bad_request_is_no_open_redirect_to_a_client_that_was_never_approved(http, client):
    page = await http.get(client.link(code_challenge=None))
    assert (page.status_code, f'href="{CALLBACK}?error=invalid_request' in page.text) == (400, True)
    await client.connect()
    assert answer_in(await http.get(client.link(code_challenge=None)))["error"] == "invalid_request"


@pytest.mark.parametrize(
    "fields",
    [
        {"resource": None},
        {"resource": ""},
        {"resource": f"{BASE}/mcp/"},
        {"resource": f"{BASE}/"},
        {"resource": "HTTPS://Debates.example:443/mcp?token="},
        {"scope": "claudeai offline_access", "prompt": "consent"},
        {"redirect_uri": None},
    ],
)
async def test_the_variants_that_clients_send_get_a_working_token(client, fields):
    tokens = granted(await client.redeem(await client.code(**fields), **fields))
    assert await client.is_let_in(granted(await client.refresh(tokens, **fields)))
