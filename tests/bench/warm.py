"""Debates on a running server whose history is full, against an echo of one line, a debate of each in turn."""

import asyncio
import sys
import time
from itertools import islice
from statistics import mean, median

from tests.bench import workloads
from tests.bench.figures import compare, scratch_storage, timed
from tests.harness.assistant import SEED, connect, on_stdio
from tests.harness.http import running
from tests.harness.rpc import tool_call
from tests.harness.wire import LINE, Line, Pipe

FILLING = 50  # the history cap: these are played first and not counted
DEBATES = 300
CALLS = 5
FLOOR = [sys.executable, "-m", "tests.bench.floor"]


def report(name, calls, echoes):
    calls, echoes = calls[FILLING * CALLS :], echoes[FILLING * CALLS :]
    has_targets = name.startswith("stdio")
    start, turn, end = (calls[index::CALLS] for index in (0, 2, 4))
    print(name)
    compare("  start_debate", median(start), median(echoes), "the floor", 1.7 if has_targets else None)
    compare(
        "  a whole debate",
        median(wholes(calls)),
        median(wholes(echoes)),
        "five of the floor",
        1.3 if has_targets else None,
    )
    # A median leaves out whatever is done only now and then, such as scrubbing.
    compare("  a whole debate, by the mean", mean(wholes(calls)), mean(wholes(echoes)), "five of the floor")
    compare("  the median call", median(calls), median(echoes), "the floor", 1.5)
    print(f"  a turn {median(turn):.2f} ms, an end {median(end):.2f} ms")


def wholes(times):
    return [sum(times[at : at + CALLS]) for at in range(0, len(times), CALLS)]


def with_a_bare_client(name, scripts, ours, floor):
    calls, echoes = [], []
    for script in islice(scripts, FILLING + DEBATES):
        script.play(timed(ours.call, calls))
        for _ in range(CALLS):
            timed(floor.exchange, echoes)(tool_call("echo", text=LINE))
    report(f"{name}, bare client", calls, echoes)


class Stopwatch:
    def __init__(self, client):
        self.client, self.times = client, []

    async def call_tool(self, tool, arguments):
        began = time.perf_counter()
        result = await self.client.call_tool(tool, arguments)
        self.times.append((time.perf_counter() - began) * 1000)
        return result


async def with_the_official_client(name, scripts, connection, floor_connection):
    async with connection as ours, floor_connection as floor:
        ours.client, echo = Stopwatch(ours.client), Stopwatch(floor.client)
        for script in islice(scripts, FILLING + DEBATES):
            started = await ours.start(**script.start)
            for tool, arguments in script.later_calls(started["conflictId"]):
                await ours.call(tool, **arguments)
            for _ in range(CALLS):
                await echo.call_tool("echo", {"text": LINE})
    report(f"{name}, official client", ours.client.times, echo.times)


def over_stdio(name, workload):
    with scratch_storage() as storage:
        asyncio.run(with_the_official_client(name, workload(), on_stdio(storage), on_stdio({}, command=FLOOR)))
    with scratch_storage() as storage, Pipe(storage) as ours, Pipe({}, FLOOR) as floor:
        with_a_bare_client(name, workload(), ours, floor)


def over_http(name, workload):
    with running({}, command=[*FLOOR, "--http"]) as echo:
        with scratch_storage() as storage, running(storage) as server:
            connections = connect(f"{server.url}/mcp"), connect(f"{echo.url}/mcp")
            asyncio.run(with_the_official_client(name, workload(), *connections))
        with (
            scratch_storage() as storage,
            running(storage) as server,
            Line(server.url) as ours,
            Line(echo.url) as floor,
        ):
            with_a_bare_client(name, workload(), ours, floor)


def main():
    over_stdio("stdio, varied debates", workloads.varied)
    over_stdio("stdio, one debate repeated", lambda: workloads.repeated(seeds=(None, SEED)))
    over_http("HTTP, varied debates", workloads.varied)
