"""Faults that the tests run small and the benchmarks run at full size. Each asserts what must hold."""

import sqlite3
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPException
from itertools import count
from random import Random

from core.debate.enums import Domain
from core.retention_sweep import sweep
from tests.faults.audit import require_sound
from tests.faults.workload import OWNERS_TOKEN, invite, lost, one_round
from tests.harness.environment import variables
from tests.harness.http import running
from tests.harness.wire import Line
from tests.harness.world import World


def kill_under_load(path, kills, seed=0):
    """Two servers on one file serve the same three people, and each is killed at random. Counts the writes by step."""
    storage = variables(db_path=path, history_keep="never", http_token=OWNERS_TOKEN)
    acknowledged = defaultdict(list)

    def use(server, name, session, rounds):
        with Line(server.url, tokens[name]) as line:
            for serial in rounds:
                for write in one_round(line.call, name, serial, sessionId=session):
                    acknowledged[name, session].append(write)

    def use_until_killed(server, name, session):
        with suppress(ConnectionError, HTTPException):
            use(server, name, session, count(1))

    def victim(number):
        random = Random(seed + number)
        for life in range(kills // 2):
            with running(storage) as server, ThreadPoolExecutor(len(tokens)) as pool:
                # A whole round first, so that the kill meets writes and not imports.
                use(server, random.choice(list(tokens)), session := f"{number} {life}", [0])
                users = [pool.submit(use_until_killed, server, name, session) for name in tokens]
                time.sleep(random.uniform(0, 1))
                has_survived = server.process.poll() is None
                server.process.kill()
                for user in users:
                    user.result()
                assert has_survived, server.output

    with closing(World(storage)) as world:
        tokens = invite(world.engine, 3)
    with ThreadPoolExecutor() as pool:
        list(pool.map(victim, range(2)))
    with running(storage) as server:
        for (name, session), writes in acknowledged.items():
            with Line(server.url, tokens[name]) as line:
                assert lost(line.call, writes) == []
                _check_totals_after_a_kill(line, session, writes)
    steps = Counter(write.step for writes in acknowledged.values() for write in writes)
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    with closing(World(storage)) as world:
        require_sound(world.dump(), spare_blocks=spare_blocks(steps["start"]))
    return steps


def _check_totals_after_a_kill(line, session, writes):
    """The last call may have been committed and not answered, but never in part."""
    started = [line.call("find_debates", conflictId=it.id)["debates"][0] for it in writes if it.step == "start"]
    scored, answered = sum(it["status"] == "settled" for it in started), sum("happened" in it for it in started)
    standing = line.call("get_relationship", sessionId=session)
    assert (standing["relationship"]["totalConflicts"], standing["forecasts"]["count"]) == (scored, answered)


def crowd(path, clients, *, people, rounds=None, seconds=None):
    """Clients work at once, five to a session, while another process sweeps. Gives the number of rounds.

    Everyone uses the same session ids.
    """
    storage = variables(db_path=path, history_keep=2, retention_days=0, http_token=OWNERS_TOKEN)
    domains, is_done = list(Domain), threading.Event()

    def place(number):
        group, domain = divmod(number, len(domains))
        session, person = divmod(group, people)
        return list(tokens)[person], {"sessionId": f"session {session}", "domain": domains[domain]}

    def client(number):
        (name, bond), writes = place(number), []
        with Line(server.url, tokens[name]) as line:
            for serial in count(1):
                writes += one_round(line.call, name, f"{number} {serial}", **bond)
                if serial == rounds or (seconds and time.monotonic() - began > seconds):
                    break
        return serial, writes

    def sweeper():
        while not is_done.wait(0.2):
            sweep(world.engine)
        sweep(world.engine)

    with closing(World(storage)) as world, running(storage) as server, ThreadPoolExecutor(clients + 1) as pool:
        tokens = invite(world.engine, people)
        sweeping, began = pool.submit(sweeper), time.monotonic()
        try:
            played = list(pool.map(client, range(clients)))
        finally:
            is_done.set()
        sweeping.result()
        for number, (total, writes) in enumerate(played):
            name, bond = place(number)
            first = number - number % len(domains)
            in_session = sum(total for total, _ in played[first : first + len(domains)])
            with Line(server.url, tokens[name]) as line:
                standing = line.call("get_relationship", **bond)
                assert (standing["relationship"]["totalConflicts"], standing["forecasts"]["count"]) == (
                    total,
                    in_session,
                )
                assert (
                    lost(line.call, [it for it in writes if it.step in ("plan", "park", "log", "room", "message")])
                    == []
                )
                capped = [it.id for it in writes if it.step in ("end", "unscored")]
                assert [it for it in capped if "debates" in line.call("find_debates", conflictId=it)] == capped[-2:]
        everything = [write for _, writes in played for write in writes]
        _check_mentioned_once(everything, dump := world.dump())
        total = sum(total for total, _ in played)
        require_sound(dump, spare_blocks=spare_blocks(total))
        assert '"ERROR"' not in server.output
    return total


def _check_mentioned_once(writes, dump):
    """Each day to look back that has come was mentioned by one start, or is still waiting for one."""
    mentioned = [it["conflictId"] for write in writes for it in write.result.get("lookBack", ())]
    reminders = "".join(body for (_, sort), body in dump.items() if "reminder#" in sort)
    logged = [write.id for write in writes if write.step == "log"]
    assert sorted(mentioned) == sorted(it for it in logged if it not in reminders)


def spare_blocks(rounds):
    """A round deletes about a kilobyte of slots and reminders unread, and each is rounded to a block by chance."""
    return 5 + rounds // 16
