"""Two client processes hold a debate by themselves."""

import json
import os
import subprocess
import sys

import pytest

from core.arena import moderating, repository
from tests.harness.environment import ROOT, variables
from tests.harness.gateway import gateway
from tests.harness.http import until

pytestmark = pytest.mark.programs


async def hold_a_debate(world, assistant, server):
    opened = await assistant.call("create_session", topic="Tabs?", agent_a="Claude", agent_b="Codex")
    room, script = opened["session_id"], [(name, f"{name} {n}") for n in range(10) for name in opened["agents"]]
    agents = {
        name: subprocess.Popen(  # noqa: ASYNC220
            [sys.executable, "-m", "tests.harness.agent", server, line, *(said for who, said in script if who == name)],
            env=os.environ | world.storage,
            cwd=ROOT,
            stdout=subprocess.PIPE,
        )
        for name, line in opened["join"].items()
    }
    try:
        until(lambda: world.engine.run(repository.load, room).end_request, patience=180)
        world.engine.run(moderating.complete, room)
        heard = {name: json.loads(agent.communicate()[0]) for name, agent in agents.items()}
    finally:
        for agent in agents.values():
            agent.kill()
    assert (await assistant.log(room))[:20] == script
    for name, entries in heard.items():
        others = [(it["agent_name"], it["content"]) for it in entries if it["agent_name"] != "system"]
        assert others == [line for line in script if line[0] != name]


async def test_on_stdio_with_a_shared_file(world, assistant):
    await hold_a_debate(world, assistant, "stdio")


@pytest.mark.on_dynamodb
async def test_through_lambda(world, assistant):
    with gateway(world.storage | variables(http_token="secret"), instances=3) as api:
        await hold_a_debate(world, assistant, f"{api.url}/mcp?token=secret")
