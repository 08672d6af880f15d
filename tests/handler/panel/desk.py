"""A person's machine: a repository with a change in it, and a PATH that holds git and no real agent program."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from core.arena import repository
from core.review.files import RoomFiles
from handler import cli
from tests.core.review.samples import LEDGER, block
from tests.harness.environment import COMMAND

SCRIPT = Path(__file__).with_name("scripted_agent.py")
GIT = shutil.which("git")


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Agent:
    """Follows the steps that scripted_agent.py describes."""

    def __init__(self, folder, name, steps):
        self.folder = folder / name
        self.folder.mkdir(parents=True)
        self.follow(*steps)
        for pipe in ("started", "go"):
            os.mkfifo(self.folder / pipe)
        self.command = shlex.join([sys.executable, "-IS", str(SCRIPT), str(self.folder)])
        self.flag = f"--agent={name}={self.command}"

    def follow(self, *steps):
        (self.folder / "script.json").write_text(json.dumps(steps or [block()]))

    @property
    def calls(self):
        return [json.loads(path.read_text()) for path in sorted(self.folder.glob("call-*"))]

    @property
    def prompts(self):
        return [call["prompt"] for call in self.calls]

    def await_start(self):
        (self.folder / "started").read_text()

    def let_go(self):
        (self.folder / "go").write_text("")

    @property
    def is_running(self):
        pids = ",".join(str(pid) for call in self.calls for pid in call["pids"])
        states = subprocess.run(["/bin/ps", "-o", "stat=", "-p", pids], capture_output=True, text=True).stdout
        return any(not state.startswith("Z") for state in states.split())


class Desk(ExitStack):
    def __init__(self, folder, world, monkeypatch, capfd):
        super().__init__()
        self.folder, self.world, self._capfd = folder, world, capfd
        self.repo, self.bin = folder / "shop", folder / "bin"
        self.repo.mkdir()
        self.bin.mkdir()
        (self.bin / "git").symlink_to(GIT)
        own = {"PATH": self.bin, "HOME": folder, "GIT_CONFIG_NOSYSTEM": 1, "GIT_CEILING_DIRECTORIES": folder.parent}
        for name in [it for it in os.environ if it.startswith(("GIT_", "XDG_", "CLAUDE"))]:
            monkeypatch.delenv(name)
        for name, value in (world.storage | own).items():
            monkeypatch.setenv(name, str(value))
        monkeypatch.chdir(self.repo)
        self.git("init", "--initial-branch=main", "--template=")
        self.commit({"ledger.py": LEDGER.replace(" * 1000", "")})
        self.write({"ledger.py": LEDGER})

    def git(self, *arguments):
        identity = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
        return subprocess.run([GIT, *identity, *arguments], check=True, capture_output=True, text=True).stdout.strip()

    def write(self, files):
        for name, content in files.items():
            path = self.repo / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def commit(self, files):
        self.write(files)
        self.git("add", "-A")
        self.git("commit", "-m", "Change")

    def agent(self, name, *steps):
        return Agent(self.folder / "agents", name, steps)

    def stand_in(self, program, *steps):
        """Puts a scripted agent on PATH under a known program's name."""
        agent = self.agent(program, *steps)
        listing = 'case "$*" in *"mcp list"*) echo \'[{"name": "own"}]\'; exit;; esac'
        (self.bin / program).write_text(f'#!/bin/sh\n{listing}\nexec {agent.command} "$@"\n')
        (self.bin / program).chmod(0o755)
        return agent

    def run(self, *arguments):
        """In this process. An Agent stands for its flag."""
        self._capfd.readouterr()
        status = 0
        try:
            cli.main(_words(arguments))
        except SystemExit as stopped:
            status = stopped.code
        return Ran(status, *self._capfd.readouterr())

    def start(self, *arguments, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        process = self.enter_context(subprocess.Popen([COMMAND, *_words(arguments)], text=True, **pipes))
        self.callback(process.kill)
        return process

    @property
    def rooms(self):
        return self.world.engine.run(repository.list_rooms, None, None)[0]

    @property
    def room(self):
        return self.rooms[0]

    @property
    def log(self):
        entries = self.world.engine.run(lambda work: list(repository.entries(work, self.room)))
        return [it for it in entries if it.author != "system"]

    @property
    def attached(self):
        return self.world.engine.run(lambda work: RoomFiles(work, self.room.id).all())


def _words(arguments):
    return [it.flag if isinstance(it, Agent) else str(it) for it in arguments]
