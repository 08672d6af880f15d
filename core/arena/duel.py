"""A room in which two real agents have taken over an Angel and Devil debate.

The room holds only the debate's id, so wiping or forgetting the debate leaves a plain room.
"""

from core.arena import repository
from core.arena.room import Room, Status
from core.debate.continuing import require_in_play
from core.debate.debate import Debate
from core.debate.direction import duel_direction
from core.debate.enums import Side, Verdict
from core.debate.lookup import Found, find, find_if_kept
from core.debate.settling import settle
from core.refusal import Refusal
from core.unit_of_work import Work


def take_over(work: Work, debate_id: str, room: Room) -> Debate:
    """The debate, now the room's. A repeat finds it in the room that the same agents already opened."""
    if len(room.agents) != len(Side):
        raise Refusal("invalid_argument", "A duel has exactly two agents. Leave out more_agents or conflict_id.")
    found = find(work, debate_id)
    debate = found.debate
    if debate.room_id and not debate.settlement and repository.load(work, debate.room_id).names == room.names:
        return debate
    require_in_play(debate, {})
    debate = debate.but(room_id=room.id, touched_at=work.now)
    found.save(debate)
    return debate


def side_of(room: Room, name: str) -> Side:
    return Side.ANGEL if name == room.names[0] else Side.DEVIL


def debate_of(work: Work, room: Room) -> Found | None:
    return find_if_kept(work, room.debate_id) if room.debate_id else None


def part_for(work: Work, room: Room, name: str) -> str | None:
    found = debate_of(work, room)
    return duel_direction(found.debate, side_of(room, name)) if found else None


def is_painful(work: Work, room: Room) -> bool:
    """Such a duel has no characters and no winner."""
    found = debate_of(work, room)
    return found is not None and found.debate.is_painful


def conclude(work: Work, room: Room, winner: str | None) -> None:
    """Settle the debate on a verdict, or set it aside without one. A settled debate stays as it is.

    A painful debate takes no verdict, so completing its room is what settles it.
    """
    found = debate_of(work, room)
    if found is None or found.debate.settlement or found.debate.room_id not in (room.id, None):
        return
    if found.debate.is_painful and room.status is Status.COMPLETED:
        settle(found, found.debate, None, turns=room.turns_done)
    elif winner is None:
        found.session.set_aside(found.stored)
    else:
        verdict = Verdict(side_of(room, winner)) if winner in room.names else Verdict.DRAW
        settle(found, found.debate, verdict, turns=room.turns_done)
