"""A room as its moderator sees it, apart from the log."""

from dataclasses import dataclass

from core.arena import duel, repository
from core.arena.guidance import join_line
from core.arena.presence import Presence, presence
from core.arena.records import About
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
