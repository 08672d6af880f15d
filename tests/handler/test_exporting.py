import csv
import io
from contextlib import closing

import pytest

from handler.settings import read_settings
from handler.wiring import wire_command
from tests.core.transfer.moving import export
from tests.handler.transfer_commands import complaint, on_a_terminal, output, run
from tests.harness.assistant import on_stdio
from tests.harness.environment import variables
from tests.harness.world import World

CONTEXT = "表哥想借两万块，要不要借？"
LEGACY_LOCALE = {"LC_ALL": "C", "PYTHONIOENCODING": "ascii", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


@pytest.fixture(autouse=True)
async def _one_decision(assistant):
    await assistant.report(await assistant.settle(CONTEXT), outcomeNote="=半年了还没还")
    await assistant.open_room()


async def test_an_export_is_utf8_whatever_the_locale(world, storage):
    assert output(storage | LEGACY_LOCALE, "export") == export(world.engine).encode()


async def test_the_decisions_come_as_csv_and_markdown(storage):
    (row,) = csv.DictReader(io.StringIO(output(storage, "export", "--format", "CSV").decode("utf-8-sig")))
    assert (row["Dilemma"], row["Note"]) == (CONTEXT, "'=半年了还没还")
    page = output(storage, "export", "--format", "markdown", "-o", "/dev/stdout").decode()
    assert page.startswith("# Decisions\n") and CONTEXT in page


async def test_a_file_is_private_and_progress_shows_on_a_terminal(world, storage, tmp_path):
    path = tmp_path / "backup.jsonl"
    path.write_text("An earlier backup")
    assert "Exporting: 1 records" in on_a_terminal(storage, "export", "-o", path)
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (export(world.engine).encode(), 0o600)


async def test_a_failed_export_leaves_the_earlier_file_as_it_was(world, storage, tmp_path):
    path = tmp_path / "backups" / "backup.jsonl"
    path.parent.mkdir()
    path.write_text("An earlier backup")
    with world.engine.store.transaction() as connection:
        connection.execute("UPDATE records SET body = '{' WHERE sort = 'head'")
    assert "is damaged" in complaint(storage, "export", "-o", path)
    assert [it.read_text() for it in path.parent.iterdir()] == ["An earlier backup"]


async def test_an_output_that_cannot_be_used_is_named(storage, tmp_path):
    missing = tmp_path / "missing" / "backup.jsonl"
    assert f"{missing} cannot be written (No such file" in complaint(storage, "export", "-o", missing)


@pytest.mark.parametrize("suffix", ["", "-wal", ".older"])
async def test_an_export_never_replaces_the_database_its_log_or_the_older_copy(world, storage, suffix):
    database = storage["BRAIN_FIGHT_DB_PATH"]
    world.engine.store.path.with_suffix(".sqlite3.older").touch()
    assert "is the database itself" in complaint(storage, "export", "-o", database + suffix)


async def test_a_mistyped_path_or_an_empty_store_replaces_no_backup(world, tmp_path):
    path, backup = tmp_path / "mistyped" / "state.sqlite3", tmp_path / "backup.jsonl"
    backup.write_text(export(world.engine), "utf-8")
    mistyped = variables(db_path=path)
    assert f"no database at {path}" in complaint(mistyped, "export", "-o", backup)
    assert f"no database at {path}" in complaint(mistyped, "retention", "--dry-run")
    assert not path.parent.exists()
    World(mistyped).close()
    assert "The store is empty" in complaint(mistyped, "export", "-o", backup)
    assert backup.read_text("utf-8") == export(world.engine)


async def test_commands_use_the_servers_retention_where_their_own_is_unset(world, storage):
    def debates(**settings):
        done = run(storage | variables(**settings), "export")
        return done.stdout.count(b'"type":"debate"'), b"left out" in done.stderr

    async with world.connect(history_keep="never") as assistant:
        for number in range(52):
            await assistant.settle(f"Sell van {number}?")
    assert debates() == (50, True)
    async with on_stdio(storage | variables(history_keep="never")):
        pass
    output(storage, "retention")
    assert (debates(outcome_keep=3), debates(history_keep=3)) == ((53, False), (3, False))


async def test_an_export_from_sqlite_is_of_one_moment(world, storage, assistant):
    before = export(world.engine)
    engine = wire_command(read_settings(storage), only_reads=True).engine
    with closing(engine.store):
        await assistant.settle("Sell the van?")
        await assistant.open_room()
        assert export(engine) == before


async def test_no_credential_is_exported(world, storage):
    with world.engine.store.transaction() as connection:
        connection.execute(
            "INSERT INTO records (partition, sort, version, format, padding, body) "
            "VALUES ('moderator', 'generated', 'v', 1, '', '{\"hash\":\"SECRET\"}')"
        )
    assert b"SECRET" not in output(storage | variables(http_token="SECRET", moderator_key="SECRET2"), "export")
