"""The fetch is a stand-in throughout, so no address here is ever looked up or reached."""

import html
import json
from dataclasses import replace

import httpx2
import pytest

from core.access.client_documents import unreachable
from handler.web.app import build_app
from tests.handler.web.oauth.applicant import BASE, CALLBACK, TOKEN, Applicant, answer_in, error_of, granted
from tests.handler.web.signin.moderator import KEY

ID = "https://client.example/oauth/client.json"
DOCUMENT = {"client_id": ID, "client_name": "Example", "redirect_uris": [CALLBACK]}

# Pieced together from public bug reports, less what is not read, each with a redirect that its client sends.
CLAUDE_CODE = {
    "client_id": "https://claude.ai/oauth/claude-code-client-metadata",
    "redirect_uris": ["http://localhost/callback", "http://127.0.0.1/callback"],
}
CLAUDE = {
    "client_id": "https://claude.ai/oauth/mcp-oauth-client-metadata",
    "redirect_uris": ["https://claude.ai/api/mcp/auth_callback"],
}
CODEX = CLAUDE_CODE | {"client_id": "https://chatgpt.com/oauth/codex/client.json"}
CHATGPT = {
    "client_id": "https://chatgpt.com/oauth/client.json",
    "redirect_uris": ["https://chatgpt.com/connector_platform_oauth_redirect"],
    "token_endpoint_auth_method": "private_key_jwt",
    "token_endpoint_auth_methods_supported": ["none", "private_key_jwt"],
    "jwks_uri": "https://chatgpt.com/oauth/jwks.json",
}
VS_CODE = {
    "client_id": "https://vscode.dev/oauth/client-metadata.json",
    "grant_types": ["authorization_code", "refresh_token", "urn:ietf:params:oauth:grant-type:device_code"],
    "redirect_uris": ["http://127.0.0.1:33418/", "https://vscode.dev/redirect"],
}
REAL = [
    (CLAUDE, "https://claude.ai/api/mcp/auth_callback"),
    (CODEX, "http://127.0.0.1:45891/callback"),
    (CLAUDE_CODE, "http://localhost:55611/callback"),
    (CHATGPT, "https://chatgpt.com/connector_platform_oauth_redirect"),
    (VS_CODE, "http://127.0.0.1:60005/"),
    (VS_CODE, "https://vscode.dev/redirect"),
]


@pytest.fixture
def publish(world):
    """Gives a client whose address answers with this document, these bytes or this failure."""

    def publish(answer, client_id=ID):
        async def fetch(address):
            publish.fetched.append(address)
            if isinstance(answer, Exception):
                raise answer
            return answer if isinstance(answer, bytes) else json.dumps(answer).encode()

        services = replace(world.services(http_token=TOKEN, moderator_key=KEY), fetch_document=fetch)
        http = httpx2.AsyncClient(transport=httpx2.ASGITransport(build_app(services)), base_url=BASE)
        return Applicant(http, {"client_id": client_id})

    publish.fetched = []
    return publish


def cause_of(response):
    assert (response.status_code, response.headers.get("location")) == (400, None)
    return html.unescape(response.text)


@pytest.mark.both_stores
async def test_a_client_connects_by_its_address_alone_and_its_document_is_fetched_once(publish):
    client = publish(DOCUMENT | {"client_name": " Exa\u202emple\n", "redirect_uris": ["ftp://old.example", CALLBACK]})
    metadata = (await client.http.get("/.well-known/oauth-authorization-server")).json()
    assert metadata["client_id_metadata_document_supported"] is True
    assert await client.is_let_in(granted(await client.refresh(await client.connect())))
    assert publish.fetched == [ID]
    await client.http.post("/signin", data={"key": KEY})
    assert "<bdi>Example</bdi>" in (await client.http.get("/clients")).text


