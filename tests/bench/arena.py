"""How soon a waiter wakes, what waiters cost everyone else, and whether a long room is slower to poll."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from random import Random
from statistics import mean, median

from core.arena import repository
from tests.bench.figures import compare, limit, scratch_storage, timed
from tests.harness.dynamo import fresh_table, moto_server
from tests.harness.environment import variables
from tests.harness.http import running, until
from tests.harness.rpc import tool_call
from tests.harness.wire import Line, Pipe, play
from tests.harness.world import World


def open_room(client):
    return client.call("create_session", topic="Tabs?", agent_a="A", agent_b="B", max_rounds=0)["session_id"]


def wake(name, storage, target):
    random, delays = Random(0), []
    with Pipe(storage) as speaker, Pipe(storage) as waiter, ThreadPoolExecutor() as pool:
        for _ in range(30):
            room = open_room(speaker)
            waiting = pool.submit(waiter.call, "wait_for_reply", session_id=room, agent_name="B")
            time.sleep(random.uniform(0.2, 0.7))
            speaker.call("send_message", session_id=room, agent_name="A", content="Spaces")
            assert timed(waiting.result, delays)()["messages"]
    limit(f"slowest of 30 wakes on {name} (median {median(delays):.0f} ms)", round(max(delays)), target, "ms")


def crowded(storage):
    world = World(storage)

    def waiters(opened):
        work = world.engine.work()
        return sum(repository.seat(work, repository.load(work, room), "B").waiting_until > 0 for room in opened)

    def debates(times):
        for _ in range(100):
            list(play(timed(client.call, times)))

    alone, beside, leaving = [], [], []
    with running(storage) as server, Line(server.url) as client:
        opened = [open_room(client) for _ in range(50)]
        for _ in range(4):
            debates(alone)
            with ExitStack() as stack:
                for room in opened:
                    waiting = tool_call("wait_for_reply", session_id=room, agent_name="B", timeout_seconds=300)
                    stack.enter_context(Line(server.url)).post(waiting)
                    time.sleep(0.007)
                until(lambda: waiters(opened) == 50)
                debates(beside)
            timed(until, leaving)(lambda: waiters(opened) == 0)
    world.close()
    compare("median debate call beside 50 waiters", median(beside), median(alone), "with none")
    compare("mean debate call beside 50 waiters", mean(beside), mean(alone), "with none")
    print(f"  all 50 waits had ended within {max(leaving):.0f} ms of their clients leaving")


def long_room(storage):
    with Pipe(storage) as client:
        opened = {length: open_room(client) for length in (1000, 10)}
        for length, room in opened.items():
            for number in range(length):
                client.call("send_message", session_id=room, agent_name="AB"[number % 2], content=f"Point {number}")
        times = {length: [] for length in opened}
        for _ in range(500):
            for length, room in opened.items():
                poll = timed(client.call, times[length])
                polled = poll("wait_for_reply", session_id=room, agent_name="B", after=length, timeout_seconds=0)
                assert polled["timed_out"]
    compare("a poll of a 1,000-message room", median(times[1000]), median(times[10]), "of a 10-message room")


def main():
    with scratch_storage() as storage:
        wake("SQLite", storage, 150)
        with moto_server(), fresh_table() as table:
            wake("DynamoDB", variables(table=table), 1000)
        crowded(storage)
        long_room(storage)
