import subprocess
import sys

import pytest

from tests.handler.web.oauth.applicant import TOKEN, error_of, instance
from tests.harness.dynamo import record_requests
from tests.harness.environment import ROOT


@pytest.mark.on_dynamodb
async def test_an_oauth_token_costs_one_read_and_any_other_token_none(http, client):
    tokens = await client.connect()
    requests = record_requests(http.services.engine.store)
    assert [(await client.ping(token)).status_code for token in (TOKEN, "wrong")] == [200, 401]
    assert requests == []
    assert await client.is_let_in(tokens)
    assert [(operation, it["ConsistentRead"]) for operation, it in requests] == [("GetItem", True)]


@pytest.mark.on_dynamodb
async def test_a_storage_failure_is_a_503_so_that_the_client_keeps_its_tokens(world, client):
    tokens, broken = await client.connect(), client.at(instance(world, table="no-such-table"))
    assert error_of(await broken.ping(tokens["access_token"])) == (503, "storage_unavailable")
    assert error_of(await broken.refresh(tokens)) == (503, "temporarily_unavailable")
    assert (await broken.http.get(broken.link())).status_code == 503
    assert (await broken.ping(TOKEN)).status_code == 200


async def test_an_oauth_token_is_not_taken_from_the_query(http, client):
    tokens = await client.connect()
    assert (await http.post("/mcp", params={"token": tokens["access_token"]})).status_code == 401


def test_a_cold_start_loads_none_of_the_authorization_server():
    script = "import sys, handler.web.app; print(*(it for it in sys.modules if 'web.oauth' in it or '.grants' in it))"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True)
    assert loaded.split() == []
