import sqlite3
import stat
from contextlib import closing

import pytest

from core.refusal import Refusal
from core.store import Delete, Key, Put, Record, Scrub
from infra.sqlite.store import SqliteStore
from tests.harness.assistant import on_stdio
from tests.harness.http import until


@pytest.fixture
def path(world):
    return world.engine.store.path


def test_the_file_and_its_folder_are_private(path):
    modes = {it.name: stat.S_IMODE(it.stat().st_mode) for it in (path.parent, *path.parent.iterdir())}
    assert modes == {"data": 0o700, "state.sqlite3": 0o600, "state.sqlite3-wal": 0o600, "state.sqlite3-shm": 0o600}


def test_a_file_from_a_later_release_is_refused_untouched(tmp_path):
    with closing(sqlite3.connect(tmp_path / "later")) as connection:
        connection.execute("PRAGMA user_version = 3")
    before = (tmp_path / "later").read_bytes()
    with pytest.raises(Refusal, match="Upgrade"):
        SqliteStore(tmp_path / "later").check()
    assert (tmp_path / "later").read_bytes() == before


@pytest.mark.parametrize(
    ("vacuum_after", "deletions", "thorough", "shrinks"),
    [(25, 24, False, False), (25, 25, False, True), (25, 25, True, True), (1, 1, False, True), (None, 30, True, False)],
)
def test_space_is_given_back_after_enough_deletions(tmp_path, vacuum_after, deletions, thorough, shrinks):
    keys = [Key("p", str(number)) for number in range(deletions)]
    with closing(SqliteStore(tmp_path / "file", vacuum_after=vacuum_after)) as store:
        store.commit([Put(Record(key, "v", "x" * 20_000), None) for key in keys])
        store.scrub(0)
        full = store.path.stat().st_size
        for key in keys:
            store.commit([Delete(key, "v")])
            store.scrub(1, Scrub.THOROUGH if thorough else Scrub.NOW)
        assert (store.path.stat().st_size < full) is shrinks


async def test_the_default_path_is_the_older_servers(tmp_path):
    async with on_stdio({"HOME": str(tmp_path), "BRAIN_FIGHT_DB_PATH": ""}) as assistant:
        await assistant.start()
    assert (tmp_path / ".brain-fight-mcp" / "state.sqlite3").is_file()


@pytest.mark.parametrize("closes", [True, False])
async def test_what_a_burst_of_starts_abandons_leaves_the_file_by_itself(world, assistant, path, closes):
    def is_gone():
        return not any(b"Zebulon" in file.read_bytes() for file in path.parent.iterdir())

    for context in ("Call Zebulon?", "Text Zebulon?", "Write to Zebulon?", "Sell the van?"):
        await assistant.start(context)
    if closes:
        world.close()
    assert is_gone() if closes else until(is_gone)
