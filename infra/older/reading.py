"""The older server's database as the lines of an export, so that one import serves both."""

import shutil
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from contextlib import closing, contextmanager
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from core import limits
from core.debate import keys
from core.debate.debate import Debate, Settlement
from core.debate.enums import Domain
from core.refusal import Refusal
from core.store import digest
from core.transfer.export_format import DebateLine, Line
from infra.older.bonds import bond_from, settlements
from infra.older.debates import debate_from
from infra.older.detection import OURS, all_tables, old_tables
from infra.older.row_pairing import Pair, pair_up
from infra.older.rows import Compromise, Row, Tables

K = TypeVar("K", bound=Hashable)


class OlderDatabase:
    """Can be read any number of times."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._compromises: Counter[Compromise] = Counter()

    def __iter__(self) -> Iterator[Line]:
        tables = Tables(self._connection)
        self._compromises = tables.compromises
        return _Reading(tables).lines()

    @property
    def compromises(self) -> str:
        """A sentence on what the last reading did not bring across exactly, if there was anything."""
        counts = "; ".join(f"{what}: {count:,}" for what, count in self._compromises.items() if count)
        return counts and f"Not carried over exactly ({counts})."


@contextmanager
def opened(path: Path) -> Iterator[OlderDatabase]:
    """Reads a private copy, since even a read-only connection writes beside a file that has a log."""
    with TemporaryDirectory() as folder:
        copy = Path(folder, "older")
        for suffix in ("", "-wal", "-journal"):
            if (part := Path(f"{path.resolve()}{suffix}")).exists():
                shutil.copyfile(part, f"{copy}{suffix}")
        try:
            with closing(sqlite3.connect(copy)) as connection:
                if not old_tables(connection):
                    raise _not_older(path, connection)
                yield OlderDatabase(connection)
        except sqlite3.DatabaseError as error:
            raise Refusal("bad_file", f"Nothing was imported, because {path} is damaged ({error}).") from None


def _not_older(path: Path, connection: sqlite3.Connection) -> Refusal:
    what = "another program's database"
    if all_tables(connection) >= OURS:
        what = "a database in today's format: export it, with BRAIN_FIGHT_DB_PATH set to it, and import that"
    return Refusal("bad_file", f"Nothing was imported, because {path} is {what}.")


class _Reading:
    """Holds the numbers of rows, never their text, so that a large file takes little memory."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._pairs = pair_up(tables)
        self._states = self._index("relationship_state", lambda row: row.bond)
        self._milestones = self._index("relationship_milestones", lambda row: row.bond)
        self._turns = self._index("debate_turns", lambda row: row.whole("conflict_id"))
        self._outcomes = self._index("decision_outcomes", lambda row: row.whole("conflict_id"))
        self._ids: set[str] = set()

    def lines(self) -> Iterator[Line]:
        for _, group in groupby(sorted({*self._pairs, *self._states, *self._milestones}), lambda name: name[0]):
            names = list(group)
            pairs = (pair for name in names for pair in self._pairs[name])
            # To the older server, a call without an id meant an open debate whenever there was one.
            latest = max(pairs, key=lambda it: (it.winner is None, it.at), default=None)
            for name in names:
                yield from self._bond(name, latest)
        actives = {row.whole("id") for _, row in self._tables.scan("active_conflicts")} if self._turns else set()
        stray = [*(rows for name, rows in self._turns.items() if name not in actives), *self._outcomes.values()]
        self._tables.compromises[Compromise.STRAY] += sum(map(len, stray))

    def _bond(self, name: tuple[str, Domain], latest: Pair | None) -> Iterator[Line]:
        pairs = self._pairs[name]
        state = self._tables.row("relationship_state", self._states.get(name, [None])[0])
        milestones = [self._tables.row("relationship_milestones", number) for number in self._milestones[name]]
        bond = bond_from(name, state, milestones, pairs)
        yield bond
        for pair, settlement in zip(pairs, settlements(bond, pairs), strict=True):
            yield DebateLine(debate=self._debate(pair, settlement), is_latest=pair is latest)

    def _debate(self, pair: Pair, settlement: Settlement | None) -> Debate:
        active, summary = self._tables.row("active_conflicts", pair.active), self._tables.row("conflicts", pair.summary)
        names = list(dict.fromkeys(row.whole("id") for row in (active, summary) if row))
        turns = self._take("debate_turns", self._turns, names)
        outcomes = self._take("decision_outcomes", self._outcomes, names) if settlement else []
        debate = debate_from([self._usable(name, pair) for name in names], active, summary, turns, outcomes)
        if settlement is None:
            return debate
        return debate.but(
            settlement=settlement.but(turns_performed=len(debate.turns)),
            touched_at=max(settlement.at, debate.outcome.at if debate.outcome else 0),
        )

    def _usable(self, old_id: str, pair: Pair) -> str:
        """The id as a lookup will spell it, or a new one if no lookup could tell it from another."""
        name = old_id.strip().lower()
        if not 0 < len(name) <= limits.NAME or name in self._ids or keys.from_id(name):
            name = f"older-{digest(old_id, pair.at, pair.summary, pair.active)}"
            self._tables.compromises[Compromise.REPLACED] += 1
        self._ids.add(name)
        return name

    def _index(self, table: str, key: Callable[[Row], K]) -> defaultdict[K, list[int]]:
        index = defaultdict(list)
        for number, row in self._tables.scan(table):
            index[key(row)].append(number)
        return index

    def _take(self, table: str, index: dict[str, list[int]], names: list[str]) -> list[Row]:
        return [self._tables.row(table, number) for name in names for number in index.pop(name, ())]
