"""Each fault gives a clear error, and the same server recovers when the cause is gone."""

import resource
import shutil
import sqlite3
from contextlib import closing

import anyio
import pytest

from tests.harness.environment import COMMAND
from tests.harness.wire import Pipe


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="Limiting another process needs Linux.")
def test_a_full_disk(sqlite):
    with Pipe(sqlite, [COMMAND]) as server:
        debate_id = server.call("start_debate", context="Sell the van?")["conflictId"]
        _, unlimited = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1, unlimited))
        refusal = server.call("end_inner_conflict", conflictId=debate_id, winner="devil")
        assert (refusal["error"], "full" in refusal["message"]) == ("storage_unavailable", True)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
        scores = server.call("end_inner_conflict", conflictId=debate_id, winner="angel")["relationship"]
        assert (scores["recentWinner"], scores["totalConflicts"]) == ("angel", 1)


def read_only(content):
    # Permissions do not bind root. SQLite also takes a file as read-only if its header names a later write version.
    return content[:18] + b"\x03" + content[19:]


def not_a_database(content):
    return b"Dear diary. " * 400


def corrupt(content):
    return content[:2048] + b"\xff" * (len(content) - 2048)


@pytest.mark.parametrize(
    ("damage", "cause"), [(read_only, "read-only"), (not_a_database, "corrupt"), (corrupt, "corrupt")]
)
async def test_a_bad_file(world, damage, cause):
    store = world.engine.store
    async with world.connect() as assistant:
        debate = await assistant.start()
        world.close()
        sound = store.path.read_bytes()
        store.path.write_bytes(damage(sound))
        assert cause in (await assistant.refusal("end_inner_conflict"))["message"]
        store.path.write_bytes(sound)
        assert (await assistant.end(debate))["relationship"]["totalConflicts"] == 1


async def test_a_file_that_another_program_keeps_locked(world, monkeypatch):
    monkeypatch.setattr("infra.sqlite.file.BUSY_SECONDS", 0.05)
    async with world.connect() as assistant:
        with closing(sqlite3.connect(world.engine.store.path, isolation_level=None)) as other:
            other.execute("BEGIN IMMEDIATE")
            assert "locked" in (await assistant.refusal("start_debate", context="Sell the van?"))["message"]
        await assistant.start()


async def test_a_program_that_keeps_reading_delays_the_scrub_but_not_the_call(world, assistant, monkeypatch):
    monkeypatch.setattr("infra.sqlite.scrubbing.CHECKPOINT_SECONDS", 0.2)
    path = world.engine.store.path
    first, second = [(await assistant.settle(context))["conflictId"] for context in ("Zebulon?", "Sell the van?")]
    with closing(sqlite3.connect(path, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM records").fetchone()
        assert (await assistant.call("forget_debate", conflictId=first, confirm=True))["forgotten"]
    await assistant.call("forget_debate", conflictId=second, confirm=True)
    assert not any(b"Zebulon" in file.read_bytes() for file in path.parent.iterdir())


async def test_only_the_call_that_writes_waits_for_another_programs_lock(world, assistant):
    await assistant.settle()
    with closing(sqlite3.connect(world.engine.store.path, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        async with anyio.create_task_group() as calls:
            calls.start_soon(assistant.settle, "Sell the van?")
            # The lock is released from this event loop, so a call that held the loop or the connection would fail.
            for _ in range(20):
                assert (await assistant.scores())["totalConflicts"] == 1
            other.execute("ROLLBACK")
    assert (await assistant.scores())["totalConflicts"] == 2


@pytest.mark.parametrize("removed", ["the folder", "state.sqlite3*", "state.sqlite3", "state.sqlite3-*"])
async def test_a_debate_started_after_the_data_was_removed_is_there_for_the_next_server(world, assistant, removed):
    await assistant.settle()
    folder = world.engine.store.path.parent
    world.engine.store.close()  # The assistant's server has a connection of its own, which stays open.
    if removed == "the folder":
        shutil.rmtree(folder)
    for file in folder.glob(removed):
        file.unlink()
    debate = await assistant.start("Sell the van?")
    async with world.connect() as restarted:
        assert (await restarted.whole(debate))["context"] == "Sell the van?"
