"""What the journal shows around a session's timeline, and around one debate. Reading never writes."""

from dataclasses import dataclass, field

from core.arena import keys as room_keys
from core.arena.repository import has_expired
from core.arena.room import Room
from core.debate.confidence_forecast import ForecastTally
from core.debate.debate import Debate
from core.debate.enums import Domain, Milestone
from core.debate.lookup import find
from core.debate.session_memory import Session
from core.debate.track_record import TrackRecord
from core.journal.paging import Stretch
from core.journal.score_history import Point, score_history
from core.journal.upcoming_expiry import Expiry, first_losses, losses_of
from core.unit_of_work import Work

LESSONS = 5


@dataclass(frozen=True)
class Overview:
    histories: dict[Domain, list[Point]]  # of each bond that has settled a debate
    track_records: dict[Domain, TrackRecord]
    due: int
    losses: list[Expiry]  # none unless `is_whole`, since the first to go would be among the debates not read
    is_whole: bool  # False if the histories and `due` come from only the newest debates
    forecasts: ForecastTally = field(default_factory=ForecastTally)
    lessons: list[Debate] = field(default_factory=list)  # the latest learned first
    milestones: dict[Domain, tuple[tuple[Milestone, int], ...]] = field(default_factory=dict)


@dataclass(frozen=True)
class DebateDetail:
    debate: Debate
    losses: list[Expiry]
    has_room: bool  # a duel's room may be deleted before its debate


def overview_of(work: Work, session_id: str) -> Overview:
    session = Session.named(work, session_id)
    stretch = Stretch(session)
    debates = list(stretch)
    bonds = {domain: bond for domain in Domain if (bond := session.bond(session_id, domain)).total}
    lessons = [debate for debate in debates if debate.outcome and debate.outcome.lesson]
    lessons.sort(key=lambda debate: debate.outcome.at if debate.outcome else 0, reverse=True)
    return Overview(
        histories={domain: score_history(bond, debates) for domain, bond in bonds.items()},
        track_records={
            domain: session.ledger(session_id, domain).track_record for domain in Domain if domain in session.bonds
        },
        due=sum(debate.is_due_for_revisit(work.now, work.zone) for debate in debates),
        losses=[] if stretch.rest else first_losses(session, debates),
        is_whole=stretch.rest is None,
        forecasts=session.forecasts,
        lessons=lessons[:LESSONS],
        milestones={domain: bond.milestones for domain, bond in bonds.items()},
    )


def entry_of(work: Work, debate_id: str) -> DebateDetail:
    found = find(work, debate_id)
    return DebateDetail(found.debate, losses_of(found.session, found.debate), _has_room(work, found.debate))


def _has_room(work: Work, debate: Debate) -> bool:
    room = work.get(Room, room_keys.of(debate.room_id, room_keys.HEAD)) if debate.room_id else None
    return room is not None and not has_expired(work, room)
