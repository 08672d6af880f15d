"""An agent for `--agent NAME=COMMAND`: `scripted_agent.py FOLDER` keeps each prompt there, and follows script.json.

A step is the text to answer, or an object with any of say, complain, status, child and gate. A gate is a named pipe:
the agent opens it once to show that it has started, and again to wait until it is let go.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

if __name__ == "__main__":
    folder = Path(sys.argv[1])
    turn = len(list(folder.glob("call-*")))
    steps = json.loads((folder / "script.json").read_text())
    step = steps[min(turn, len(steps) - 1)]
    step = {"say": step} if isinstance(step, str) else step
    pids = [os.getpid()]
    if step.get("child"):
        pids.append(subprocess.Popen([sys.executable, "-ISc", "import signal; signal.pause()"]).pid)
    call = {"prompt": sys.stdin.buffer.read().decode(), "environment": dict(os.environ), "pids": pids}
    (folder / f"call-{turn:02d}").write_text(json.dumps(call | {"folder": str(Path.cwd()), "arguments": sys.argv[2:]}))
    if step.get("gate"):
        (folder / "started").write_text("")
        (folder / "go").read_text()
    sys.stdout.buffer.write(step.get("say", "").encode() * step.get("times", 1))
    sys.stderr.write(step.get("complain", ""))
    sys.exit(step.get("status", 0))