async def test_nothing_is_fetched_stored_or_redirected_to_before_the_key_is_given(world, publish):
    client = publish(DOCUMENT)
    assert "<bdi>client.example</bdi>" in (await client.http.get(client.link())).text
    assert "You said no" in cause_of(await client.consent(decision="deny"))
    assert "PKCE" in cause_of(await client.http.get(client.link(code_challenge=None)))
    assert error_of(await client.redeem("any")) == (401, "invalid_client")
    assert world.dump() == {}
    assert (await client.consent(key="wrong")).status_code == 403
    assert publish.fetched == []


async def test_an_app_on_this_device_is_told_of_a_denial(publish):
    denied = await publish(DOCUMENT).consent(decision="deny", redirect_uri="http://127.0.0.1:5/cb")
    assert answer_in(denied)["error"] == "access_denied"


@pytest.mark.parametrize("is_reachable", [True, False])
@pytest.mark.parametrize(("document", "redirect"), REAL)
async def test_real_clients_connect_even_if_their_publisher_turns_us_away(publish, document, redirect, is_reachable):
    client = publish(document if is_reachable else unreachable("HTTP 403"), document["client_id"])
    code = await client.code(redirect_uri=redirect)
    assert await client.is_let_in(granted(await client.redeem(code, redirect_uri=redirect)))


@pytest.mark.parametrize(
    ("client_id", "redirect"),
    [
        (ID, CALLBACK),
        (ID, "http://127.0.0.1/cb"),
        ("https://claude.ai.example/oauth/client.json", "http://127.0.0.1/cb"),
        (CLAUDE_CODE["client_id"], "https://claude.ai.example/cb"),
        (CLAUDE_CODE["client_id"], "other-app://claude.ai/cb"),
    ],
)
async def test_without_its_document_no_other_client_or_redirect_is_let_in(publish, client_id, redirect):
    assert "HTTP 403" in cause_of(await publish(unreachable("HTTP 403"), client_id).consent(redirect_uri=redirect))


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (b"<html>", "Invalid JSON"),
        (b"[" * 10_000, "Invalid JSON"),
        ([], "The body"),
        (DOCUMENT | {"client_id": f"{ID}/"}, "not the address that it was fetched from"),
        (DOCUMENT | {"redirect_uris": CALLBACK}, "redirect_uris"),
        (DOCUMENT | {"redirect_uris": [f"{CALLBACK}/other"]}, "not one that the client's document lists"),
        (DOCUMENT | {"token_endpoint_auth_method": "client_secret_post"}, "token_endpoint_auth_method none"),
        (DOCUMENT | {"token_endpoint_auth_method": "private_key_jwt"}, "token_endpoint_auth_method none"),
        (DOCUMENT | {"client_secret": "shh"}, "hold no secret"),
    ],
    ids=lambda it: it if isinstance(it, str) else "",
)
async def test_a_bad_document_is_refused_by_cause_and_stores_no_client(world, publish, document, cause):
    assert cause in cause_of(await publish(document).consent())
    assert "client.example" not in str(world.dump())


async def test_each_approval_reads_the_document_again(publish):
    await publish(b"\xef\xbb\xbf" + json.dumps(DOCUMENT).encode()).connect()
    changed = publish(DOCUMENT | {"redirect_uris": ["https://client.example/new"]})
    assert "invalid_redirect_uri" in cause_of(await changed.consent())
    assert await changed.code(redirect_uri="https://client.example/new")


@pytest.mark.parametrize(
    "client_id",
    [
        "http://client.example/c.json",
        "https://client.example",
        "https://client.example/",
        "https:///c.json",
        "https://2130706433/c.json",
        "https://[/c.json",
        "https://claude.ai@client.example/c.json",
        "https://client.example\\.claude.ai/c.json",
        "https://claude.ai/oauth/%2e%2e/c.json",
        "https://client.example/c.json#",
        "https://client.example/c\n.json",
        "https://clіent.example/c.json",
        f"https://client.example/{'c' * 1_000}",
    ],
    ids=lambda it: ascii(it[:45]),
)
async def test_an_id_that_is_no_proper_address_is_refused_unfetched(publish, client_id):
    assert "must use https, have a path" in cause_of(await publish(DOCUMENT, client_id).consent())
    assert publish.fetched == []
