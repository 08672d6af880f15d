"""What a review costs beyond its models: steps, calls, our own time, and the text that a later turn sends.

The agent is a shell script that answers at once under Claude Code's name, alone with git on the PATH.
"""

import json
import shutil
import subprocess
from statistics import median

from tests.bench.figures import limit, scratch, timed
from tests.core.review.samples import block, finding, vote, votes
from tests.harness.environment import COMMAND

FILES, LINES, FINDINGS, RUNS = 40, 100, 10, 7

STAND_IN = """\
#!/bin/sh
case "$*" in *--resume*) turn=later;; *) turn=opening;; esac
/bin/cat > "$HOME/prompts/$turn-$$"
/bin/cat "$HOME/$turn.json"
"""


def line(file, number):
    return f"total_{file:02d}_{number:03d} = price(order, {number}) * rate_{file:02d}"


def furnish(home):
    """A repository with a 200 KB change, and nothing of ours: no database, setting or MCP entry."""
    repository, programs = home / "repository", home / "bin"
    for folder in (repository, programs):
        folder.mkdir()
    (programs / "git").symlink_to(shutil.which("git"))
    (programs / "claude").write_text(STAND_IN)
    (programs / "claude").chmod(0o755)
    raised = [finding(file=f"m{n}.py", quote=line(n, 50), claim=f"Rate {n} is applied twice.") for n in range(FINDINGS)]
    agreed = votes(*(vote(f"F{n + 1}", "agree") for n in range(2 * FINDINGS)))
    for turn, reply in (("opening", block(*raised)), ("later", agreed)):
        (home / f"{turn}.json").write_text(json.dumps({"result": reply, "session_id": "one"}))

    def run(*command):
        environment = {"HOME": str(home), "PATH": str(programs), "GIT_CONFIG_NOSYSTEM": "1"}
        return subprocess.run(command, cwd=repository, env=environment, capture_output=True, check=True).stdout

    for file in range(FILES):
        (repository / f"m{file}.py").write_text("".join(f"{line(file, n)}\n" for n in range(LINES, LINES + 20)))
    run("git", "init")
    run("git", "add", "-A")
    run("git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com", "commit", "-m", "Start")
    for file in range(FILES):
        path = repository / f"m{file}.py"
        path.write_text("".join(f"{line(file, n)}  # each\n" for n in range(LINES)) + path.read_text())
    return run


def main():
    with scratch() as path:
        home, times = path.parent, []
        run = furnish(home)
        print(f"the diff: {len(run('git', 'diff')) // 1000} KB in {FILES} files")
        for _ in range(RUNS):
            for folder in ("prompts", ".brain-fight-mcp"):
                shutil.rmtree(home / folder, ignore_errors=True)
            (home / "prompts").mkdir()
            report = json.loads(timed(run, times)(COMMAND, "review", "--format", "json"))
            assert [(it["status"], it["quote_found"]) for it in report["findings"]] == [("agreed", True)] * 2 * FINDINGS
        openings, later = ([it.read_text() for it in home.glob(f"prompts/{turn}-*")] for turn in ("opening", "later"))
    print(f"one command, from an empty home, gave a report of {len(report['findings'])} agreed findings")
    limit("calls for each agent when they agree", len(openings + later) / len(report["agents"]), 2, "calls")
    idle = [it for it in later if "is applied twice" not in it]
    limit("later calls with no finding to vote on", len(idle), 0, "calls")
    limit(f"the whole command, median of {RUNS} (slowest {max(times):.0f} ms)", round(median(times)), 2000, "ms")
    print(f"an opening sends {len(openings[0]):,} bytes, and a later turn {len(later[0]):,}")
    limit("lines of the diff that a later turn sends again", sum(it.count("  # each\n") for it in later), 0, "lines")
