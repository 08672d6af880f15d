"""What the retention policy lets a caller see, whether or not a sweep has run yet."""

from collections.abc import Iterable, Iterator

from core.debate import keys
from core.debate.debate import Debate, Summary
from core.debate.enums import Domain
from core.debate.history_cap import Shelf
from core.debate.session_memory import Session
from core.retention_policy import has_lapsed
from core.unit_of_work import decode


def is_stale(session: Session, debate: Debate) -> bool:
    idle = has_lapsed(debate.resting_since, session.work.policy.open_stale, session.work.now)
    return idle and debate.settlement is None and debate.room_id is None and not debate.is_exempt


def has_lost_transcript(session: Session, debate: Debate) -> bool:
    aged = has_lapsed(debate.resting_since, session.work.policy.transcript_age, session.work.now)
    return aged and debate.settlement is not None and bool(debate.turns) and not debate.is_exempt


def visible(session: Session, debate: Debate) -> Debate | None:
    """The debate less whatever has expired, or None if all of it has."""
    if session.is_wiped(debate):
        return None
    if debate.is_exempt:
        return debate
    if is_stale(session, debate) or not _is_kept(session, debate.domain, debate):
        return None
    if has_lost_transcript(session, debate):
        debate = debate.without_transcript()
    return debate if _keeps_outcome(session, debate.domain, debate) else debate.but(outcome=None)


def visible_summaries(session: Session, domain: Domain, summaries: Iterable[Summary]) -> list[Summary]:
    kept = (summary for summary in summaries if _is_kept(session, domain, summary))
    return [summary if _keeps_outcome(session, domain, summary) else summary.but(outcome=None) for summary in kept]


def visible_debates(session: Session) -> Iterator[Debate]:
    """All of a session's debates, oldest first."""
    for record in session.work.records(session.stage.partition, keys.DEBATE):
        if debate := visible(session, decode(Debate, record)):
            yield debate


def _is_kept(session: Session, domain: Domain, debate: Debate | Summary) -> bool:
    shelf = session.bonds[domain].history if domain in session.bonds else Shelf()
    return shelf.keeps(debate.recent_at, session.work.policy.history_keep)


def _keeps_outcome(session: Session, domain: Domain, debate: Debate | Summary) -> bool:
    shelf = session.ledgers[domain].outcomes if domain in session.ledgers else Shelf()
    return debate.outcome is None or shelf.keeps(debate.outcome.recent_at, session.work.policy.outcome_keep)
