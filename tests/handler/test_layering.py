"""What import-linter cannot see: `handler` may pass a `Work` on, but never reads or writes a record itself."""

import ast

import pytest

from tests.harness.environment import ROOT

RECORD_NAMES = {"Stored", "Key", "Record", "Put", "Delete", "Due", "decode"}
RECORD_METHODS = {"get", "record", "records", "adopt", "put", "delete", "erase", "page", "commit"}


def uses_of_records(source):
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.ImportFrom(module="core.store" | "core.unit_of_work"):
                yield from (alias.name for alias in node.names if alias.name in RECORD_NAMES)
            case ast.Attribute(ast.Name("work" | "store") | ast.Attribute(attr="store"), name) if (
                name in RECORD_METHODS
            ):
                yield name
            case ast.Attribute(attr="Stored"):
                yield "Stored"


def test_handler_defines_reads_and_writes_no_stored_record():
    paths = list((ROOT / "handler").rglob("*.py"))
    assert len(paths) > 50
    assert [(path.name, use) for path in paths for use in uses_of_records(path.read_text("utf-8"))] == []


@pytest.mark.parametrize(
    "source",
    [
        "from core.unit_of_work import Stored, Work",
        "class Note(unit_of_work.Stored): ...",
        "work.put(note)",
        "services.engine.store.get(key)",
    ],
)
def test_a_record_in_handler_would_be_noticed(source):
    assert list(uses_of_records(source))
