import pytest

from tests.handler.web.oauth.applicant import BASE, Applicant, error_of, instance

RESOURCE = "/.well-known/oauth-protected-resource"
SERVER = "/.well-known/oauth-authorization-server"


@pytest.mark.parametrize("ending", ["", "/mcp", "/mcp/"])
async def test_the_resource_is_the_full_connector_url_on_every_path(http, ending):
    metadata = (await http.get(RESOURCE + ending)).json()
    assert (metadata["resource"], metadata["authorization_servers"]) == (f"{BASE}/mcp", [BASE])


async def test_a_401_points_to_the_metadata(http):
    response = await http.post("/mcp")
    assert response.status_code == 401
    assert response.headers["www-authenticate"] == f'Bearer resource_metadata="{BASE}{RESOURCE}/mcp"'


async def test_the_endpoints_are_at_the_root_and_only_s256_is_offered(http):
    metadata = (await http.get(SERVER)).json()
    endpoints = [metadata[f"{name}_endpoint"] for name in ("authorization", "token", "registration", "revocation")]
    assert metadata["issuer"] == BASE
    assert endpoints == [f"{BASE}/{path}" for path in ("authorize", "token", "register", "revoke")]
    assert metadata["code_challenge_methods_supported"] == ["S256"]
    assert metadata["token_endpoint_auth_methods_supported"] == ["none", "client_secret_post", "client_secret_basic"]


async def test_the_public_url_wins_over_the_host(world):
    http = instance(world, public_url="https://Public.example:443/mcp")
    assert (await http.get(RESOURCE)).json()["resource"] == "https://public.example/mcp"


async def test_a_host_that_is_no_address_is_refused(http):
    assert error_of(await http.get(SERVER, headers={"host": "debates.example:99999"})) == (400, "invalid_request")


@pytest.mark.parametrize(
    ("method", "path"), [("GET", RESOURCE), ("GET", SERVER), ("POST", "/register"), ("POST", "/token")]
)
async def test_a_client_in_a_browser_may_call_from_any_origin(http, method, path):
    origin = {"origin": "https://inspector.example"}
    asking = {"access-control-request-method": method, "access-control-request-headers": "mcp-protocol-version"}
    preflight = await http.options(path, headers=origin | asking)
    response = await http.request(method, path, headers=origin)
    assert preflight.status_code == 200
    assert preflight.headers["access-control-allow-origin"] == response.headers["access-control-allow-origin"] == "*"
    assert (await http.options(path)).status_code == 204


async def test_without_a_connector_token_oauth_is_off(world):
    http = instance(world, "http://127.0.0.1:8000", http_token="")
    for response in (await http.get(RESOURCE), await http.get(SERVER), await Applicant(http).register()):
        assert error_of(response) == (404, "oauth_off")
    assert "there is nothing to approve" in (await http.get("/authorize")).text
    assert world.dump() == {}


async def test_offline_access_is_listed_by_the_server_and_not_by_the_resource(http, client):
    assert (await http.get(SERVER)).json()["scopes_supported"] == ["offline_access"]
    assert "offline_access" not in (await http.get(RESOURCE)).text
    assert "refresh_token" in (await client.redeem(await client.code(scope="offline_access"))).json()
