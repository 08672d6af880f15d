"""Walks everything that a caller could see. The same data always gives the same lines, in the same order."""

from collections.abc import Iterable, Iterator

from core.arena import keys, repository
from core.arena.records import Listing
from core.arena.room import Room
from core.debate.expiry import visible_debates
from core.debate.session import Session, session_ids
from core.engine import Engine
from core.refusal import Refusal
from core.transfer.export_format import VERSION, BondLine, DebateLine, End, EntryLine, Header, Line, RoomLine, encode
from core.unit_of_work import Work, decode


def session_lines(engine: Engine) -> Iterator[BondLine | DebateLine]:
    for session_id in session_ids(engine.work()):
        session = Session.named(engine.work(), session_id)
        for domain, bond in session.bonds.items():
            yield BondLine(
                session_id=session_id,
                domain=domain,
                scores=bond.scores,
                total=bond.total,
                verdicts=bond.verdicts,
                milestones=bond.milestones,
                track_record=session.ledger(session_id, domain).track_record,
            )
        for debate in visible_debates(session):
            yield DebateLine(debate=debate, is_latest=debate.id == session.stage.latest)


def room_lines(engine: Engine) -> Iterator[RoomLine | EntryLine]:
    seen = set()
    # Oldest first: a room in use moves to the newer end of the list, so it may be met twice but is never missed.
    for record in engine.work().records(keys.ROOMS, ""):
        work = engine.work()
        room = work.get(Room, decode(Listing, record).room.key)
        if room and room.id not in seen and not repository.has_expired(work, room):
            seen.add(room.id)
            yield from _room(work, room)


def json_lines(lines: Iterable[Line]) -> Iterator[str]:
    yield encode(Header(type="brain-fight-export", version=VERSION))
    count = 0
    for line in lines:
        count += 1
        yield encode(line)
    yield encode(End(lines=count))


def _room(work: Work, room: Room) -> Iterator[RoomLine | EntryLine]:
    about, held = repository.about(work, room), tuple(repository.held(work, room))
    yield RoomLine(
        room=room,
        description=about.description,
        end_summary=about.end_summary,
        conclusion=about.conclusion,
        held=held,
        read_up_to={room.names[it.index]: it.given for it in repository.seats(work, room) if it.given is not None},
    )
    logged = 0
    for entry in repository.entries(work, room):
        logged += 1
        yield EntryLine(entry=entry)
    if (logged, len(held)) != (room.cursor, room.held):
        raise Refusal("busy", f"Room {room.id} was deleted or resumed while it was being read. Export again.")
