"""Where the pinned agent programs run: an empty home, a cleared environment, dummy keys, and only loopback.

    with sandbox(tmp_path, lambda asked: "Hello") as box:
        box.run("claude", "-p", input="Hi").stdout

Whatever `run` starts is inside too, and finds `claude`, `codex` and `gemini` first on its PATH.
"""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from tests.harness.environment import COMMAND
from tests.harness.programs import lacking, node_project
from tests.programs.scripted_model import serving_model

AGENTS = Path(__file__).with_name("agents")
PACKAGES = {"claude": "@anthropic-ai/claude-code", "codex": "@openai/codex", "gemini": "@google/gemini-cli"}
_UNSHARE = ("unshare", "--map-root-user", "--net", "--mount")
_KEY = "dummy-key"

_CODEX_CONFIG = """\
model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false

[analytics]
enabled = false

[model_providers.scripted]
name = "Scripted"
base_url = "{url}/v1"
env_key = "OPENAI_API_KEY"
request_max_retries = 0
stream_max_retries = 0
"""
_GEMINI_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    # A named model, so that no other is first asked to choose one.
    "model": {"name": "gemini-2.5-flash"},
}


def pinned_version(program):
    return json.loads((AGENTS / "package.json").read_text())["dependencies"][PACKAGES[program]]


@cache
def installed():
    """The path of each pinned program, and of Node.js."""
    if not shutil.which("nsenter") or subprocess.run([*_UNSHARE, "true"], capture_output=True).returncode:
        lacking("Linux, with user namespaces allowed (`unshare -rn`)")
    node, modules = node_project(AGENTS, version=22), AGENTS / "node_modules"
    # No install script is run, and all that Claude Code's would do is link this file.
    claude = min(modules.glob("@anthropic-ai/claude-code-linux-*/claude"))
    # A version manager's shim needs the environment that is about to be cleared.
    node = subprocess.check_output([node, "-p", "process.execPath"], text=True).strip()
    return {"node": node, "claude": claude, "codex": modules / ".bin/codex", "gemini": modules / ".bin/gemini"}


class Sandbox:
    """`asked` lists every request that the model has had, and `work` is the folder in which programs start."""

    def __init__(self, folder, holder, channel):
        self.home, self.work, self.bin, self.temp = (folder / name for name in ("home", "work", "bin", "tmp"))
        self.environment, self.asked = {}, []
        self._holder, self._channel, self._started = holder, channel, []

    def listener(self):
        """A socket that listens on the sandbox's loopback, for a server in this process."""
        self._channel.send(b".")
        _, (descriptor,), _, _ = socket.recv_fds(self._channel, 1, 1)
        return socket.socket(fileno=descriptor)

    def start(self, *command, env=None, cwd=None, **options):
        """A `Popen` inside the sandbox. `env` adds to the cleared environment."""
        enter = [shutil.which("nsenter"), f"--target={self._holder.pid}", "--user", "--net", "--mount"]
        # nsenter's own --wd opens the folder outside the mount namespace, where getcwd cannot find it.
        enter += ["--preserve-credentials", shutil.which("env"), f"--chdir={cwd or self.work}"]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = subprocess.Popen(
            [*enter, *command], env=self.environment | (env or {}), text=True, start_new_session=True, **pipes | options
        )
        self._started.append(process)
        return process

    def run(self, *command, input="", timeout=240, **options):
        process = self.start(*command, **options)
        output, errors = process.communicate(input, timeout)
        return subprocess.CompletedProcess(command, process.returncode, output, errors)

    def furnish(self, model_url):
        for folder in (self.home / ".codex", self.home / ".gemini", self.work, self.bin, self.temp):
            folder.mkdir(parents=True)
        for name, path in (installed() | {"brain-fight-mcp": COMMAND}).items():
            (self.bin / name).symlink_to(path)
        (self.home / ".codex/config.toml").write_text(_CODEX_CONFIG.format(url=model_url))
        (self.home / ".gemini/settings.json").write_text(json.dumps(_GEMINI_SETTINGS))
        self.environment = {
            "HOME": str(self.home),
            "PATH": f"{self.bin}:/usr/bin:/bin",
            "TMPDIR": str(self.temp),
            "LANG": "C.UTF-8",
            "ANTHROPIC_API_KEY": _KEY,
            "ANTHROPIC_BASE_URL": model_url,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_MAX_RETRIES": "0",
            "DISABLE_TELEMETRY": "1",
            "OPENAI_API_KEY": _KEY,
            "GEMINI_API_KEY": _KEY,
            "GOOGLE_GEMINI_BASE_URL": model_url,
        }

    def close(self):
        for process in self._started:
            with process, suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def sandbox(folder, script):
    """`script` is the model: see `scripted_model`."""
    installed()
    ours, theirs = socket.socketpair()
    command = [*_UNSHARE, sys.executable, "-I", Path(__file__).with_name("namespace_main.py"), str(theirs.fileno())]
    with subprocess.Popen(command, pass_fds=[theirs.fileno()], env={"PATH": os.environ["PATH"]}) as holder, ours:
        theirs.close()
        box = Sandbox(folder / "sandbox", holder, ours)
        with box.listener() as listener, serving_model(listener, script, box.asked) as url:
            box.furnish(url)
            try:
                yield box
            finally:
                box.close()
