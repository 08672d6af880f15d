"""Data in format 2 must stay readable. A new format gets a new fixture, and this one is never regenerated."""

import subprocess
from itertools import chain
from os import environ
from pathlib import Path

import pytest

from core.store import Key, Put, Record, stored_due
from core.transfer.exporting import json_lines, room_lines, session_lines
from core.transfer.people_sections import every_space
from tests.core.transfer.moving import parsed
from tests.core.transfer.test_format_1 import like
from tests.harness.command import brain_fight

FIXTURE = Path(__file__).parents[2] / "fixtures" / "format-2"
EXPORT = parsed((FIXTURE / "export.jsonl").read_text("utf-8"))
WRITTEN_AT = max(line["room"]["active_at"] for line in EXPORT if "room" in line)


def load_records(world):
    for it in parsed((FIXTURE / "records.jsonl").read_text("utf-8")):
        due = it["queue"] and stored_due(it["queue"], it["due"])
        record = Record(Key(it["partition"], it["sort"]), it["version"], it["body"], due, it["format"])
        world.engine.store.commit([Put(record, None)])


def import_export(world):
    command = brain_fight("import", "--allow-expiry", FIXTURE / "export.jsonl")
    subprocess.run(command, env=environ | world.storage, check=True, capture_output=True)


@pytest.mark.both_stores
@pytest.mark.parametrize("load", [load_records, import_export])
async def test_format_2_reads_whole(world, assistant, load):
    load(world)
    world.clock.ahead = WRITTEN_AT - world.clock() + 1_000
    spaces = every_space(world.engine, lambda space: chain(session_lines(space), room_lines(space)))
    assert like(parsed("".join(json_lines(spaces)))[1:], EXPORT[1:]) == EXPORT[1:]

    assert (await assistant.standing())["forecasts"] == {"count": 1, "brier": 0.09}
    started = await assistant.start("Should I sell the bakery, or renew the lease?")
    assert "It came down to the lease." in started["performance_instructions"]
    (room,) = (await assistant.call("list_sessions"))["sessions"]
    findings = (await assistant.call("get_session_status", session_id=room["session_id"]))["findings"]
    assert [(it["status"], it["quote_found"]) for it in findings] == [("agreed", True), ("open", False)]
