import json
import sys

import pytest

from tests.programs.sandbox import PACKAGES, pinned_version, sandbox

ONE_TURN = {
    "claude": ["claude", "-p", "Tabs or spaces?"],
    "codex": ["codex", "exec", "--skip-git-repo-check", "Tabs or spaces?"],
    "gemini": ["gemini", "--skip-trust", "-p", "Tabs or spaces?"],
}


def test_a_program_has_only_loopback_an_empty_home_and_none_of_our_variables(tmp_path, monkeypatch):
    monkeypatch.setenv("SOME_SECRET", "ours")
    look = "import json, os, socket; print(json.dumps([socket.if_nameindex(), dict(os.environ), os.getcwd()]))"
    with sandbox(tmp_path, str) as box:
        interfaces, environment, folder = json.loads(box.run(sys.executable, "-c", look).stdout)
    assert [name for _, name in interfaces] == ["lo"]
    assert "SOME_SECRET" not in environment
    assert (environment["HOME"], folder) == (str(box.home), str(box.work))


@pytest.mark.parametrize("program", PACKAGES)
def test_the_pinned_copy_runs_and_says_what_the_script_does(tmp_path, program):
    with sandbox(tmp_path, lambda asked: f"Tabs, says {asked.program}.") as box:
        assert pinned_version(program) in box.run(program, "--version").stdout
        ran = box.run(*ONE_TURN[program])
    assert (ran.returncode, ran.stdout.strip()) == (0, f"Tabs, says {program}."), ran.stderr
    assert any("Tabs or spaces?" in prompt for prompt in box.asked[-1].prompts)
