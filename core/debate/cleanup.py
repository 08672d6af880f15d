"""Retention's chores for debates. Each reads afresh, so nothing touched since it was listed is deleted."""

from collections import Counter

from core.cleanup_batches import Progress
from core.debate import keys
from core.debate.debate import Debate
from core.debate.enums import Domain
from core.debate.hiding_expired import has_lost_transcript, is_stale
from core.debate.index_records import HISTORY, OUTCOMES
from core.debate.session_memory import Session
from core.retention_policy import has_lapsed
from core.store import Key
from core.unit_of_work import Work, decode


def tidy_debate(work: Work, key: Key, batch: int) -> Progress:
    record = work.record(key)
    session = Session(work, key.partition)
    if record is None or record.due is None or session.is_wiped(debate := decode(Debate, record)):
        return Progress(Counter())
    if is_stale(session, debate):
        session.remove(debate)
        session.close_if_bare()
        return Progress(Counter(stale_debates=1))
    if debate.is_exempt or debate.pinned:
        session.refile(debate)
        return Progress(Counter())
    if has_lost_transcript(session, debate):
        session.replace(debate, debate.without_transcript())
        work.erase()
        return Progress(Counter(transcripts=1))
    return Progress(Counter())


def trim_history(work: Work, key: Key, batch: int) -> Progress:
    session, domain = Session(work, key.partition), Domain(key.sort.removeprefix(keys.BOND))
    overflow = session.bonds[domain].history.overflow(work.policy.history_keep) if domain in session.bonds else 0
    oldest = list(session.shelved(HISTORY, domain, min(overflow, batch), newest=False))
    expired = _without_exempt(session, oldest)
    for debate in expired:
        session.remove(debate)
    return Progress(Counter(debates=len(expired)), has_more=0 < len(oldest) < overflow)


def trim_outcomes(work: Work, key: Key, batch: int) -> Progress:
    session, domain = Session(work, key.partition), Domain(key.sort.removeprefix(keys.LEDGER))
    overflow = session.ledgers[domain].outcomes.overflow(work.policy.outcome_keep) if domain in session.ledgers else 0
    oldest = list(session.shelved(OUTCOMES, domain, min(overflow, batch), newest=False))
    expired = _without_exempt(session, oldest)
    for debate in expired:
        session.replace(debate, debate.but(outcome=None))
    work.erase(len(expired))
    return Progress(Counter(outcomes=len(expired)), has_more=0 < len(oldest) < overflow)


def refill_reminders(work: Work, key: Key, batch: int) -> Progress:
    session = Session(work, key.partition)
    session.reminders.refill(session.stage)
    return Progress(Counter())


def tidy_stage(work: Work, key: Key, batch: int) -> Progress:
    """Purge what a wipe has hidden, or drop a session that has long had nothing in it."""
    session = Session(work, key.partition)
    if session.stage.purge_after is not None:
        return _purge(session, batch)
    if has_lapsed(session.stage.last_started_at, work.policy.open_stale, work.now):
        session.close_if_bare()
    return Progress(Counter())


def _without_exempt(session: Session, debates: list[Debate]) -> list[Debate]:
    for debate in debates:
        if debate.is_exempt:
            session.refile(debate)
    return [debate for debate in debates if not debate.is_exempt]


def _purge(session: Session, batch: int) -> Progress:
    work, stage = session.work, session.stage
    removed, reached = 0, None
    # Debates of other domains lie in between, so a batch also ends after passing over a fair number of them.
    for passed, record in enumerate(work.confirmed(stage.partition, keys.DEBATE, after=stage.purge_after), 1):
        debate = work.adopt(Debate, record)
        if session.is_wiped(debate):
            session.remove(debate)
            removed += 1
        if removed == batch or passed == 20 * batch:
            reached = record.key.sort
            break
    session.set_stage(stage.but(purge_after=reached))
    session.close_if_bare()
    return Progress(Counter(wiped_debates=removed), has_more=reached is not None)
