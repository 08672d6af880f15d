"""Putting a file's debates into a session."""

from collections import Counter
from collections.abc import Sequence

from core.debate import keys
from core.debate.debate import Debate
from core.debate.hiding_expired import is_stale
from core.debate.lookup import locate, read
from core.debate.session_memory import Session
from core.transfer.export_format import DebateLine
from core.transfer.merging import ImportResult, merged
from core.unit_of_work import Work


def add_debates(work: Work, lines: Sequence[DebateLine]) -> Counter[ImportResult]:
    """The lines are all of one session."""
    stored = [work.get(Debate, line.debate.key) for line in lines]
    session = Session.named(work, lines[0].session_id)
    return Counter(_add(session, old, line) for old, line in zip(stored, lines, strict=True))


def _add(session: Session, old: Debate | None, line: DebateLine) -> ImportResult:
    new = line.debate.but(generation=session.stage.generation(line.debate.domain))
    if _is_held_elsewhere(session.work, new):
        return ImportResult.UNCHANGED
    if old and session.is_wiped(old):
        session.remove(old)
        old = None
    if old:
        new = merged(old, new, session.work.now)
        if old.forecast and old.forecast.happened:
            ledger = session.ledger(old.session_id, old.domain)
            session.set_ledger(ledger.but(forecasts=ledger.forecasts.amended(old.forecast, new.forecast)))
    elif not _make_way(session, new):
        if not new.is_saved:
            return ImportResult.LEFT_OUT
        new = new.but(parked=True)
    new = session.replace(old, new)
    if line.is_mentioned and old is None:
        session.reminders.follow(new, None)
    stage = session.stage.but(last_started_at=max(session.stage.last_started_at, new.started_at))
    session.set_stage(stage.but(latest=new.id) if line.is_latest and _is_latest(session, new) else stage)
    return ImportResult.ADDED if old is None else ImportResult.UNCHANGED if new == old else ImportResult.UPDATED


def _is_held_elsewhere(work: Work, debate: Debate) -> bool:
    """A debate of the older server's has another key if it was converted after that server dropped its transcript."""
    places = [locate(work, name) for name in (debate.id, *debate.aliases) if not keys.from_id(name)]
    return any(place not in (None, debate.key) for place in places)


def _make_way(session: Session, debate: Debate) -> bool:
    """A bond has one current debate, and the stored one gives way only if it has expired."""
    opening = session.stage.open.get(debate.domain)
    if debate.settlement or debate.room_id or debate.parked or opening is None:
        return True
    rival = read(session.work, opening.id)
    if rival is None or not is_stale(session, rival) or rival.touched_at >= debate.touched_at:
        return False
    session.remove(rival)
    return True


def _is_latest(session: Session, debate: Debate) -> bool:
    latest = read(session.work, session.stage.latest) if session.stage.latest else None
    return latest is None or session.is_wiped(latest) or latest.touched_at < debate.touched_at
