"""Opening the SQLite file, sharing its one connection between threads, and naming what goes wrong with it."""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from core.refusal import Refusal
from core.store import FORMAT, SPACE, WouldWait, newer_format, unavailable

T = TypeVar("T")

BUSY_SECONDS = 15
# Long enough for another server's ordinary commit, which is not worth a thread.
HURRIED_SECONDS = 0.003
# Every commit checks that the file is still in its place. A read does only this often.
PLACE_CHECK_SECONDS = 0.1
PAGE_BYTES = 1024
SPACE_OF_ROW = f"(CASE WHEN substr(partition, 1, {len(SPACE)}) = '{SPACE}' THEN partition ELSE '' END)"

# When SQLite moves rows between pages it can leave copies behind, which secure_delete never finds. Only a row's first
# page is ever moved, so a page of padding pushes the body out to overflow pages, and those are zeroed when freed.
_SCHEMA = (
    """CREATE TABLE IF NOT EXISTS records (
        partition TEXT NOT NULL, sort TEXT NOT NULL, version TEXT NOT NULL, format INTEGER NOT NULL,
        queue TEXT, due INTEGER, padding BLOB NOT NULL, body TEXT NOT NULL, PRIMARY KEY (partition, sort))""",
    "CREATE INDEX IF NOT EXISTS records_due ON records (queue, due, partition, sort) WHERE queue IS NOT NULL",
    f"""CREATE INDEX IF NOT EXISTS records_due_by_space ON records ({SPACE_OF_ROW}, queue, due, partition, sort)
        WHERE queue IS NOT NULL""",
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


class _Hurry(threading.local):
    is_on = False
    has_written = False


class SqliteFile:
    """A snapshot only reads, and sees the file as it was at its first read."""

    def __init__(self, path: Path, *, is_snapshot: bool = False) -> None:
        self.path = path
        self._is_snapshot = is_snapshot
        self._hurry = _Hurry()
        self._names = (str(path), f"{os.path.realpath(path)}-wal")
        self._opened: list[int | None] = []
        self._next_check = 0.0
        self.page_bytes = PAGE_BYTES
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None

    def check(self) -> None:
        """Refuses a file that cannot be opened for writing or, for a snapshot, for reading."""
        if self._is_snapshot and not os.path.exists(self.path):  # noqa: PTH110 - Path.exists raises on a closed folder
            raise _no_database(self.path)
        try:
            with self.transaction() as connection:
                if not self._is_snapshot:
                    connection.execute("UPDATE upkeep SET deletions = deletions")
        except Refusal as refusal:
            if refusal.code == "no_database":
                raise
            cause = _cause(refusal.__cause__) if refusal.__cause__ else refusal.message
            raise Refusal(refusal.code, f"{self.path}: {cause}") from None

    def disconnect(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None

    @property
    def is_hurried(self) -> bool:
        return self._hurry.is_on

    def hurried(self, action: Callable[[], T]) -> T:
        """Raises WouldWait if the action's first write finds the file locked, so it can be run again from the start."""
        self._hurry.is_on, self._hurry.has_written = True, False
        try:
            return action()
        finally:
            self._hurry.is_on = False

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Hold the write lock. Commits made inside become part of this transaction."""
        began, waited = time.monotonic(), 0.0
        while True:
            with self.connected() as connection:
                if connection.in_transaction:
                    yield connection
                    return
                if _begin(connection, is_last_try=waited >= BUSY_SECONDS):
                    with connection:
                        yield connection
                    self._hurry.has_written = True
                    return
            if self._hurry.is_on and not self._hurry.has_written and waited >= HURRIED_SECONDS:
                raise WouldWait
            # SQLite's own wait would hold the connection, and with it every call that only reads.
            time.sleep(min(0.0005 + waited / 4, 0.02))
            waited = time.monotonic() - began

    def query(self, sql: str, values: Sequence[object]) -> list[Any]:
        with self.connected() as connection:
            try:
                return connection.execute(sql, values).fetchall()
            except sqlite3.OperationalError:
                # Readers are shut out only for a moment, such as while another program recovers the log.
                with waiting(connection, BUSY_SECONDS):
                    return connection.execute(sql, values).fetchall()

    @contextmanager
    def connected(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                if time.monotonic() >= self._next_check:
                    self._leave_if_moved()
                if self._connection is None:
                    self._connection = _snapshot(self.path) if self._is_snapshot else _connect(self.path)
                    self._connection.execute("SELECT count(*) FROM sqlite_master").fetchone()  # opens the log
                    self._opened = self._inodes()
                    # A file that the older server made keeps its own page size.
                    self.page_bytes = self._connection.execute("PRAGMA page_size").fetchone()[0]
                    self._connection.execute("PRAGMA busy_timeout = 0")
                yield self._connection
            except (sqlite3.Error, OSError) as error:
                # The next call connects afresh, so the server recovers as soon as the cause is gone.
                self.disconnect()
                raise unavailable(_cause(error)) from error

    def _leave_if_moved(self) -> bool:
        """SQLite would go on writing to a file that was deleted or replaced, which the next start would not find."""
        with self._lock:
            self._next_check = time.monotonic() + PLACE_CHECK_SECONDS
            if self._connection is None or self._connection.in_transaction or self._inodes() == self._opened:
                return False
            # What is in the log belongs to the file that was opened, wherever that is now.
            with suppress(sqlite3.Error):
                empty_log(self._connection, 0.1)
            self.disconnect()
            return True

    def _inodes(self) -> list[int | None]:
        return [_inode(name) for name in self._names]


def empty_log(connection: sqlite3.Connection, seconds: float) -> bool:
    """Whether it could be done in that time. Any other program that is reading or writing prevents it."""
    with waiting(connection, seconds):
        return not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]


def _inode(name: str) -> int | None:
    try:
        return os.stat(name).st_ino  # noqa: PTH116 - every read comes here, and a Path costs more than the call
    except OSError:
        return None


def _begin(connection: sqlite3.Connection, *, is_last_try: bool) -> bool:
    try:
        connection.execute("BEGIN IMMEDIATE")
    except sqlite3.OperationalError as error:
        if is_last_try or not _is_busy(error):
            raise
    return connection.in_transaction


def _is_busy(error: sqlite3.OperationalError) -> bool:
    return error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY


@contextmanager
def waiting(connection: sqlite3.Connection, seconds: float) -> Iterator[None]:
    """Outside this, a statement that meets a lock fails at once."""
    connection.execute(f"PRAGMA busy_timeout = {round(seconds * 1000)}")
    try:
        yield
    finally:
        connection.execute("PRAGMA busy_timeout = 0")


def _snapshot(path: Path) -> sqlite3.Connection:
    """Neither makes the file nor upgrades it."""
    uri = f"{path.absolute().as_uri()}?mode=rw"
    connection = sqlite3.connect(uri, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=True)
    try:
        connection.executescript("PRAGMA query_only = ON; BEGIN")
        if _checked_format(connection) == 0:
            raise _no_database(path)
    except BaseException:
        connection.close()
        raise
    return connection


def _no_database(path: Path) -> Refusal:
    return Refusal("no_database", f"There is no database at {path}. Check BRAIN_FIGHT_DB_PATH or BRAIN_FIGHT_TABLE.")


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
    # A copy made by VACUUM INTO comes without a log.
    if _checked_format(connection) == FORMAT and connection.execute("PRAGMA journal_mode").fetchone()[0] == "wal":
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
            if not _is_busy(error) or time.monotonic() > give_up:
                raise
            time.sleep(0.01)
        else:
            return


def _cause(error: BaseException) -> str:
    if isinstance(error, OSError):
        return f"The database file cannot be made or opened ({error.strerror})."
    return _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, "The database file is damaged.")
