"""Walks everything that a caller could see. The same data always gives the same lines, in the same order."""

from collections.abc import Iterable, Iterator
from itertools import islice

from core.arena import keys, repository
from core.arena.records import Listing
from core.arena.room import Room
from core.debate import keys as debate_keys
from core.debate.debate import Debate
from core.debate.hiding_expired import visible
from core.debate.index_records import SessionName
from core.debate.session_memory import Session
from core.engine import Engine
from core.refusal import Refusal
from core.review.files import RoomFiles
from core.store import Conflict, Key, Record
from core.transfer.export_format import (
    VERSION,
    BondLine,
    DebateLine,
    End,
    EntryLine,
    Header,
    Line,
    PersonLine,
    RoomLine,
    encode,
)
from core.unit_of_work import Work, decode

# Few requests leave a writer little time to come between two reads of a session.
DEBATES_AT_ONCE = 1000
ENTRIES_AT_ONCE = 50


def session_lines(engine: Engine) -> Iterator[BondLine | DebateLine]:
    for listed in engine.work().confirmed(debate_keys.SESSIONS, ""):
        yield from lines_of_session(engine, decode(SessionName, listed).session_id)


def lines_of_session(engine: Engine, session_id: str) -> Iterator[BondLine | DebateLine]:
    session, records = engine.read(_streamed if engine.is_snapshot else _at_one_moment, session_id)
    for domain, bond in session.bonds.items():
        yield BondLine(
            session_id=session_id,
            domain=domain,
            scores=bond.scores,
            total=bond.total,
            verdicts=bond.verdicts,
            milestones=bond.milestones,
            track_record=session.ledger(session_id, domain).track_record,
            forecasts=session.ledger(session_id, domain).forecasts,
        )
    for record in records:
        if debate := visible(session, decode(Debate, record)):
            # Format 1 had no reminders, so there the lack of one means nothing.
            is_mentioned = record.format > 1 and session.reminders.was_mentioned(debate)
            yield DebateLine(debate=debate, is_latest=debate.id == session.stage.latest, is_mentioned=is_mentioned)


def room_lines(engine: Engine) -> Iterator[RoomLine | EntryLine]:
    seen = set()
    # Oldest first: a room in use moves to the newer end of the list, so it may be met twice but is never missed.
    for record in engine.work().confirmed(keys.ROOMS, ""):
        room_id = decode(Listing, record).room.id
        if room_id not in seen:
            seen.add(room_id)
            yield from lines_of_room(engine, room_id)


def lines_of_room(engine: Engine, room_id: str) -> Iterator[RoomLine | EntryLine]:
    if line := engine.read(_room_line, keys.of(room_id, keys.HEAD)):
        yield line
        for after in range(0, line.room.cursor, ENTRIES_AT_ONCE):
            yield from engine.read(_entry_lines, line.room, after)


def json_lines(lines: Iterable[Line | PersonLine]) -> Iterator[str]:
    yield encode(Header(type="brain-fight-export", version=VERSION))
    count = 0
    for line in lines:
        count += 1
        yield encode(line)
    yield encode(End(lines=count))


def _streamed(work: Work, session_id: str) -> tuple[Session, Iterable[Record]]:
    return Session.named(work, session_id), _debates(work, session_id, 50)


def _at_one_moment(work: Work, session_id: str) -> tuple[Session, Iterable[Record]]:
    """The scores change only with a debate, so they fit debates that are the same before and after they are read."""
    versions = [record.version for record in _debates(work, session_id, DEBATES_AT_ONCE)]
    session = Session.named(work, session_id)
    records = list(_debates(work, session_id, DEBATES_AT_ONCE))
    if versions != [record.version for record in records]:
        raise Conflict
    return session, records


def _debates(work: Work, session_id: str, batch: int) -> Iterator[Record]:
    return work.records(debate_keys.partition(session_id), debate_keys.DEBATE, batch=batch)


def _room_line(work: Work, key: Key) -> RoomLine | None:
    room = work.get(Room, key)
    if room is None or repository.has_expired(work, room):
        return None
    about, held, seats = repository.about(work, room), repository.held(work, room), repository.seats(work, room)
    attachments = RoomFiles(work, room.id).all() if room.has_files else None
    if work.get(Room, key) != room:
        raise Conflict
    return RoomLine(
        room=room.without_guests(),
        description=about.description,
        end_summary=about.end_summary,
        conclusion=about.conclusion,
        held=tuple(held),
        read_up_to={room.names[it.index]: it.given for it in seats if it.given is not None},
        attachments=attachments,
    )


def _entry_lines(work: Work, room: Room, after: int) -> list[EntryLine]:
    """A log only grows, so it still holds all that an earlier state of the room counts."""
    try:
        return [EntryLine(entry=entry) for entry in islice(repository.entries(work, room, after), ENTRIES_AT_ONCE)]
    except Conflict:
        if work.get(Room, room.key) is None:
            raise Refusal("busy", f"Room {room.id} was deleted while it was being read. Export again.") from None
        raise
