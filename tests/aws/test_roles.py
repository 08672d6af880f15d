"""Each role allows what its function is seen to ask of DynamoDB, and nothing more."""

import inspect
import re

import pytest

from core.retention_sweep import sweep
from handler.protocol.server import build_server
from infra.dynamodb import DynamoStore
from tests.aws.tooling import FUNCTIONS, properties
from tests.harness.assistant import connect
from tests.harness.dynamo import record_requests

pytestmark = pytest.mark.on_dynamodb

IN_A_TRANSACTION = {"Put": "PutItem", "Delete": "DeleteItem", "ConditionCheck": "ConditionCheckItem"}


def needed(requests):
    permissions = set()
    for operation, parameters in requests:
        items = parameters.get("TransactItems", [])
        resource = "Table.Arn" + (f"/index/{parameters['IndexName']}" if "IndexName" in parameters else "")
        for action in [IN_A_TRANSACTION[kind] for item in items for kind in item] or [operation]:
            permissions.add((f"dynamodb:{action}", resource))
    return permissions


def allowed(function):
    role = properties(properties(function)["Role"]["Fn::GetAtt"][0])
    assert "ManagedPolicyArns" not in role
    statements = [each for policy in role["Policies"] for each in policy["PolicyDocument"]["Statement"]]
    return {(action, name_of(each["Resource"])) for each in statements for action in each["Action"]}


def name_of(resource):
    return ".".join(resource["Fn::GetAtt"]) if "Fn::GetAtt" in resource else re.sub("[${}]", "", resource["Fn::Sub"])


def logging_of(function):
    group = properties(function)["LoggingConfig"]["LogGroup"]["Ref"]
    return {("logs:CreateLogStream", f"{group}.Arn"), ("logs:PutLogEvents", f"{group}.Arn")}


async def use_everything(assistant):
    kept, *_ = await assistant.play()
    await assistant.report(kept)
    forgotten, *_ = await assistant.play("Should I sell the van?")
    await assistant.debates()
    await assistant.call("forget_debate", conflictId=forgotten["conflictId"], confirm=True)
    await assistant.start("Should I text my ex?", domain="relationships")
    room = await assistant.open_room()
    await assistant.say(room, "Claude", "Tabs.")
    await assistant.wait(room, "Codex")


async def test_the_app_may_do_exactly_what_it_does(world):
    services = world.services()
    requests = record_requests(services.engine.store)
    async with connect(build_server(services)) as assistant:
        await use_everything(assistant)
    assert allowed("AppFunction") == needed(requests) | logging_of("AppFunction")


async def test_retention_may_do_exactly_what_it_does(world, assistant):
    await use_everything(assistant)
    world.clock.advance(days=30)
    engine = world.services(history_keep=0).engine
    requests = record_requests(engine.store)
    sweep(engine)
    assert allowed("RetentionFunction") == needed(requests) | logging_of("RetentionFunction")


@pytest.mark.parametrize("function", FUNCTIONS)
def test_the_store_has_no_request_on_a_rarer_path_that_the_role_would_refuse(function, storage):
    calls = set(re.findall(r"client\.(\w+)\(", inspect.getsource(DynamoStore)))
    calls -= {"close", "create_table", "get_waiter", "transact_write_items"}
    actions = {f"dynamodb:{call.title().replace('_', '')}" for call in calls}
    assert actions == {action for action, _ in allowed(function) - logging_of(function)}
