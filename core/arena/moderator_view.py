"""A room as its moderator sees it."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice

from core.arena import duel, repository
from core.arena.guidance import join_line
from core.arena.presence import Presence, presence
from core.arena.records import About, Entry, Held
from core.arena.room import ALL, Room, Status
from core.debate.enums import Side
from core.unit_of_work import Work


@dataclass(frozen=True)
class Glance:
    """All that a poll reads when nothing has happened."""

    room: Room
    presences: tuple[Presence, ...]

    @property
    def version(self) -> str:
        return ".".join((str(self.room.active_at), *self.presences))


@dataclass(frozen=True)
class Fighter:
    name: str
    index: int
    presence: Presence
    side: Side | None
    join_line: str
    has_turn: bool


@dataclass(frozen=True)
class Scene:
    room: Room
    about: About
    fighters: dict[str, Fighter]
    is_duel: bool
    is_settled: bool


@dataclass(frozen=True)
class View:
    scene: Scene
    version: str
    messages: list[Entry | Held]
    missing: int = 0  # how many messages the reader lacks, these included


def look_back(work: Work, room_id: str, count: int, before: int | None = None) -> View:
    """The entries that end just before an id, or the latest ones."""
    seen = glance(work, room_id)
    last = seen.room.cursor if before is None else max(0, min(before - 1, seen.room.cursor))
    entries = repository.entries(work, seen.room.but(cursor=last), max(0, last - count))
    return View(scene(work, seen), seen.version, list(entries), last)


def catch_up(work: Work, room_id: str, count: int, after: int, held: Collection[str], version: str) -> View | None:
    """What is new to a reader whose log goes as far as `after`, and who has these held positions and this version."""
    seen = glance(work, room_id)
    room = seen.room
    # Only a delivery takes held messages away, and a delivery moves the log on.
    held = held if after >= room.cursor else ()
    lacks_held = len(held) < room.held
    if after >= room.cursor and not lacks_held and seen.version == version:
        return None
    new_held = [it for it in repository.held(work, room) if str(it.position) not in held] if lacks_held else []
    messages: list[Entry | Held] = [*islice(repository.entries(work, room, after), count), *new_held]
    return View(scene(work, seen), seen.version, messages, max(0, room.cursor - after) + len(new_held))


def transcript(work: Work, room_id: str, after: int, size: int) -> tuple[Room, About, list[Entry]]:
    """The log beyond `after`, up to the entry that passes `size` bytes."""
    room, entries = repository.load(work, room_id), []
    for entry in repository.entries(work, room, after):
        entries.append(entry)
        if (size := size - len(entry.model_dump_json().encode())) < 0:
            break
    return room, repository.about(work, room), entries


def glance(work: Work, room_id: str) -> Glance:
    room = repository.load(work, room_id)
    seats = repository.seats(work, room)
    if len(seats) < len(room.agents):
        raise repository.not_found()
    return Glance(room, tuple(presence(work, room, seat) for seat in seats))


def scene(work: Work, seen: Glance) -> Scene:
    room = seen.room
    found = duel.debate_of(work, room)
    fighters = {
        name: Fighter(
            name=name,
            index=index,
            presence=seen.presences[index],
            side=duel.side_of(room, name) if found else None,
            join_line=join_line(room, name),
            has_turn=room.status is Status.ACTIVE and (room.turn == name or room.owes_opening(name)),
        )
        for index, name in enumerate(room.names)
    }
    is_settled = found is not None and found.debate.settlement is not None
    return Scene(room, repository.about(work, room), fighters, is_duel=found is not None, is_settled=is_settled)


def round_of(room: Room) -> int:
    """The round being played, or the last that was, once play has stopped at its end."""
    done, begun = divmod(room.turns_done, len(room.agents))
    is_over = not begun and room.turn != ALL and (room.is_at_cap or room.status is Status.COMPLETED)
    return max(1, done if is_over else done + 1)
