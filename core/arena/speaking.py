"""What an agent may do to a room: send a message, and ask to end."""

from dataclasses import dataclass, replace

from core.arena import repository
from core.arena.reading_and_waiting import Position, checked_cursor, position_of
from core.arena.records import Held, Notice
from core.arena.room import ALL, MAX_PER_TURN, USER, EndRequest, Room, Status
from core.arena.turn_taking import Floor
from core.clock import MINUTE
from core.refusal import Refusal
from core.store import digest
from core.unit_of_work import Work

REPEAT_WINDOW = 2 * MINUTE
MAX_LATER_SUMMARIES = 3


@dataclass(frozen=True)
class Sent:
    position: Position
    entry_id: int | None  # None while the message is held
    is_repeat: bool = False
    is_turn_full: bool = False
    is_objection: bool = False
    fingerprint: str = ""


def send(work: Work, room_id: str, name: str, content: str, *, end_turn: bool, after: int | None) -> Sent:
    floor = Floor(work, room_id)
    agent = repository.speaker(work, floor.room, name)
    fingerprint = digest(agent.name, content, end_turn, after)
    receipt = floor.find_receipt(fingerprint)
    if receipt and (after is not None or (agent.last_send == fingerprint and work.now - receipt.at <= REPEAT_WINDOW)):
        # Read again: the first of two parallel sends may have landed since the room was read.
        position = position_of(work, repository.load(work, room_id), agent.name, after)
        return Sent(position, receipt.entry_id, is_repeat=True, fingerprint=fingerprint)
    require_unfinished(floor.room)
    checked_cursor(floor.room, after)

    # The message is posted, and its author keeps the turn in order to restate the block.
    must_restate = floor.room.is_review and not agent.must_restate and _has_unreadable_block(content)
    end_turn = end_turn and not must_restate
    floor.room = floor.room.with_agent(agent.but(last_send=fingerprint, must_restate=must_restate))
    message = Held(
        room_id=floor.room.id,
        position=len(floor.room.agents) + floor.room.held,
        at=work.now,
        author=agent.name,
        content=content,
        is_end_turn=end_turn,
        fingerprint=fingerprint,
    )
    answered, is_turn_full, is_objection = floor.room.cursor, False, False
    if floor.room.owes_opening(agent.name):
        entry_id = _open(floor, message)
    elif floor.room.end_request and floor.room.may_object(agent.name):
        entry_id, is_objection = _object(floor, floor.room.end_request, message), True
    elif floor.room.may_finish_turn(agent.name):
        # Left open, a full turn could neither go on nor pass.
        is_turn_full = not end_turn and floor.room.said_this_turn + 1 == MAX_PER_TURN
        entry_id = _speak(floor, message.but(is_end_turn=end_turn or is_turn_full))
    else:
        raise _out_of_turn(floor.room, agent.name)
    floor.receipt(fingerprint, entry_id, work.now)
    floor.pause_at_cap()
    position = position_of(work, floor.save(), agent.name, after, answered)
    return Sent(position, entry_id, is_turn_full=is_turn_full, is_objection=is_objection, fingerprint=fingerprint)


def as_it_stands(work: Work, sent: Sent) -> Sent:
    """A message that was held may have reached the log since."""
    receipt = repository.receipt(work, sent.position.room, sent.fingerprint)
    return replace(sent, entry_id=receipt.entry_id if receipt else None)


def request_end(work: Work, room_id: str, name: str, summary: str | None) -> Position:
    """While a request is pending, a further summary still goes into the log: it may say the opposite."""
    floor = Floor(work, room_id)
    name, request = repository.speaker(work, floor.room, name).name, floor.room.end_request
    fingerprint = digest(name, Notice.END_REQUESTED, summary)
    receipt = floor.find_receipt(fingerprint)
    is_new = request is None or (summary and not (receipt and (receipt.entry_id or 0) >= request.entry_id))
    if is_new and floor.room.status is not Status.COMPLETED:
        floor.announce(Notice.END_REQUESTED, name, summary)
        floor.receipt(fingerprint, floor.room.cursor, work.now)
        if request:
            floor.change(end_request=_repeated(request, name))
        else:
            floor.change(end_request=EndRequest(agent=name, entry_id=floor.room.cursor))
        if request is None or request.agent == name:
            work.put(repository.about(work, floor.room).but(end_summary=summary))
    return position_of(work, floor.save(), name, None)


def _repeated(request: EndRequest, name: str) -> EndRequest:
    if request.repeated_by.count(name) == MAX_LATER_SUMMARIES:
        raise Refusal(
            "end_pending", "The moderator has your earlier summaries. This one was not posted: call wait_for_reply."
        )
    return request.but(repeated_by=(*request.repeated_by, name))


def require_unfinished(room: Room) -> None:
    if room.status is Status.COMPLETED:
        raise Refusal(
            "session_completed", "The room is completed and takes no messages, unless the moderator reopens it."
        )


def _has_unreadable_block(content: str) -> bool:
    from core.review.findings_block import read_block

    return read_block(content).problem is not None


def _open(floor: Floor, message: Held) -> int | None:
    room = floor.room
    message = message.but(position=room.names.index(message.author), is_opening=True, is_end_turn=True)
    floor.change(opened=(*room.opened, message.author))
    if room.status is Status.PAUSED or len(floor.room.opened) < len(room.agents):
        floor.hold(message)
        return None
    floor.deliver(message)
    return room.cursor + 1 + message.position


def _object(floor: Floor, request: EndRequest, message: Held) -> int | None:
    """An objection never moves the turn. It waits behind anything of its author's that is held."""
    room = floor.room
    floor.change(end_request=request.but(objectors=(*request.objectors, message.author)))
    if room.held and room.turn in (ALL, message.author):
        floor.hold(message.but(is_end_turn=False))
        return None
    return floor.say(message.author, message.content)


def _speak(floor: Floor, message: Held) -> int | None:
    floor.change(said_this_turn=floor.room.said_this_turn + 1)
    if floor.room.status is Status.PAUSED:
        floor.hold(message)
        return None
    entry_id = floor.say(message.author, message.content, is_end_turn=message.is_end_turn)
    if message.is_end_turn:
        floor.end_turn()
    return entry_id


def _out_of_turn(room: Room, name: str) -> Refusal:
    if room.end_request:
        why = f"{room.end_request.agent} has asked to end, and until the moderator answers you can add nothing more."
    elif room.status is Status.PAUSED:
        why = "The room is paused, not finished, and the turn is the user's."
    elif room.turn == ALL:
        why = "Your opening is in, and the others are still writing theirs."
    else:
        why = f"It is {'the user' if room.turn == USER else room.turn}'s turn."
    return Refusal(
        "end_pending" if room.current_turn == name else "not_your_turn",
        f"{why} Your message was not posted: keep it, and call wait_for_reply.",
        current_turn=room.current_turn,
    )
