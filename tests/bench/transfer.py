"""Peak memory and time of `import` and `export` on SQLite. An argument gives the number of debates."""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import anyio

from core.debate import keys
from core.transfer.export_format import DebateLine
from core.transfer.exporting import json_lines, session_lines
from tests.harness.assistant import SEED
from tests.harness.environment import COMMAND, isolate, variables
from tests.harness.world import World

DEBATES = 100_000
SHAPES = {"one session": None, "50 to a session": 50}
FOR_EVER = variables(history_keep="never", outcome_keep="never", retention_days="never")


async def sample(folder):
    """A four-turn debate with a seed and an outcome, made through the tools."""
    world = World(variables(db_path=folder / "sample.sqlite3"))
    async with world.connect() as assistant:
        *_, ended = await assistant.play(seed=SEED)
        await assistant.report(ended, sentiment="good", outcomeNote="Stayed until April, then left with an offer.")
    *_, line = session_lines(world.engine)
    world.close()
    return line.debate.but(turns=tuple(turn.but(utterance="A spoken line. " * 20) for turn in line.debate.turns))


def copies(debate, count, per_session):
    for number in range(count):
        session_id, at = f"session {number // (per_session or count)}", debate.started_at - count + number
        copy = debate.but(
            id=keys.new_id(session_id, at),
            session_id=session_id,
            started_at=at,
            touched_at=at,
            settlement=debate.settlement.but(at=at),
            outcome=debate.outcome.but(at=at),
            counted=debate.counted.but(at=at),
        )
        yield DebateLine(debate=copy)


def measure(environment, *arguments):
    """Linux starts a child's peak at its parent's size, so a small process in between does the measuring."""
    script = "import os,sys; *_, use = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0); "
    script += "print(use.ru_maxrss, use.ru_utime + use.ru_stime)"
    began = time.perf_counter()
    printed = subprocess.check_output([sys.executable, "-c", script, COMMAND, *arguments], env=os.environ | environment)
    peak, processor = map(float, printed.split()[-2:])
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    return f"{megabytes:.0f} MB at peak, {time.perf_counter() - began:.0f} s ({processor:.0f} s of processor time)"


def main(count=DEBATES):
    isolate()
    for shape, per_session in SHAPES.items():
        with TemporaryDirectory() as name:
            folder = Path(name)
            source, result = folder / "source.jsonl", folder / "result.jsonl"
            with source.open("wb") as file:
                file.writelines(map(str.encode, json_lines(copies(anyio.run(sample, folder), count, per_session))))
            environment = FOR_EVER | variables(db_path=folder / "state.sqlite3")
            print(f"{count:,} debates, {shape}, {source.stat().st_size / 2**20:.0f} MB of JSON Lines")
            print("  import:", measure(environment, "import", source))
            print("  export:", measure(environment, "export", "-o", result))
            with result.open("rb") as file:
                assert sum(line.startswith(b'{"type":"debate"') for line in file) == count


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
