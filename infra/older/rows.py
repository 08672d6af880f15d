"""The older server's rows. It checked little, so any column may be missing, of another type, or too long."""

import json
import re
import sqlite3
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from enum import StrEnum
from typing import TypeVar

from core import limits
from core.debate.enums import DEFAULT_SESSION, Domain
from core.store import digest
from core.transfer.validation import LAST_TIME
from infra.older.detection import old_tables

E = TypeVar("E", bound=StrEnum)

# Half a surrogate pair cannot be stored, and a control character takes six bytes in JSON.
_UNSTORABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]")


class Compromise(StrEnum):
    """What did not come across exactly."""

    SHORTENED = "texts shortened to the limits"
    REPLACED = "unreadable values replaced"
    ABANDONED = "abandoned debates left out"
    STRAY = "turns and outcomes of no debate left out"


class Row:
    def __init__(self, values: Mapping[str, object], compromises: Counter[Compromise]) -> None:
        self.values = values
        self.compromises = compromises

    def __bool__(self) -> bool:
        return bool(self.values)

    def note(self, compromise: Compromise, count: int = 1) -> None:
        self.compromises[compromise] += count

    def whole(self, name: str) -> str:
        value = self.values.get(name)
        text = value.decode(errors="replace") if isinstance(value, bytes) else "" if value is None else str(value)
        return _UNSTORABLE.sub("\ufffd", text) if text.strip() else ""

    def text(self, name: str, limit: int) -> str:
        return self.shortened(self.whole(name), limit)

    def shortened(self, text: str, limit: int) -> str:
        """Both ends are kept, since a long post asks its question last."""
        if len(text) <= limit:
            return text
        self.note(Compromise.SHORTENED)
        return f"{text[: limit // 2]}…{text[len(text) - (limit - 1) // 2 :]}"

    def texts(self, name: str) -> tuple[str, ...]:
        value = self.values.get(name)
        items = [Row({name: it}, self.compromises) for it in (value if isinstance(value, list) else [value])]
        self.note(Compromise.SHORTENED, len(items) > limits.LIST_ITEMS)
        return tuple(filter(None, (it.text(name, limits.LIST_ITEM) for it in items[: limits.LIST_ITEMS])))

    def one_of(self, name: str, choices: type[E]) -> E | None:
        word = self.whole(name).strip().lower()
        with suppress(ValueError):
            return choices(word)
        self.note(Compromise.REPLACED, bool(word))
        return None

    def number(self, name: str, most: float) -> float | None:
        value = self.values.get(name)
        if isinstance(value, int | float) and 0 <= value <= most:
            return value
        self.note(Compromise.REPLACED, value is not None)
        return None

    def time(self, name: str, otherwise: int = 0) -> int:
        return int(self.number(name, LAST_TIME) or otherwise)

    def flag(self, name: str) -> bool:
        return bool(self.number(name, 1))

    def inner(self, name: str) -> "Row":
        """The object that a column holds as JSON, or an empty row."""
        text = self.whole(name) or "null"
        with suppress(ValueError, RecursionError):
            if isinstance(value := json.loads(text), dict | None):
                return Row(value or {}, self.compromises)
        self.note(Compromise.REPLACED)
        return Row({}, self.compromises)

    @property
    def bond(self) -> tuple[str, Domain]:
        """The session, as a tool can name it, and the domain."""
        name = self.whole("session_id").strip() or DEFAULT_SESSION
        if len(name) > limits.NAME:
            name = f"{self.shortened(name, limits.NAME - 9)}-{digest(name)[:8]}"
        return name, self.one_of("domain", Domain) or Domain.GENERAL


class Tables:
    """A table that is missing has no rows."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.compromises: Counter[Compromise] = Counter()
        self._connection = connection
        self._present = old_tables(connection)
        connection.text_factory = lambda data: data.decode(errors="replace")

    def scan(self, table: str) -> Iterator[tuple[int, Row]]:
        """Each row with its number. What is wrong with it is counted only once `row` fetches it."""
        if table in self._present:
            cursor = self._connection.execute(f"SELECT rowid, * FROM {table} ORDER BY rowid")
            yield from ((values[0], Row(_named(cursor, values), Counter())) for values in cursor)

    def row(self, table: str, number: int | None) -> Row:
        if number is None:
            return Row({}, self.compromises)
        cursor = self._connection.execute(f"SELECT * FROM {table} WHERE rowid = ?", (number,))
        return Row(_named(cursor, cursor.fetchone()), self.compromises)


def _named(cursor: sqlite3.Cursor, values: tuple[object, ...]) -> dict[str, object]:
    return {column[0]: value for column, value in zip(cursor.description, values, strict=True)}
