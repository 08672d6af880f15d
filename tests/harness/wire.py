"""Bare JSON-RPC clients. They cost almost nothing, so what a benchmark times is the server."""

import json
import os
import socket
import subprocess
from http.client import HTTPConnection

from tests.harness.command import brain_fight
from tests.harness.environment import ROOT
from tests.harness.rpc import request, tool_call, tool_result

VERSION = "2025-06-18"
HEADERS = {"content-type": "application/json", "accept": "application/json, text/event-stream"}


class Wire:
    def call(self, tool, /, **arguments):
        return tool_result(self.exchange(tool_call(tool, **arguments)))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


class Pipe(Wire):
    """Starts a server on stdio and shakes hands with it."""

    def __init__(self, environment, command=None):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(
            command or brain_fight(), env=os.environ | environment, cwd=ROOT, bufsize=0, **pipes
        )
        self._lines = open(self.process.stdout.fileno(), "rb", closefd=False)  # noqa: SIM115
        client = {"name": "wire", "version": "1"}
        self.exchange(request("initialize", protocolVersion=VERSION, capabilities={}, clientInfo=client))
        self.write(b'{"jsonrpc":"2.0","method":"notifications/initialized"}')

    def write(self, line):
        self.process.stdin.write(line + b"\n")

    def read(self):
        line = self._lines.readline()
        if not line.endswith(b"\n"):
            raise ConnectionError("The server has gone.")
        return json.loads(line)

    def exchange(self, message):
        self.write(json.dumps(message).encode())
        return self.read()

    def close(self):
        self.process.__exit__(None, None, None)


class Line(Wire):
    """One kept-alive HTTP connection."""

    def __init__(self, url, token=None):
        self.headers = HEADERS | {"mcp-protocol-version": VERSION}
        if token:
            self.headers["authorization"] = f"Bearer {token}"
        self.connection = HTTPConnection(url.removeprefix("http://"), timeout=120)
        self.connection.connect()
        self.connection.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def post(self, message):
        self.connection.request("POST", "/mcp", json.dumps(message).encode(), self.headers)

    def exchange(self, message):
        self.post(message)
        return json.loads(self.connection.getresponse().read())

    def close(self):
        self.connection.close()


LINE = (
    "Eighteen thousand is seven months of rent, and the oven eats three of them before it has baked a thing. "
    "I am fond of your sourdough. I would like it to still have a kitchen in October, so ask for the lease's break "
    "clause before Friday."
)


def play(call, context="Should I quit my job to open a bakery? I have $18,000 saved.", **arguments):
    """Plays a four-turn debate through `call(tool, **arguments)`, yielding each of its five results as it comes."""
    started = _accepted(call("start_debate", context=context, **arguments))
    yield started
    debate = {"conflictId": started["conflictId"]}
    for turn in (1, 2, 3):
        yield _accepted(call("continue_conflict_turn", **debate, afterTurn=turn, lastUtterance=f"{turn} {LINE}"))
    yield _accepted(call("end_inner_conflict", **debate, winner="angel", lastUtterance=f"4 {LINE}"))


def _accepted(result):
    assert result.get("ok") is not False, result
    return result
