"""Data in format 1 must stay readable. A new format gets a new fixture, and this one is never regenerated."""

import json
import re
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest

from core.arena import moderating
from core.refusal import Refusal
from core.retention_sweep import sweep
from core.store import Due, Key, Put, Queue, Record
from infra.dynamodb import DynamoStore, connect
from infra.sqlite import file
from tests.core.transfer.moving import export, parsed, restore
from tests.harness.world import World

FIXTURE = Path(__file__).parents[2] / "fixtures" / "format-1"
EXPORT = (FIXTURE / "export.jsonl").read_text("utf-8")
RECORDS = parsed((FIXTURE / "records.jsonl").read_text("utf-8"))
WRITTEN_AT = max(line["room"]["active_at"] for line in parsed(EXPORT) if "room" in line)


def load_file(path):
    path.parent.mkdir()
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.executescript((FIXTURE / "schema.sql").read_text())
        values = ":partition, :sort, :version, :format, :queue, :due, zeroblob(4096), :body"
        connection.executemany(f"INSERT INTO records VALUES ({values})", RECORDS)


def load_table(table):
    with closing(connect()) as client:
        for record in RECORDS:
            texts = {"pk": record["partition"], "sk": record["sort"], "ver": record["version"], "body": record["body"]}
            item = {name: {"S": text} for name, text in texts.items()} | {"fmt": {"N": str(record["format"])}}
            if record["queue"]:
                shard = zlib.crc32(record["partition"].encode()) % 8
                item |= {"due_queue": {"S": f"{record['queue']}#{shard}"}, "due_at": {"N": str(record["due"])}}
            client.put_item(TableName=table, Item=item)


@pytest.fixture(params=["records", "export"])
def world(request, storage):
    if request.param == "records" and "BRAIN_FIGHT_TABLE" in storage:
        load_table(storage["BRAIN_FIGHT_TABLE"])
    elif request.param == "records":
        load_file(Path(storage["BRAIN_FIGHT_DB_PATH"]))
    with closing(World(storage)) as world:
        world.clock.ahead = WRITTEN_AT - world.clock() + 1_000
        if request.param == "export":
            restore(world.engine, EXPORT)
        yield world


def test_the_fixture_has_every_kind_of_record():
    kinds = {re.match(r"(state#|slot#)?[a-z]+", it["sort"])[0] for it in RECORDS if it["partition"] != "rooms"}
    assert kinds == {"session", "state#stage", "state#bond", "state#ledger", "debate", "alias"} | {
        *("slot#history", "slot#outcomes", "head", "about", "log", "held", "seat", "receipt", "rubble")
    }
    assert any("room" in json.loads(it["body"]) for it in RECORDS if it["partition"] == "rooms")


@pytest.mark.both_stores
async def test_format_1_reads_whole(world, assistant):
    header, *lines = parsed(export(world.engine))
    assert header["version"] == 2
    assert like(lines, parsed(EXPORT)[1:]) == parsed(EXPORT)[1:]
    await check_debates(assistant)
    await check_rooms(world, assistant)
    assert sweep(world.services(history_keep=3).engine).removed["debates"] == 2


def like(value, model):
    """The value less the keys that later formats have added."""
    if isinstance(value, dict) and isinstance(model, dict):
        return {key: like(value[key], model[key]) for key in value if key in model}
    if isinstance(value, list) and isinstance(model, list):
        return [like(*pair) for pair in zip(value, model, strict=True)]
    return value


def test_a_format_1_file_is_marked_as_format_2_and_no_record_is_touched(sqlite):
    path = Path(sqlite["BRAIN_FIGHT_DB_PATH"])
    load_file(path)
    with closing(World(sqlite)) as world:
        assert world.engine.store.query("PRAGMA user_version", ()) == [(2,)]
        assert world.dump() == {(it["partition"], it["sort"]): it["body"] for it in RECORDS}


def test_an_upgrade_that_stops_half_way_leaves_format_1_and_can_be_repeated(sqlite, monkeypatch):
    path = Path(sqlite["BRAIN_FIGHT_DB_PATH"])
    load_file(path)
    with monkeypatch.context() as patch, pytest.raises(Refusal):
        patch.setattr(file, "_SCHEMA", (*file._SCHEMA, "the power fails"))
        World(sqlite)
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (1,)
    with closing(World(sqlite)) as world:
        assert len(world.dump()) == len(RECORDS)


@pytest.mark.on_dynamodb
def test_what_format_2_files_under_a_fixed_time_is_where_format_1_never_looks(storage):
    with closing(DynamoStore(connect(), storage["BRAIN_FIGHT_TABLE"])) as store:
        records = [Record(Key("p", str(format_)), "v", "{}", Due(Queue.FIXED, 0), format_) for format_ in (1, 2)]
        store.commit([Put(record, None) for record in records])
        filed = {it["fmt"]["N"]: it["due_queue"]["S"] for it in store.client.scan(TableName=store.table)["Items"]}
        assert [format_ for format_, name in filed.items() if re.fullmatch(r"fixed#[0-7]", name)] == ["1"]
        assert [store.get(key) for key in store.due(Queue.FIXED, 0)] == records


async def check_debates(assistant):
    bakery = await assistant.whole(*await assistant.debates(domain="career"))
    assert (bakery["winner"], bakery["nextStep"], bakery["revisitOn"]) == ("angel", "Ring the landlord", "2099-04-01")
    assert [turn["utterance"] for turn in bakery["transcript"]] == ["Hang up the apron.", "Count it first."]
    assert bakery["outcome"]["earlierNotes"] == ["Staying until April."]
    career, health = await assistant.standing(domain="career"), await assistant.standing(domain="health")
    assert (career["track_record"]["devilGoodCount"], career["recent_outcomes"][0]["outcomeNote"]) == (
        1,
        "Left in April.",
    )
    assert (health["relationship"]["devilRespect"], health["milestones_reached"]) == (0.6, ["devil_streak_5"])
    assert len(health["recent_memory"]) == 5
    assert (await assistant.whole({"conflictId": "old-settled-id"}))["conflictId"] == "old-open-id"
    assert [it["context"] for it in await assistant.debates(sessionId="家 a/b")] == ["Repaint the hallway?"]
    assert (await assistant.call("continue_conflict_turn"))["turn"]["index"] == 3


async def check_rooms(world, assistant):
    rooms = {it["topic"]: it["session_id"] for it in (await assistant.call("list_sessions"))["sessions"]}
    assert list(rooms) == ["Vim or Emacs?", "Tabs or spaces?", "The dog"]
    assert (await assistant.log(rooms["Vim or Emacs?"]))[0] == ("user", "Be brief.")
    world.engine.run(moderating.resume, rooms["Tabs or spaces?"])
    assert {("Claude", "Tabs."), ("Codex", "Spaces.")} <= set(await assistant.log(rooms["Tabs or spaces?"]))
    world.engine.run(moderating.complete, rooms["The dog"], "Claude")
    assert (await assistant.scores(domain="relationships"))["recentWinner"] == "angel"
