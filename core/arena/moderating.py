"""What only the person may do to a room. No tool reaches any of this."""

from core.arena import duel, keys, repository
from core.arena.cleanup import purge_room
from core.arena.records import Notice
from core.arena.room import ALL, DRAW, USER, EndRequest, Room, Status, same_name
from core.arena.speaking import require_unfinished
from core.arena.turn_taking import Floor
from core.cleanup_batches import CleanupRun
from core.engine import Engine
from core.refusal import Refusal
from core.store import digest
from core.unit_of_work import Work


def post(work: Work, room_id: str, content: str, nonce: str | None = None) -> Room:
    """A message with the same `nonce` as an earlier one is the same message, sent again."""
    floor = Floor(work, room_id)
    fingerprint = digest(USER, content, nonce)
    if floor.find_receipt(fingerprint) and nonce:
        return floor.room
    require_unfinished(floor.room)
    _deliver_before_answering(floor)
    floor.receipt(fingerprint, floor.say(USER, content), work.now)
    if floor.room.status is Status.ACTIVE and floor.room.due_agent:
        floor.give_turn(floor.room.due_agent)
    return floor.save()


def pause(work: Work, room_id: str) -> Room:
    """Pause an active room, or reopen a completed one as paused."""
    floor = Floor(work, room_id)
    if floor.room.status is Status.COMPLETED:
        _reopen(floor)
    if floor.room.status is not Status.PAUSED:
        floor.change(status=Status.PAUSED)
        floor.announce(Notice.PAUSED)
    return floor.save()


def resume(work: Work, room_id: str) -> Room:
    """Resume a paused room, or reopen a completed one."""
    floor = Floor(work, room_id)
    was = floor.room.status
    if was is not Status.ACTIVE:
        floor.room = floor.room.with_rounds_granted() if floor.room.is_at_cap else floor.room
        floor.change(status=Status.ACTIVE)
        if floor.room.can_deliver:
            floor.deliver()
        if was is Status.PAUSED:
            floor.announce(Notice.RESUMED)
        else:
            _reopen(floor)
        floor.pause_at_cap()
    return floor.save()


def assign_turn(work: Work, room_id: str, to: str) -> Room:
    """No agent takes a turn while a request to end is pending, so handing one the turn rejects the request."""
    floor = Floor(work, room_id)
    require_unfinished(floor.room)
    to = USER if same_name(to, USER) else floor.room.agent(to).name
    request = floor.room.end_request if to != USER else None
    if floor.room.turn != to or floor.room.is_turn_held or request:
        floor.deliver()
        if request:
            _reject(floor, request, None)
        floor.give_turn(to)
        floor.announce(Notice.TURN_REASSIGNED, to)
        floor.pause_at_cap()
    return floor.save()


def reveal_openings(work: Work, room_id: str) -> Room:
    floor = Floor(work, room_id)
    if floor.room.turn == ALL:
        floor.deliver()
        floor.pause_at_cap()
    return floor.save()


def reject_end(work: Work, room_id: str, reason: str | None) -> Room:
    floor = Floor(work, room_id)
    fingerprint = digest(USER, Notice.END_REJECTED, reason)
    is_repeat = floor.find_receipt(fingerprint) is not None
    if request := floor.room.end_request:
        _deliver_before_answering(floor)
        _reject(floor, request, reason)
        floor.receipt(fingerprint, floor.room.cursor, work.now)
    elif reason and not is_repeat:
        raise Refusal("no_end_request", "The request to end has been answered already, so your reason was not sent.")
    return floor.save()


def complete(
    work: Work, room_id: str, winner: str | None = None, conclusion: str | None = None, *, replaces: bool = False
) -> Room:
    """End the room, which also approves a request to end. `winner` is an agent's name or DRAW.

    An earlier verdict stands unless another winner is named, or this one `replaces` it.
    """
    floor = Floor(work, room_id)
    about, winner = repository.about(work, floor.room), _verdict(floor.room, winner)
    if duel.is_painful(work, floor.room):
        winner = None
    if not replaces and winner in (None, floor.room.winner):
        winner, conclusion = floor.room.winner, conclusion or about.conclusion
    if floor.room.status is Status.COMPLETED:
        if (winner, conclusion) != (floor.room.winner, about.conclusion):
            raise Refusal(
                "already_completed", "The room was completed meanwhile, so this verdict was not saved. Reopen it first."
            )
        return floor.room
    floor.deliver()
    floor.change(status=Status.COMPLETED, end_request=None, winner=winner)
    floor.announce(Notice.COMPLETED, winner, conclusion)
    if conclusion != about.conclusion:
        work.put(about.but(conclusion=conclusion))
    duel.conclude(work, floor.room, winner)
    return floor.save()


def delete(engine: Engine, room_id: str, *, deadline: int) -> None:
    """The room is gone at once. Retention finishes whatever purging the deadline leaves."""
    room = engine.run(_hide, room_id)
    with CleanupRun(engine, deadline) as cleanup:
        cleanup.finish(purge_room, keys.of(room.id, keys.TOMBSTONE))


def _hide(work: Work, room_id: str) -> Room:
    room = repository.load(work, room_id)
    duel.conclude(work, room, None)
    repository.remove(work, room)
    return room


def _verdict(room: Room, winner: str | None) -> str | None:
    return winner if winner is None or winner == DRAW else room.agent(winner).name


def _reopen(floor: Floor) -> None:
    floor.announce(Notice.REOPENED)
    floor.change(reopened=floor.room.cursor)


def _reject(floor: Floor, request: EndRequest, reason: str | None) -> None:
    floor.change(end_request=None)
    floor.announce(Notice.END_REJECTED, request.agent, reason)


def _deliver_before_answering(floor: Floor) -> None:
    """The moderator sees what is held, so what they write may answer it."""
    if floor.room.held and floor.room.can_deliver:
        floor.deliver()
