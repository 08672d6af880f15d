"""The store as one SQLite file, which any number of processes may share."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from core.store import Change, Conflict, Delete, Key, Queue, Record, Scrub, space_of, stored_due
from infra.sqlite.file import SPACE_OF_ROW, SqliteFile
from infra.sqlite.scrubbing import Scrubber

DUE_PAGE = 200

_SELECT = "SELECT partition, sort, version, format, queue, due, body FROM records"
_LAST = "\U0010ffff"


class SqliteStore(SqliteFile):
    def __init__(self, path: Path, *, vacuum_after: int | None = 25, is_snapshot: bool = False) -> None:
        super().__init__(path, is_snapshot=is_snapshot)
        self._scrubber = Scrubber(self, vacuum_after)

    def get(self, key: Key) -> Record | None:
        rows = self.query(f"{_SELECT} WHERE partition = ? AND sort = ?", key)
        return _record(rows[0]) if rows else None

    def page(self, partition: str, prefix: str, *, after: str | None, limit: int, descending: bool) -> list[Record]:
        low, high = prefix, prefix + _LAST
        if after is not None:
            low, high = (low, min(high, after)) if descending else (max(low, after + "\x01"), high)
        order = "DESC" if descending else "ASC"
        sql = f"{_SELECT} WHERE partition = ? AND sort >= ? AND sort < ? ORDER BY sort {order} LIMIT ?"
        return [_record(row) for row in self.query(sql, (partition, low, high, limit))]

    def commit(self, changes: Sequence[Change]) -> None:
        if self._leave_if_moved():
            raise Conflict
        with self.transaction() as connection:
            for change in changes:
                if not _apply(connection, change, self.page_bytes):
                    raise Conflict

    def due(self, queue: Queue, until: int) -> Iterator[Key]:
        sql = """SELECT due, partition, sort FROM records
                 WHERE queue = ? AND due <= ? AND (due, partition, sort) > (?, ?, ?)
                 ORDER BY due, partition, sort LIMIT ?"""
        last = (-(2**63), "", "")
        while rows := self.query(sql, (queue, until, *last, DUE_PAGE)):
            yield from (Key(*row[1:]) for row in rows)
            last = rows[-1]

    def glance(self, cutoffs: Mapping[Queue, int], *, near: str, limit: int) -> list[Key]:
        one = f"SELECT partition, sort FROM records WHERE {SPACE_OF_ROW} = ? AND queue = ? AND due <= ?"
        sql = " UNION ALL ".join([one] * len(cutoffs))
        values = [value for cutoff in cutoffs.items() for value in (space_of(near), *cutoff)]
        return [Key(*row) for row in self.query(f"{sql} LIMIT ?", (*values, limit))]

    def scrub(self, deletions: int, how: Scrub = Scrub.NOW) -> None:
        self._scrubber.scrub(deletions, how)

    def close(self) -> None:
        self._scrubber.catch_up()
        self.disconnect()


def _apply(connection: sqlite3.Connection, change: Change, page_bytes: int) -> bool:
    if isinstance(change, Delete):
        sql = "DELETE FROM records WHERE partition = ? AND sort = ? AND version = coalesce(?, version)"
        return connection.execute(sql, (*change.key, change.expected)).rowcount == 1 or change.expected is None
    record = change.record
    values = (record.version, record.format, *(record.due or (None, None)), record.body, *record.key)
    if change.expected is None:
        sql = """INSERT OR IGNORE INTO records (version, format, queue, due, body, partition, sort, padding)
                 VALUES (?, ?, ?, ?, ?, ?, ?, zeroblob(?))"""
        return connection.execute(sql, (*values, page_bytes)).rowcount == 1
    sql = """UPDATE records SET version = ?, format = ?, queue = ?, due = ?, body = ?
             WHERE partition = ? AND sort = ? AND version = ?"""
    return connection.execute(sql, (*values, change.expected)).rowcount == 1


def _record(row: Any) -> Record:
    partition, sort, version, format_, queue, due, body = row
    return Record(Key(partition, sort), version, body, stored_due(queue, due) if queue else None, format_)
