"""Opening the SQLite file, sharing its one connection between threads, and naming what goes wrong with it."""

import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from core.refusal import Refusal
from core.store import FORMAT, newer_format, unavailable

BUSY_SECONDS = 15
PAGE_BYTES = 1024

# When SQLite moves rows between pages it can leave copies behind, which secure_delete never finds. Only a row's first
# page is ever moved, so a page of padding pushes the body out to overflow pages, and those are zeroed when freed.
_SCHEMA = (
    """CREATE TABLE IF NOT EXISTS records (
        partition TEXT NOT NULL, sort TEXT NOT NULL, version TEXT NOT NULL, format INTEGER NOT NULL,
        queue TEXT, due INTEGER, padding BLOB NOT NULL, body TEXT NOT NULL, PRIMARY KEY (partition, sort))""",
    "CREATE INDEX IF NOT EXISTS records_due ON records (queue, due, partition, sort) WHERE queue IS NOT NULL",
    "CREATE TABLE IF NOT EXISTS upkeep (deletions INTEGER NOT NULL)",
    "INSERT INTO upkeep SELECT 0 WHERE NOT EXISTS (SELECT * FROM upkeep)",
    f"PRAGMA user_version = {FORMAT}",
)

_CAUSES = {
    sqlite3.SQLITE_FULL: "The disk that holds the database is full.",
    sqlite3.SQLITE_READONLY: "The database file is read-only.",
    sqlite3.SQLITE_CANTOPEN: "The database file cannot be opened.",
    sqlite3.SQLITE_CORRUPT: "The database file is corrupt; restore it from a backup.",
    sqlite3.SQLITE_NOTADB: "The database file is corrupt, or is not a SQLite database.",
    sqlite3.SQLITE_BUSY: "Another program is holding the database locked.",
    sqlite3.SQLITE_IOERR: "The disk failed to read or write the database; it may be full.",
}


class SqliteFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.page_bytes = PAGE_BYTES
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None

    def check(self) -> None:
        """Refuses a file that cannot be opened for writing."""
        try:
            with self.transaction() as connection:
                connection.execute("UPDATE upkeep SET deletions = deletions")
        except Refusal as refusal:
            cause = _cause(refusal.__cause__) if refusal.__cause__ else refusal.message
            raise Refusal(refusal.code, f"{self.path}: {cause}") from None

    def disconnect(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Hold the write lock. Commits made inside become part of this transaction."""
        with self.connected() as connection:
            if connection.in_transaction:
                yield connection
                return
            connection.execute("BEGIN IMMEDIATE")
            with connection:
                yield connection

    def query(self, sql: str, values: Sequence[object]) -> list[Any]:
        with self.connected() as connection:
            return connection.execute(sql, values).fetchall()

    @contextmanager
    def connected(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                if self._connection is None:
                    self._connection = _connect(self.path)
                    # A file that the older server made keeps its own page size.
                    self.page_bytes = self._connection.execute("PRAGMA page_size").fetchone()[0]
                yield self._connection
            except (sqlite3.Error, OSError) as error:
                # The next call connects afresh, so the server recovers as soon as the cause is gone.
                self.disconnect()
                raise unavailable(_cause(error)) from error


def _connect(path: Path) -> sqlite3.Connection:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not path.exists():
        path.touch(mode=0o600)
    connection = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False)
    try:
        _prepare(connection)
    except BaseException:
        connection.close()
        raise
    return connection


def _prepare(connection: sqlite3.Connection) -> None:
    connection.execute("PRAGMA secure_delete = ON")
    connection.execute("PRAGMA synchronous = NORMAL")
    connection.execute(f"PRAGMA wal_autocheckpoint = {4 * 2**20 // PAGE_BYTES}")
    if _checked_format(connection) == FORMAT:
        return
    _enter_wal(connection)
    # Format 1 records are valid as they stand, so this one transaction is the whole upgrade.
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        _checked_format(connection)  # A later release may have had the lock first.
        for statement in _SCHEMA:
            connection.execute(statement)


def _checked_format(connection: sqlite3.Connection) -> int:
    found: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if found > FORMAT:
        raise newer_format(found)
    return found


def _enter_wal(connection: sqlite3.Connection) -> None:
    # Changing the journal mode ignores the busy timeout, and two processes may be opening a new file at once.
    give_up = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            connection.executescript(
                f"PRAGMA page_size = {PAGE_BYTES}; PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL"
            )
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > give_up:
                raise
            time.sleep(0.01)
        else:
            return


def _cause(error: BaseException) -> str:
    if isinstance(error, OSError):
        return f"The database file cannot be made or opened ({error.strerror})."
    return _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, "The database file is damaged.")
