"""Turns the older server's file into ours, in place."""

import filecmp
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

from core.refusal import Refusal
from infra.older.detection import COPY_SUFFIX, OURS, is_older, old_tables
from infra.sqlite.file import BUSY_SECONDS
from infra.sqlite.store import SqliteStore

_INCREMENTAL = 2
# Another process may take minutes to convert a very large file, and each wait for its lock is only BUSY_SECONDS.
WAITS = 40


def open_converting(store: SqliteStore, convert: Callable[[Path], str]) -> str | None:
    """Checks that the file is ours or the older server's, and writable. Gives what `convert` said, if it was needed."""
    for _ in range(WAITS if is_older(store.path) else 0):
        try:
            return _convert_if_older(store, convert)
        except Refusal as refusal:
            if getattr(refusal.__cause__, "sqlite_errorcode", 0) & 0xFF != sqlite3.SQLITE_BUSY:
                raise
    store.check()
    return _convert_if_older(store, convert)


def _convert_if_older(store: SqliteStore, convert: Callable[[Path], str]) -> str | None:
    """Sets a copy aside, has `convert` write it into the store, and drops the old tables.

    It is one transaction under the write lock: a process that is killed leaves the old tables as they were, and one
    that has waited finds them gone.
    """
    notice = None
    with store.transaction() as connection:
        if tables := old_tables(connection):
            notice = convert(_set_aside(store.path))
            for table in tables:
                connection.execute(f"DROP TABLE {table}")
        # Only a rewrite changes this setting, so it also tells of a conversion that was killed just before its own.
        is_rewritten = connection.execute("PRAGMA auto_vacuum").fetchone()[0] == _INCREMENTAL
    if tables or not is_rewritten:
        _rewrite(store)
    return notice


def _set_aside(path: Path) -> Path:
    unfinished = Path(f"{path}.copying")
    try:
        for leftover in (unfinished, Path(f"{unfinished}-wal"), Path(f"{unfinished}-journal")):
            leftover.unlink(missing_ok=True)
        unfinished.touch(mode=0o600)
        _copy(path, unfinished)
        names = (Path(f"{path}{COPY_SUFFIX}{number if number > 1 else ''}") for number in count(1))
        copy = next(name for name in names if not name.exists() or filecmp.cmp(name, unfinished, shallow=False))
        unfinished.replace(copy)
    except (OSError, sqlite3.Error) as error:
        with suppress(OSError):
            unfinished.unlink()
        message = f"{path} is the older server's database, and was not converted because it cannot be copied ({error})."
        raise Refusal("storage_unavailable", message) from None
    return copy


def _copy(path: Path, target: Path) -> None:
    """Through SQLite, so that what is only in the log comes too. The store's own tables are no part of the copy."""
    with closing(sqlite3.connect(path, timeout=BUSY_SECONDS)) as source, closing(sqlite3.connect(target)) as copy:
        source.backup(copy)
        copy.executescript("PRAGMA journal_mode = DELETE; PRAGMA user_version = 0")
        for table in sorted(OURS):
            copy.execute(f"DROP TABLE {table}")
        copy.execute("VACUUM")


def _rewrite(store: SqliteStore) -> None:
    """The older server left deleted text in free pages, and let other users read the file."""
    # The data is safe by now. Whatever stops this, the next start tries again.
    with suppress(sqlite3.Error, OSError), closing(sqlite3.connect(store.path, timeout=BUSY_SECONDS)) as connection:
        connection.executescript("PRAGMA secure_delete = ON; PRAGMA auto_vacuum = INCREMENTAL; VACUUM")
        store.scrub(0)
        for suffix in ("", "-wal", "-shm"):
            Path(f"{store.path}{suffix}").chmod(0o600)
