"""What each agent seems to be doing. Agents hold no connection, so it is read from their last calls."""

from enum import StrEnum

from core.arena import repository
from core.arena.records import Seat
from core.arena.room import Agent, Room, Status
from core.clock import MINUTE
from core.unit_of_work import Work

BETWEEN_CALLS = MINUTE
WRITING = 10 * MINUTE


class Presence(StrEnum):
    ABSENT = "absent"
    WAITING = "waiting"
    WRITING = "writing"
    LEFT = "left"
    FINISHED = "finished"


def presence(work: Work, room: Room, seat: Seat) -> Presence:
    agent = room.agents[seat.index]
    if room.status is Status.COMPLETED:
        return Presence.FINISHED
    if seat.seen_at is None and not agent.last_send:
        return Presence.ABSENT
    if work.now < seat.waiting_until:
        return Presence.WAITING
    # Completion told the agents to stop, so each is gone until it has been heard from since.
    if (seat.given or 0) < room.reopened and not _has_sent_since_reopening(work, room, agent):
        return Presence.LEFT
    # An agent that was told of its turn makes no call while it writes, even if the room is paused meanwhile.
    is_due = room.may_finish_turn(agent.name) or room.owes_opening(agent.name)
    was_told = is_due and (room.said_this_turn > 0 or (seat.given or 0) >= room.turn_began)
    since = work.now - (WRITING if was_told else BETWEEN_CALLS)
    if max(seat.seen_at or 0, seat.waiting_until) <= since and not _has_sent(work, room, agent, since):
        return Presence.LEFT
    return Presence.WRITING if was_told and room.may_speak(agent.name) else Presence.WAITING


def _has_sent(work: Work, room: Room, agent: Agent, since: int) -> bool:
    """A send leaves no mark on the seat, only a receipt. A room that has been quiet is spared the read."""
    receipt = repository.receipt(work, room, agent.last_send) if agent.last_send and room.active_at > since else None
    return receipt is not None and receipt.at > since


def _has_sent_since_reopening(work: Work, room: Room, agent: Agent) -> bool:
    receipt = repository.receipt(work, room, agent.last_send) if agent.last_send else None
    return receipt is not None and (receipt.entry_id is None or receipt.entry_id > room.reopened)
