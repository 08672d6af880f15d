"""Starts our Python processes from one that has the libraries imported already, which saves a second on each.

A test still gets a process of its own, with its own environment, files and signals, and imports our code afresh.
"""

import gc
import json
import os
import runpy
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from importlib import import_module
from pathlib import Path

LIBRARIES = (
    "boto3",
    "botocore.config",
    "jinja2",
    "mangum",
    "markdown_it",
    "mcp.server",
    "starlette.applications",
    "uvicorn",
)
_CLIENT = Path(__file__).with_name("fork_client.py")
_address = None  # while forking is allowed, a function that gives the server's address


def quickly(module, *arguments, otherwise=None):
    """A command that acts as `python -m module`. Where forking is not allowed, it is `otherwise` or that itself."""
    if _address:
        return [sys.executable, "-IS", str(_CLIENT), _address(), module, *arguments]
    return [*(otherwise or (sys.executable, "-m", module)), *arguments]


@contextmanager
def forking():
    """The server starts when it is first needed."""
    global _address
    with ExitStack() as stack:

        @cache
        def address():
            path = f"{stack.enter_context(tempfile.TemporaryDirectory())}/socket"
            with socket.create_server(path, family=socket.AF_UNIX) as listener:
                command = [sys.executable, "-P", __file__, str(listener.fileno())]
                server = subprocess.Popen(command, stdin=subprocess.DEVNULL, pass_fds=[listener.fileno()])
            stack.enter_context(server)
            stack.callback(server.kill)
            return path

        _address = address
        try:
            yield
        finally:
            _address = None


def _accept(listener):
    """Returns only in a new process, with the connection to the client that asked for it."""
    for name in LIBRARIES:
        import_module(name)
    gc.freeze()
    parent = os.getppid()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    listener.settimeout(5)
    while os.getppid() == parent:
        try:
            connection, _ = listener.accept()
        except TimeoutError:
            continue
        if os.fork() == 0:
            listener.close()
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            return connection
        connection.close()
    sys.exit()


def _supervise(connection, child):
    """Passes the client's signals to the child, and the child's exit status to the client."""

    def pass_signals():
        with suppress(OSError):
            while number := connection.recv(1):
                os.kill(child, number[0])
        with suppress(OSError):
            os.kill(child, signal.SIGKILL)

    threading.Thread(target=pass_signals, daemon=True).start()
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    with suppress(OSError):
        connection.sendall(str(status).encode())
    os._exit(0)


def _become(connection):
    size, files, _, _ = socket.recv_fds(connection, 8, 3)
    arguments, environment, folder = json.loads(connection.recv(int(size), socket.MSG_WAITALL))
    child = os.fork()
    for number, file in enumerate(files):
        if not child:
            os.dup2(file, number)
        os.close(file)
    if child:
        _supervise(connection, child)
    connection.close()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    # The old ones remember what kind of file they were opened on.
    sys.stdin, sys.stdout = open(0, closefd=False), open(1, "w", closefd=False)  # noqa: SIM115
    sys.stderr = open(2, "w", 1, errors="backslashreplace", closefd=False)  # noqa: SIM115
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.path.insert(0, str(Path(__file__).parents[2]))
    sys.argv = arguments
    runpy.run_module(arguments[0], run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    _become(_accept(socket.socket(fileno=int(sys.argv[1]))))
