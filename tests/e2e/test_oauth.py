"""The official clients, from a bare URL to a debate, with each request going to the other Lambda instance."""

import json
import subprocess
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import httpx2
import pytest
from mcp.client.auth import OAuthClientProvider
from mcp.client.oauth import BrowserAuth
from mcp.shared.auth import AuthorizationCodeResult, OAuthClientMetadata

from core.access.grants import Grant
from core.clock import HOUR
from tests.handler.web.oauth.applicant import TOKEN, approve
from tests.handler.web.signin.moderator import KEY
from tests.harness.assistant import connect
from tests.harness.dynamo import fresh_table
from tests.harness.environment import variables
from tests.harness.gateway import gateway
from tests.harness.http import running
from tests.harness.programs import node_project
from tests.harness.world import World

TYPESCRIPT = Path(__file__).with_name("typescript")
SECRETS = variables(http_token=TOKEN, moderator_key=KEY)


@pytest.fixture(scope="module")
def deployment(moto):
    with fresh_table() as table, gateway(variables(table=table) | SECRETS) as api:
        world = World(variables(table=table))
        yield f"{api.url}/mcp", world
        world.close()


def newest_grant(work):
    return max((work.adopt(Grant, it) for it in work.records("oauth", "grant#")), key=lambda grant: grant.approved_at)


def let_an_hour_pass(work):
    """The instances keep real time, so it is the stored tokens that are made older."""
    grant = newest_grant(work)
    work.put(grant.but(pairs=tuple(pair.but(issued_at=pair.issued_at - HOUR) for pair in grant.pairs)))


def assert_was_refreshed(world, name):
    grant = world.engine.run(newest_grant)
    assert (grant.client_name, len(grant.pairs)) == (name, 2)


async def debate_across_a_refresh(url, world, auth):
    async with connect(url, auth=auth) as assistant:
        await assistant.standing()
        world.engine.run(let_an_hour_pass)
        assert (await assistant.play(winner="devil"))[-1]["winner"] == "devil"
    assert_was_refreshed(world, "Python")


def browser_auth():
    async def open_url(link):
        callback = await approve(link)
        async with httpx2.AsyncClient() as browser:
            await browser.get(callback)

    return BrowserAuth("Python", open_url=open_url)


class Keychain:
    """What the Python SDK's older provider needs of an application."""

    tokens = client = callback = None

    async def get_tokens(self):
        return self.tokens

    async def set_tokens(self, tokens):
        self.tokens = tokens

    async def get_client_info(self):
        return self.client

    async def set_client_info(self, client):
        self.client = client

    async def visit(self, link):
        self.callback = await approve(link)

    async def answer(self):
        return AuthorizationCodeResult(**dict(parse_qsl(urlsplit(self.callback).query)))


async def test_the_python_client_connects_refreshes_and_debates(deployment):
    await debate_across_a_refresh(*deployment, browser_auth())


@pytest.mark.parametrize("method", ["client_secret_post", "client_secret_basic"])
async def test_the_python_clients_older_provider_does_too_with_a_secret(deployment, method):
    (url, world), keychain = deployment, Keychain()
    metadata = OAuthClientMetadata(
        client_name="Python", redirect_uris=["http://localhost:1/callback"], token_endpoint_auth_method=method
    )
    auth = OAuthClientProvider(url, metadata, keychain, keychain.visit, keychain.answer)
    await debate_across_a_refresh(url, world, auth)


async def test_the_python_client_connects_to_a_local_server_whose_log_keeps_no_secret(sqlite, world):
    with running(sqlite | SECRETS) as server:
        await debate_across_a_refresh(f"{server.url}/mcp/", world, browser_auth())
        assert not [secret for secret in ("bfc_", "bfa_", "bfr_", "code_challenge", KEY) if secret in server.output]


@pytest.mark.programs
@pytest.mark.parametrize(("package", "method"), [("client", "none"), ("sdk", "client_secret_basic")])
async def test_the_typescript_clients_connect_refresh_and_debate(deployment, package, method):
    url, world = deployment
    command = [node_project(TYPESCRIPT), TYPESCRIPT / "debate.mjs", package, url, method]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as node:  # noqa: ASYNC220
        print(await approve(node.stdout.readline().strip()), file=node.stdin, flush=True)
        assert node.stdout.readline() == "started\n"
        world.engine.run(let_an_hour_pass)
        print(file=node.stdin, flush=True)
        ended = json.loads(node.stdout.readline())
    assert (node.returncode, ended["winner"], ended["turnsPerformed"]) == (0, "devil", 4)
    assert_was_refreshed(world, "TypeScript")
