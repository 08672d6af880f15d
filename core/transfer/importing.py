"""Writes checked lines into a store. Every commit leaves it whole, and a second run does only what is left."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

from core.debate.enums import Domain
from core.engine import Engine
from core.refusal import Refusal
from core.transfer.export_format import BondLine, DebateLine, EntryLine, Line, PersonLine, RoomLine, owner
from core.transfer.import_debates import add_debates
from core.transfer.import_rooms import add_room
from core.transfer.merging import ImportResult
from core.transfer.people_sections import sections, space_to_fill
from core.transfer.recounting_scores import recount

# As many ordinary debates, with their slots and their session's records, as one commit takes.
BATCH = 25


@dataclass
class Imported:
    bonds: int = 0
    debates: Counter[ImportResult] = field(default_factory=Counter)
    rooms: Counter[ImportResult] = field(default_factory=Counter)
    erasures: int = 0  # for the caller to scrub, which cannot be done inside a transaction
    new_people: int = 0


def import_lines(engine: Engine, lines: Iterable[Line | PersonLine]) -> Imported:
    imported = Imported()
    for person, section in sections(lines):
        space, is_new = space_to_fill(engine, person)
        imported.new_people += is_new
        for (kind, name), group in groupby(section, owner):
            if kind == "session":
                _session(space, name, group, imported)
            else:
                _room(space, group, imported)
    return imported


def _session(engine: Engine, session_id: str, lines: Iterator[Line], imported: Imported) -> None:
    bonds: dict[Domain, BondLine] = {}
    batch: list[DebateLine] = []
    for line in lines:
        if isinstance(line, DebateLine):
            batch.append(line)
        else:
            assert isinstance(line, BondLine)
            bonds[line.domain] = line
        if len(batch) == BATCH:
            _debates(engine, batch, imported)
            batch = []
    if batch:
        _debates(engine, batch, imported)
    engine.run(recount, session_id, bonds)
    imported.bonds += len(bonds)


def _debates(engine: Engine, batch: list[DebateLine], imported: Imported) -> None:
    try:
        effects, erasures = engine.attempt(lambda work: add_debates(work, batch))
    except Refusal as refusal:
        if refusal.code != "too_large" or len(batch) == 1:
            raise
        _debates(engine, batch[: len(batch) // 2], imported)
        _debates(engine, batch[len(batch) // 2 :], imported)
    else:
        imported.debates += effects
        imported.erasures += erasures


def _room(engine: Engine, lines: Iterator[Line], imported: Imported) -> None:
    head = next(lines)
    assert isinstance(head, RoomLine)
    entries = (line.entry for line in lines if isinstance(line, EntryLine))
    imported.rooms[add_room(engine, head, entries)] += 1
