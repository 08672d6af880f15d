"""All that the owner is shown of someone's space: counts, and no text."""

from dataclasses import dataclass
from itertools import islice

from core.access import byte_cap, people, spaces
from core.access.people import Person
from core.arena import repository
from core.debate.enums import Domain
from core.debate.session_memory import Session, session_ids
from core.engine import Engine
from core.unit_of_work import Work

# Counting reads each session, so it stops at a number that keeps a page of people quick.
MOST_SESSIONS = 25
MOST_ROOMS = 100


@dataclass(frozen=True)
class Usage:
    debates: int = 0  # open, settled or logged
    rooms: int = 0
    stored_bytes: int = 0
    has_more_debates: bool = False
    has_more_rooms: bool = False


def usage_of(engine: Engine, person: Person) -> Usage:
    member = spaces.leave(engine).run(people.find, person.id)
    return spaces.enter(engine, member).run(_count, member.person) if member else Usage()


def _count(work: Work, person: Person) -> Usage:
    names = list(islice(session_ids(work), MOST_SESSIONS + 1))
    sessions = [Session.named(work, name) for name in names[:MOST_SESSIONS]]
    listings = list(islice(repository.listed(work), MOST_ROOMS + 1))
    return Usage(
        debates=sum(map(_debates_in, sessions)),
        rooms=sum(not repository.has_expired(work, listing.room) for listing in listings[:MOST_ROOMS]),
        stored_bytes=byte_cap.bytes_used(person),
        has_more_debates=len(names) > MOST_SESSIONS,
        has_more_rooms=len(listings) > MOST_ROOMS,
    )


def _debates_in(session: Session) -> int:
    settled = sum(bond.history.count + bond.pinned for bond in session.bonds.values())
    return settled + len(session.still_open()) + sum(map(session.stage.aside, Domain))
