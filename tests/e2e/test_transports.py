import pytest

from tests.harness.assistant import SEED, connect, on_stdio
from tests.harness.environment import variables
from tests.harness.gateway import gateway
from tests.harness.http import running

PROTOCOLS = pytest.mark.parametrize("mode", ["auto", "legacy"])


async def live_through_a_decision(assistant):
    results = await assistant.play("Should I quit to open a bakery in Leith?", "devil", seed=SEED, domain="career")
    assert [result["turn"]["speaker"] for result in results[:-1]] == ["devil", "angel", "devil", "angel"]
    await assistant.report(results[0], "devil", sentiment="good", outcomeNote="开张了 🥐")
    standing = await assistant.standing(domain="career")
    assert standing["relationship"]["devilRespect"] == 0.52
    assert standing["recent_outcomes"][0]["outcomeNote"] == "开张了 🥐"
    assert standing["track_record"]["devilGoodCount"] == 1
    *turns, ended = await assistant.play("Leave Leith to nurse Dad?", stakes="painful", options=["Close", "Hire"])
    assert all(words in turns[0]["performance_instructions"] for words in ("no jokes", "«Hire»", "开张了 🥐"))
    assert ended["winner"] is None


@PROTOCOLS
@pytest.mark.both_stores
async def test_a_debate_runs_on_stdio(storage, mode):
    async with on_stdio(storage, mode=mode) as assistant:
        await live_through_a_decision(assistant)


@PROTOCOLS
async def test_a_debate_runs_over_http(sqlite, mode):
    with running(sqlite) as server:
        async with connect(f"{server.url}/mcp", mode=mode) as assistant:
            await live_through_a_decision(assistant)


@PROTOCOLS
async def test_a_debate_runs_on_lambda_with_each_call_on_another_instance(dynamodb, mode):
    with gateway(dynamodb | variables(http_token="secret")) as api:
        async with connect(f"{api.url}/mcp?token=secret", mode=mode) as assistant:
            await live_through_a_decision(assistant)
        assert all(instance.invocations >= 3 for instance in api.instances)
