"""Real clients, connected as docs/clients.md says. Only their model is scripted."""

import json
import shlex

import anyio.to_thread
import pytest

from core.arena import moderating
from handler.tools.catalog import GROUPS
from tests.handler.tools.test_not_given import filler
from tests.harness.agent import call_in
from tests.harness.environment import ROOT, variables
from tests.programs.sandbox import PACKAGES, pinned_version, sandbox
from tests.programs.scripted_model import Use

URL, TOKEN = "http://127.0.0.1:8000/mcp", "TOKEN"
ADD_COMMAND = {
    "claude": "claude mcp add --scope user --transport stdio brain-fight -- brain-fight-mcp",
    "codex": "codex mcp add brain-fight -- brain-fight-mcp",
    "gemini": "gemini mcp add --scope user brain-fight brain-fight-mcp",
}
ADD_URL = {
    "claude": f'claude mcp add --scope user --transport http brain-fight {URL} --header "Authorization: Bearer TOKEN"',
    "codex": f"codex mcp add brain-fight --url {URL} --bearer-token-env-var BRAIN_FIGHT_HTTP_TOKEN",
    "gemini": f'gemini mcp add --scope user --transport http brain-fight {URL} --header "Authorization: Bearer TOKEN"',
}
# With nobody there to approve each call, this server's tools are approved beforehand.
ASK = {
    "claude": "claude --allowedTools mcp__brain-fight -p",
    "codex": "codex exec --skip-git-repo-check -c mcp_servers.brain-fight.required=true "
    "-c mcp_servers.brain-fight.default_tools_approval_mode=approve",
    "gemini": "gemini --skip-trust --allowed-mcp-server-names brain-fight -p",
}


def results_in(asked):
    """Some clients put words of their own around a result."""
    return [json.JSONDecoder().raw_decode(text, text.index("{"))[0] for text in asked.results if "{" in text]


def strictly(asked, tool, **arguments):
    """A call with every argument filled in, from the schema as the client showed it to the model."""
    if asked.full_name(tool) not in asked.tools:
        # Claude Code shows a server's tools only once the model has searched for them.
        assert "ToolSearch" in asked.tools
        assert len(asked.results) < 30
        return Use("ToolSearch", {"query": f"select:mcp__brain-fight__{tool}", "max_results": 1})
    fields = asked.tools[asked.full_name(tool)]["properties"]
    return Use(tool, {name: filler(field) for name, field in fields.items()} | arguments)


def debater(asked):
    results = results_in(asked)
    if not results:
        return strictly(asked, "start_debate", context="Should I quit my job tomorrow? 辞职")
    last, debate = results[-1], {"conflictId": results[0]["conflictId"]}
    assert last.get("ok") is not False, last
    if turn := last.get("turn"):
        line = f"Line {turn['index']}"
        if turn["shouldEnd"]:
            return strictly(asked, "end_inner_conflict", **debate, winner="devil", lastUtterance=line)
        return strictly(asked, "continue_conflict_turn", **debate, lastUtterance=line)
    if last.get("ended"):
        return strictly(asked, "update_debate", **debate, nextStep="Ask for a raise")
    if "nextStep" in last:
        return strictly(asked, "find_debates", **debate)
    return strictly(asked, "forget_debate", **debate, confirm=True) if "debates" in last else "Forgotten."


def ask(box, program, prompt, **options):
    ran = box.run(*shlex.split(ASK[program]), prompt, **options)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout.strip()


@pytest.mark.parametrize("program", PACKAGES)
def test_a_client_on_stdio_plays_a_debate_saves_a_step_and_forgets_it(tmp_path, program):
    with sandbox(tmp_path, debater) as box:
        box.run(*shlex.split(ADD_COMMAND[program])).check_returncode()
        assert ask(box, program, "Should I quit?") == "Forgotten."
    asked = box.asked[-1]
    assert [tool.name for group in GROUPS.values() for tool in group if tool.name not in json.dumps(asked.body)] == []
    *_, found, forgotten = results_in(asked)
    (debate,) = found["debates"]
    assert [turn["utterance"] for turn in debate["transcript"]] == ["Line 1", "Line 2", "Line 3", "Line 4"]
    assert (debate["winner"], debate["nextStep"], debate["context"][-2:]) == ("devil", "Ask for a raise", "辞职")
    assert forgotten["forgotten"]


def seated(asked):
    """Does what the join line and each `next` say."""
    results = results_in(asked)
    step = call_in(results[-1]["next"] if results else next(it for it in asked.prompts if "Join Brain Fight" in it))
    if step is None:
        return "The room is over."
    tool, arguments = step
    if tool == "send_message":
        heard = [
            it["content"] for result in results for it in result.get("messages", ()) if it["agent_name"] == "Rival"
        ]
        arguments["content"] = f"Not {heard[-1]}"
    return strictly(asked, tool, **arguments)


@pytest.mark.parametrize("program", PACKAGES)
async def test_a_client_on_http_with_a_token_takes_a_seat_in_a_room(tmp_path, world, assistant, program):
    opened = await assistant.call("create_session", topic="Tabs?", agent_a="Rival", agent_b=program)
    room, token = opened["session_id"], variables(http_token=TOKEN)

    async def rival():
        for line in ("tabs", "spaces"):
            sent = await assistant.say(room, "Rival", line)
            await assistant.wait(room, "Rival", after=sent["cursor"], timeout_seconds=240)
        world.engine.run(moderating.complete, room)

    with sandbox(tmp_path, seated) as box:
        server = box.start("brain-fight-mcp", "--http", env=world.storage | token)
        assert URL in server.stderr.readline()
        box.run(*shlex.split(ADD_URL[program])).check_returncode()
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(rival)
            said = await anyio.to_thread.run_sync(lambda: ask(box, program, opened["join"][program], env=token))
            tasks.cancel_scope.cancel()
    assert said == "The room is over."
    spoken = [("Rival", "tabs"), (program, "Not tabs"), ("Rival", "spaces"), (program, "Not spaces")]
    assert (await assistant.log(room))[:4] == spoken


@pytest.mark.parametrize("program", PACKAGES)
def test_the_manual_names_the_version_that_is_run_and_the_command_that_adds_the_server(program):
    manual = (ROOT / "docs/clients.md").read_text(encoding="utf-8")
    assert f"| {pinned_version(program)} |" in manual
    assert ADD_COMMAND[program] in manual
    assert ADD_URL[program].replace(URL, "https://HOST/mcp") in manual
