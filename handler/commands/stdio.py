"""Serve MCP on standard input and output."""

import os
import signal
import sys
import threading
from argparse import Namespace
from contextlib import closing, redirect_stdout
from dataclasses import replace

import anyio

from handler.deferring import Deferrer
from handler.logs import start_logging
from handler.protocol.server import build_server
from handler.protocol.stdio_transport import StdioTransport
from handler.services import Services
from handler.settings import Settings
from handler.wiring import wire_server

# After a signal, how long a client that has stopped reading can hold the process up.
EXIT_SECONDS = 3


def run(settings: Settings, options: Namespace) -> None:
    start_logging()
    services = wire_server(settings)
    with closing(services.engine.store), closing(Deferrer()) as deferrer:
        signals = anyio.run(_serve, replace(services, afterwards=deferrer.defer))
    if signals:
        sys.exit(128 + signals[0])


async def _serve(services: Services) -> list[int]:
    """Serves until the input ends or a signal comes, and gives the signals that came."""
    # Files of its own: Python aborts at exit if a thread is still reading sys.stdin.
    source, sink = os.fdopen(sys.stdin.fileno(), "rb", closefd=False), os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    transport = StdioTransport(source, sink, services.stopping)
    signals: list[int] = []

    def on_signal(number: int, frame: object) -> None:
        signals.append(number)
        transport.stop()
        last_resort = threading.Timer(EXIT_SECONDS, os._exit, [128 + number])
        last_resort.daemon = True
        last_resort.start()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, on_signal)
    with redirect_stdout(sys.stderr):
        await transport.serve(build_server(services))
    return signals
