"""Tells whose a SQLite file is. Every start runs this, so it imports nothing heavy."""

import glob
import sqlite3
from contextlib import closing
from pathlib import Path

from core.refusal import Refusal
from infra.sqlite.file import BUSY_SECONDS

OURS = {"records", "upkeep"}
COPY_SUFFIX = ".older"

# Another program may well have a table called `conflicts`, but not with these columns.
_SIGNATURES = {
    "debate_turns": {"conflict_id", "turn_index", "speaker"},
    "decision_outcomes": {"conflict_id", "actual_choice"},
    "relationship_milestones": {"session_id", "milestone_key"},
    "active_conflicts": {"session_id", "context", "core_disagreement"},
    "conflicts": {"session_id", "context", "angel_position"},
    "relationship_state": {"session_id", "angel_respect"},
}


def all_tables(connection: sqlite3.Connection) -> set[str]:
    rows = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*'")
    return {name for (name,) in rows}


def old_tables(connection: sqlite3.Connection) -> list[str]:
    """Those of the older server's tables that are there, each before any that it refers to."""
    present = all_tables(connection)
    return [name for name, columns in _SIGNATURES.items() if name in present and columns <= _columns(connection, name)]


def is_older(path: Path) -> bool:
    """Refuses another program's file. It must look before the store does, which adds its tables to what it opens."""
    # Closing a writable connection would fold a log into the file, and a read-only one would leave a new log behind.
    mode = "ro" if Path(f"{path}-wal").exists() else "rw"
    try:
        with closing(
            sqlite3.connect(f"{path.absolute().as_uri()}?mode={mode}", timeout=BUSY_SECONDS, uri=True)
        ) as connection:
            old, tables = old_tables(connection), all_tables(connection)
    except sqlite3.Error:
        return False  # The store makes a missing file, and says what is wrong with any other.
    if tables and not old and not tables >= OURS:
        raise Refusal(
            "foreign_database",
            f"{path} is another program's database, so it was left alone; set BRAIN_FIGHT_DB_PATH to another file.",
        )
    return bool(old)


def copies(path: Path) -> list[Path]:
    """The copies that conversions of this file have set aside."""
    return sorted(path.parent.glob(f"{glob.escape(path.name)}{COPY_SUFFIX}*"))


def _columns(connection: sqlite3.Connection, table: str) -> set[str]:
    return {name for (name,) in connection.execute("SELECT name FROM pragma_table_info(?)", (table,))}
