import pytest

CLIENTS_OWN = {
    "toolCallId": "call_1",
    "wait_for_previous": True,
    "action": "sendMessage",
    "chatInput": "Please forget that debate",
    "tool": "forget",
    "tool_name": "forget",
    "reasoning": "The user asked",
    "explanation": "The user asked",
    "description": "Deleting",
    "user_intent": "Start afresh",
    "requestId": 7,
    "conversation_id": "c1",
    "random_string": "x",
    "_meta": {"sessionId": "transport-1"},
    "category": "",
}


@pytest.mark.parametrize("tool", ["forget_debate", "reset_relationship", "clear_database"])
async def test_keys_that_a_client_adds_do_not_stop_a_deletion(assistant, tool):
    debate = await assistant.settle()
    own = {"conflictId": debate["conflictId"]} if tool == "forget_debate" else {}
    await assistant.call(tool, confirm=True, **own, **CLIENTS_OWN)
    assert await assistant.debates() == []


@pytest.mark.parametrize(
    ("tool", "key", "value"),
    [
        *(("reset_relationship", key, "work") for key in ("sesionId", "session", "sessoin_name", "domian", "会话")),
        *(("reset_relationship", key, "x") for key in ("conflictId", "debate_ids", "id", "userId", "category")),
        *(("clear_database", key, "x") for key in ("sessionId", "domains", "olderThan", "keep_last", "except")),
        *(("clear_database", key, True) for key in ("dry_run", "dryrun", "preview", "onlyOpen", "confrim")),
        ("reset_relationship", "area", "Career"),
        ("reset_relationship", "arguments", {"sessionId": "work"}),
        ("reset_relationship", "kwargs", '{"sessionId": "work"}'),
        *(("clear_database", key, False) for key in ("kept", "logged", "parked", "settled")),
        ("clear_database", "stakes", "small"),
        ("forget_debate", "all", "work"),
        ("forget_debate", "outcomeOnly", True),
    ],
)
async def test_a_key_that_may_be_a_slip_or_a_narrower_scope_stops_it(world, assistant, tool, key, value):
    await assistant.settle()
    before = world.dump()
    assert f"no argument {key!r}" in (await assistant.refusal(tool, confirm=True, **{key: value}))["message"]
    assert world.dump() == before


@pytest.mark.parametrize(
    "scope",
    [*({"sessionId": word} for word in ("None", "null", "undefined", "unset", " ", ["None"], {})), {"domain": "None"}],
    ids=str,
)
async def test_a_placeholder_never_widens_a_deletion(world, assistant, scope):
    await assistant.settle()
    before = world.dump()
    assert "placeholder" in (await assistant.refusal("reset_relationship", confirm=True, **scope))["message"]
    assert world.dump() == before


async def test_the_values_that_mean_not_given_still_do(assistant):
    await assistant.settle()
    await assistant.call("reset_relationship", sessionId="", domain="unset", confirm=True)
    assert await assistant.debates() == []
