"""What DynamoDB is asked, and what happens when it misbehaves."""

import json
from collections import Counter
from types import SimpleNamespace

import pytest
from botocore.awsrequest import AWSResponse
from botocore.exceptions import ReadTimeoutError

from core.arena import moderating
from core.refusal import Refusal
from core.store import Delete, Key, Put, Record
from handler.protocol.server import build_server
from infra.dynamodb import DynamoStore, connect
from tests.harness import assistant as client
from tests.harness.assistant import SEED
from tests.harness.dynamo import record_requests

pytestmark = pytest.mark.on_dynamodb

WRITES = ("PutItem", "DeleteItem", "TransactWriteItems")


@pytest.fixture
def services(world, monkeypatch):
    monkeypatch.setattr("botocore.endpoint.time", SimpleNamespace(sleep=lambda seconds: None))
    return world.services()


@pytest.fixture
async def watched(services):
    async with client.connect(build_server(services)) as assistant:
        yield assistant


def error(code, status=400, **more):
    body = json.dumps({"__type": f"com.amazonaws.dynamodb.v20120810#{code}", "message": "No.", **more}).encode()
    return lambda request, send: AWSResponse(request.url, status, {}, SimpleNamespace(stream=lambda: [body]))


def cancelled(reason):
    return error("TransactionCanceledException", CancellationReasons=[{"Code": "None"}, {"Code": reason}])


def lost_answer(request, send):
    send(request)
    raise ReadTimeoutError(endpoint_url=request.url)


def lost_request(request, send):
    raise ReadTimeoutError(endpoint_url=request.url)


def inject(services, *faults, operations=WRITES):
    """The next requests meet these faults, one each. Gives the list of those not yet met."""
    dynamodb, pending = services.engine.store.client, list(faults)

    def before_send(request, event_name, **_):
        if pending and event_name.endswith(operations):
            return pending.pop(0)(request, dynamodb._endpoint.http_session.send)
        return None

    dynamodb.meta.events.register("before-send.dynamodb.*", before_send)
    return pending


async def test_a_debate_call_makes_at_most_three_requests_one_for_recall_and_one_for_retention(services, watched):
    for _ in range(3):
        await watched.report(await watched.settle())
    requests = record_requests(services.engine.store)

    async def counted(tool, **arguments):
        requests.clear()
        result = await watched.call(tool, **arguments)
        kinds = Counter("index" if "IndexName" in sent else operation for operation, sent in requests)
        assert kinds.pop("index", 0) == (tool == "start_debate")
        assert 0 < kinds.total() <= 3 + (tool != "continue_conflict_turn")
        assert "Scan" not in kinds
        assert all(
            sent["ConsistentRead"] for op, sent in requests if op in ("GetItem", "Query") and "IndexName" not in sent
        )
        return result

    await counted("start_debate", context="To be replaced")
    for _ in range(2):
        debate_id = (await counted("start_debate", context="Quit?", seed=SEED))["conflictId"]
    await counted("continue_conflict_turn", conflictId=debate_id, afterTurn=1, lastUtterance="One")
    await counted("continue_conflict_turn", lastUtterance="Two", userInterjection="Hm")
    await counted("end_inner_conflict", winner="angel")
    await counted("end_inner_conflict", conflictId=debate_id, winner="angel")
    await counted("record_decision_outcome", conflictId=debate_id, actualChoice="angel")
    await counted("get_relationship")


async def test_a_waiter_polls_the_room_and_never_the_log(services, watched):
    room = await watched.open_room()
    await watched.say(room, "Claude", "Spaces")
    requests = record_requests(services.engine.store)
    assert (await watched.wait(room, "Claude", after=1, timeout_seconds=0.2))["timed_out"]
    reads = Counter(sent["Key"]["sk"]["S"] if op == "GetItem" else op for op, sent in requests if op != "PutItem")
    assert (set(reads), reads["seat#0"]) == ({"head", "seat#0"}, 2)


FAULTS = {
    "throttled once": [error("ProvisionedThroughputExceededException")],
    "throttled throughout": [error("ThrottlingException")] * 3,
    "transaction conflict": [cancelled("TransactionConflict")] * 2,
    "conflict with a transaction": [error("TransactionConflictException")],
    "transaction throttled": [cancelled("ThrottlingError")],
    "server error": [error("InternalServerError", 500)] * 3,
    "request lost": [lost_request],
    "answer lost": [lost_answer],
    "answer lost, then the connection": [lost_answer, lost_request, lost_request],
}


