"""The HTTP app on loopback: in a thread of this process, or as the real command."""

import os
import re
import socket
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import uvicorn

from handler.web.app import build_app
from tests.harness.command import brain_fight
from tests.harness.environment import COMMAND


@contextmanager
def serving(services):
    """The base URL of the app."""
    config = uvicorn.Config(build_app(services), log_config=None, proxy_headers=False, timeout_graceful_shutdown=1)
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


@dataclass
class Running:
    process: subprocess.Popen
    log: Path
    url: str = ""

    @property
    def output(self):
        return self.log.read_text()


@contextmanager
def running(environment, *flags, command=None, **options):
    """`brain-fight-mcp --http` on a free port."""
    # Options such as limits must apply to the server itself, so it is not forked.
    command = command or [*([COMMAND] if options else brain_fight()), "--http", "--port", "0"]
    with tempfile.NamedTemporaryFile() as log:
        process = subprocess.Popen([*command, *flags], env=os.environ | environment, stdout=log, stderr=log, **options)
        server = Running(process, Path(log.name))
        try:
            until(lambda: "/mcp" in server.output or process.poll() is not None)
            assert process.poll() is None, server.output
            server.url = re.search(r"(https?://\S+)/mcp", server.output)[1]
            yield server
        finally:
            process.terminate()
            process.wait()


def until(condition, patience=60):
    """For what another process or thread is about to do. `patience` only bounds a test that is failing."""
    give_up = time.monotonic() + patience
    while not (result := condition()):
        assert time.monotonic() < give_up, "It never happened."
        time.sleep(0.01)
    return result
