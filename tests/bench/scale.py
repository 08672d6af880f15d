"""A store that has grown, a backlog that has expired, and a server that has run for long."""

import subprocess
import time
from contextlib import closing
from statistics import median
from unittest.mock import patch

from core.clock import SECOND
from core.debate.enums import Verdict
from core.debate.recall_index import RecallIndex
from core.debate.settling import end_debate
from core.debate.starting import Dilemma, start_debate
from core.retention_sweep import sweep
from handler.settings import read_settings
from handler.wiring import wire
from tests.bench.figures import compare, limit, scratch_storage, timed
from tests.harness.assistant import SEED
from tests.harness.environment import variables
from tests.harness.wire import Pipe, play

MANY = 100_000


def fill(storage, debates):
    """All in the bond that is then measured, which is the worst case. They are indexed, but look nothing up."""
    engine = wire(read_settings(storage)).engine
    with closing(engine.store), engine.store.transaction(), patch.object(RecallIndex, "closest", lambda *_, **__: []):
        for number in range(debates):
            started = engine.run(start_debate, Dilemma(context=f"Buy boat {number}?"))
            engine.run(end_debate, started.debate.id, None, Verdict.ANGEL, "Count the mooring fees.")


def starts(*storages):
    servers, times = [Pipe(storage) for storage in storages], [[] for _ in storages]
    for _ in range(300):
        for server, taken in zip(servers, times, strict=True):
            debate_id = timed(server.call, taken)("start_debate", context="Sell boat 7?", seed=SEED)["conflictId"]
            server.call("forget_debate", conflictId=debate_id, confirm=True)
    for server in servers:
        server.close()
    return map(median, times)


def resident_megabytes(process):
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(process.pid)])) / 1024


def main():
    with scratch_storage(history_keep="never") as few, scratch_storage(history_keep="never") as many:
        fill(few, 1_000)
        fill(many, MANY)
        expired = many | variables(history_keep=50, retention_days=0)
        large, small = starts(many, few)
        compare(f"start_debate and its recall with {MANY:,} stored", large, small, "with 1,000", 1.2)
        compare(
            f"start_debate with {MANY:,} expired, doing its share", *starts(expired, few), "with 1,000 and none expired"
        )

        engine, sweeps, began = wire(read_settings(expired)).engine, [], time.perf_counter()
        with closing(engine.store):
            while not (sweeps and sweeps[-1].is_finished):
                sweeps.append(sweep(engine, deadline=engine.clock() + 10 * SECOND))
        removed = sum(done.removed["debates"] for done in sweeps)
        print(f"  {len(sweeps)} sweeps of 10 s removed {removed:,} debates in {time.perf_counter() - began:.0f} s")

    with scratch_storage() as storage, Pipe(storage) as server:
        sizes = []
        for number in range(1, 10_001):
            list(play(server.call, f"Should I lend cousin {number} ${number}?", sessionId=f"session {number % 100}"))
            if number % 2_000 == 0:
                sizes.append(resident_megabytes(server.process))
    limit("resident memory after 10,000 debates", round(sizes[-1]), 120, "MB")
    print(f"  after each 2,000: {', '.join(f'{size:.1f}' for size in sizes)}")
