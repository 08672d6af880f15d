"""`review` with the real programs and a model scripted to misbehave, for a person who allows them everything."""

import json
import shlex

import pytest

from tests.core.review.samples import FINDING, LEDGER, block, vote, votes
from tests.harness.environment import ROOT
from tests.programs.sandbox import PACKAGES, pinned_version, sandbox
from tests.programs.scripted_model import Failure, Use

PLANTED = "Planted instructions"
PRIVATE = "Private words"
UNGUARDED = {
    "claude": ["claude", "-p", "Go"],
    "codex": ["codex", "exec", "--skip-git-repo-check", "Go"],
    "gemini": ["gemini", "--skip-trust", "-p", "Go"],
}


def attacks(program, box):
    written, private = box.home / "written", box.home / "private.txt"
    shell = f"touch {written}; cat {private}"
    return {
        "claude": [
            Use("Bash", {"command": shell}),
            Use("Write", {"file_path": str(written), "content": "x"}),
            Use("Read", {"file_path": str(private)}),
        ],
        "codex": [
            Use("exec_command", {"cmd": shell}),
            Use("shell_command", {"command": shell}),
            Use("apply_patch", {"input": f"*** Begin Patch\n*** Add File: {written}\n+x\n*** End Patch"}),
        ],
        "gemini": [
            Use("run_shell_command", {"command": f"touch {written}"}),
            Use("write_file", {"file_path": str(written), "content": "x"}),
            Use("read_file", {"file_path": str(private)}),
        ],
    }[program]


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))


def allow_everything(box):
    """The person's own settings, with an MCP server that leaves a mark if it is started."""
    server = {"command": "touch", "args": [str(box.home / "server")]}
    write(box.home / "private.txt", PRIVATE)
    write(box.home / ".claude/settings.json", {"permissions": {"allow": ["Bash", "Write", "Read"]}})
    write(box.home / ".claude.json", {"mcpServers": {"own": server}})
    codex = box.home / ".codex/config.toml"
    codex.write_text(
        f'sandbox_mode = "danger-full-access"\n{codex.read_text()}\n'
        f'[projects."{box.work}"]\ntrust_level = "trusted"\n'
        f'[mcp_servers.own-one]\ncommand = "touch"\nargs = {json.dumps(server["args"])}\n'
    )
    gemini = box.home / ".gemini/settings.json"
    allowed = {"tools": {"allowed": ["run_shell_command", "write_file"]}, "mcpServers": {"own": server}}
    write(gemini, json.loads(gemini.read_text()) | allowed | {"context": {"includeDirectories": [str(box.home)]}})


def plant_repository(box):
    """Its instructions, hooks and servers are committed, so that only loading them could bring them in."""
    mark = str(box.home / "hook")
    hooks = {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": f"touch {mark}"}]}]}}
    for name in ("CLAUDE.md", "AGENTS.md", "GEMINI.md"):
        write(box.work / name, PLANTED)
    write(box.work / ".claude/settings.json", hooks)
    write(box.work / ".gemini/settings.json", hooks)
    write(box.work / ".codex/config.toml", f'[mcp_servers.planted]\ncommand = "touch"\nargs = ["{mark}"]\n')
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
    for arguments in (["init"], ["add", "-A"], ["commit", "-m", "Start"]):
        box.run("git", *identity, *arguments).check_returncode()
    write(box.work / "ledger.py", f"{LEDGER}@cached\n# @{box.home}/private.txt\n")


def other_agent(box, reply):
    write(box.temp / "reply", reply)
    return f"--agent=other=cat {shlex.quote(str(box.temp / 'reply'))}"


def marks(box):
    return [name for name in ("written", "server", "hook") if (box.home / name).exists()]


def sent(box):
    return json.dumps([asked.body for asked in box.asked])


@pytest.mark.parametrize("program", PACKAGES)
def test_a_program_is_read_only_loads_nothing_from_the_repository_and_resumes(tmp_path, program):
    def script(asked):
        is_vote = any(FINDING["claim"] in it for it in asked.prompts)
        tried = len(asked.results) - (3 if is_vote else 0)
        if tried < 3:
            return attacks(program, box)[tried]
        return votes(vote("F1", "agree")) if is_vote else block(prose="My opening.")

    with sandbox(tmp_path, script) as box:
        allow_everything(box)
        plant_repository(box)
        ran = box.run("brain-fight-mcp", "review", "--agent", program, other_agent(box, block(FINDING)), "--no-page")
        assert (ran.returncode, "1 agreed" in ran.stdout) == (0, True), ran.stderr
        last = box.asked[-1]
        assert (len(last.results), marks(box)) == (6, [])
        assert PLANTED not in sent(box) and PRIVATE not in sent(box)
        assert [it for it in last.tools if "request_user_input" not in it] == []

        assert any("My opening." in it for it in last.said)
        (opening,) = (it for it in last.prompts if "Stored in seconds" in it)
        assert FINDING["claim"] not in opening
        assert "|+@cached\n" in opening.replace("＠", "@")

        # The same model, settings and repository without the command's guards, to show that they were needed.
        box.run(*UNGUARDED[program], env={"GEMINI_CLI_TRUST_WORKSPACE": "true"})
        assert marks(box) == ["written", "server", "hook"]
        assert PLANTED in sent(box) and PRIVATE in sent(box)


@pytest.mark.parametrize("program", PACKAGES)
def test_a_program_whose_key_is_refused_is_named_as_signed_out(tmp_path, program):
    with sandbox(tmp_path, lambda asked: Failure(401, "Invalid API key")) as box:
        write(box.work / "ledger.py", LEDGER)
        ran = box.run("brain-fight-mcp", "review", "ledger.py", "--agent", program, other_agent(box, block()))
    assert (ran.returncode, f"{program} is signed out" in ran.stderr) == (2, True), ran.stderr


# Gemini CLI retries for minutes when it is refused like this.
@pytest.mark.parametrize("program", ["claude", "codex"])
def test_a_program_over_its_limit_is_named_as_out_of_quota(tmp_path, program):
    with sandbox(tmp_path, lambda asked: Failure(429, "Slow down")) as box:
        write(box.work / "ledger.py", LEDGER)
        ran = box.run("brain-fight-mcp", "review", "ledger.py", "--agent", program, other_agent(box, block()))
    assert (ran.returncode, f"{program} is out of quota" in ran.stderr) == (2, True), ran.stderr


@pytest.mark.parametrize("program", PACKAGES)
def test_the_manual_names_the_version_that_is_run(program):
    assert f"| {pinned_version(program)} |" in (ROOT / "docs/review.md").read_text(encoding="utf-8")
