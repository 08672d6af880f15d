import json
import subprocess

import pytest

from core.access.secret_making import sha256
from tests.harness.environment import variables
from tests.harness.gateway import APP, RETENTION, Instance, api_event
from tests.harness.rpc import request, tool_call, tool_result

pytestmark = pytest.mark.on_dynamodb

HEADERS = {"authorization": "Bearer secret", "content-type": "application/json"}


@pytest.fixture
def instance(storage):
    with Instance(storage | variables(http_token_sha256=sha256("secret"))) as instance:
        yield instance


def post(instance, body, milliseconds=29_000, **headers):
    return instance.invoke(api_event("POST", "/mcp", HEADERS | headers, json.dumps(body).encode()), milliseconds)


def test_one_instance_serves_many_calls(instance):
    for number in range(1, 16):
        post(instance, tool_call("start_debate", context="Quit?"))
        ended = tool_result(json.loads(post(instance, tool_call("end_inner_conflict"))["body"]))
        assert ended["relationship"]["totalConflicts"] == number


async def test_a_wait_ends_before_the_function_does_and_is_never_a_stream(instance, assistant):
    call = tool_call("wait_for_reply", session_id=await assistant.open_room(), agent_name="Codex", timeout_seconds=300)
    call["params"]["_meta"] = {"progressToken": 1}
    answer = post(instance, call, milliseconds=2_800, accept="application/json, text/event-stream")
    assert tool_result(json.loads(answer["body"]))["timed_out"]


def test_a_subscription_is_refused_instead_of_hanging(instance):
    meta = {"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}}
    headers = {"mcp-protocol-version": "2026-07-28", "mcp-method": "subscriptions/listen"}
    answer = post(instance, request("subscriptions/listen", notifications={}, _meta=meta), **headers)
    assert json.loads(answer["body"])["error"]["code"] == -32601


def test_with_no_token_there_is_no_service(storage):
    with Instance(storage) as instance:
        assert post(instance, request("tools/list"), host="localhost")["statusCode"] == 503
        assert json.loads(instance.invoke(api_event("GET", "/health"))["body"])["auth"] is False


@pytest.mark.parametrize("handler", [APP, RETENTION])
def test_a_missing_table_stops_the_start(storage, handler):
    with Instance({}, handler, errors=subprocess.PIPE) as instance:
        assert "BRAIN_FIGHT_TABLE must be set" in instance.process.communicate()[1]
    assert instance.process.returncode == 1


async def test_the_scheduled_function_stops_before_its_deadline_and_reports_counts(world, assistant):
    await assistant.start()
    with Instance(world.storage | variables(open_stale_days=0), RETENTION) as instance:
        reports = [instance.invoke({"source": "aws.events"}, milliseconds) for milliseconds in (0, 300_000)]
    assert [(report["finished"], report["removed"]["stale_debates"]) for report in reports] == [(False, 0), (True, 1)]