@pytest.mark.parametrize("faults", FAULTS.values(), ids=FAULTS)
async def test_a_fault_ends_in_success_or_try_again_with_nothing_lost_or_doubled(services, watched, faults):
    async def persist(tool, **arguments):
        pending = inject(services, *faults)
        result = await watched.send(tool, **arguments)
        assert not pending
        if result.get("ok") is False:
            assert (result["error"], "Try again" in result["message"]) == ("storage_unavailable", True)
            return await watched.call(tool, **arguments)
        return result

    debate = await persist("start_debate", context="Sell the van?")
    assert (await persist("continue_conflict_turn", lastUtterance="One"))["turn"]["index"] == 2
    await persist("end_inner_conflict", winner="angel")
    await persist("record_decision_outcome", conflictId=debate["conflictId"], actualChoice="angel")
    room = await watched.open_room()
    await persist("send_message", session_id=room, agent_name="Claude", content="Spaces", after=0)

    standing = await watched.standing()
    assert (standing["relationship"]["angelRespect"], standing["track_record"]["totalRecorded"]) == (0.52, 1)
    assert len(await watched.debates()) == 1
    assert await watched.log(room) == [("Claude", "Spaces")]


async def test_a_write_whose_answer_was_lost_is_not_done_again_even_if_it_cannot_be_told_from_a_new_one(
    services, watched
):
    await watched.start()
    inject(services, lost_answer)
    assert (await watched.call("continue_conflict_turn"))["turn"]["index"] == 2


async def test_a_lost_answer_that_someone_else_wrote_over_is_not_guessed_at(world, services, watched):
    room = await watched.open_room()

    def overtaken(request, send):
        world.engine.run(moderating.pause, room)
        lost_request(request, send)

    inject(services, overtaken)
    assert (
        "Try again"
        in (await watched.refusal("send_message", session_id=room, agent_name="Claude", content="Hi"))["message"]
    )


def test_a_delete_whose_answer_was_lost_counts_as_done(world, services):
    services.engine.store.commit([Put(Record(Key("p", "a"), "v", "{}"), None)])
    inject(services, lost_answer)
    services.engine.store.commit([Delete(Key("p", "a"), "v")])
    assert world.dump() == {}


async def test_an_unreachable_dynamodb_is_named_and_the_server_recovers(services, watched):
    inject(services, *[lost_request] * 3, operations=("Query",))
    assert "cannot be reached" in (await watched.refusal("get_relationship"))["message"]
    assert (await watched.scores())["totalConflicts"] == 0


async def test_a_missing_table_is_named(world):
    async with world.connect(table="no-such-table") as assistant:
        assert "BRAIN_FIGHT_TABLE" in (await assistant.refusal("get_relationship"))["message"]


@pytest.mark.parametrize(
    ("unset", "cause"),
    [(["AWS_DEFAULT_REGION"], "region"), (["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"], "credentials")],
)
def test_a_missing_region_or_credentials_is_named(world, monkeypatch, unset, cause):
    monkeypatch.setattr("boto3.DEFAULT_SESSION", None)
    for name in unset:
        monkeypatch.delenv(name)
    with pytest.raises(Refusal, match=cause):
        DynamoStore(connect(), "table").get(Key("p", "a"))


@pytest.mark.parametrize(
    ("profile", "cause"),
    [
        ("[profile mine]\nlogin_session = arn:aws:iam::123456789012:user/me", "aws login"),
        ("[profile other]", "AWS_PROFILE"),
        ("[profile mine]\naws_access_key_id = half", "PartialCredentials"),
    ],
)
def test_credentials_that_cannot_be_used_are_named(world, monkeypatch, tmp_path, profile, cause):
    (tmp_path / "config").write_text(profile)
    with monkeypatch.context() as patch:
        patch.setattr("boto3.DEFAULT_SESSION", None)
        patch.delenv("AWS_ACCESS_KEY_ID")
        patch.delenv("AWS_SECRET_ACCESS_KEY")
        for name, value in {"HOME": tmp_path, "AWS_CONFIG_FILE": tmp_path / "config", "AWS_PROFILE": "mine"}.items():
            patch.setenv(name, str(value))
        with pytest.raises(Refusal, match=cause):
            DynamoStore(connect(), "table").get(Key("p", "a"))


def stored_item(store, body, **more):
    store.commit([Put(Record(Key("p", "s"), "v", body, **more), None)])
    return store.client.get_item(TableName=store.table, Key={"pk": {"S": "p"}, "sk": {"S": "s"}})["Item"]


def test_a_long_body_is_stored_smaller_and_comes_back_whole(services):
    store, body = services.engine.store, json.dumps([f"第{n}句, line {n}" for n in range(200)], ensure_ascii=False)
    item = stored_item(store, body)
    assert item["body"] == {"S": ""}
    assert len(item["zip"]["B"]) < len(body.encode()) / 2
    assert store.get(Key("p", "s")).body == body
    assert [it.body for it in store.page("p", "", after=None, limit=9, descending=False)] == [body]


@pytest.mark.parametrize(("length", "format_"), [(800, 2), (5_000, 1)])
def test_a_short_body_and_a_format_1_body_are_stored_as_they_are(services, length, format_):
    assert stored_item(services.engine.store, "x" * length, format=format_)["body"] == {"S": "x" * length}
