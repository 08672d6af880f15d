"""Bringing back the earlier debate that bears on a new one, from any domain of the session."""

from itertools import islice

from core.debate import keys
from core.debate.debate import Debate, Summary
from core.debate.hiding_expired import visible
from core.debate.recall_index import PAGE_SIZE, PAGES
from core.debate.session_memory import Session
from core.reading.relatedness import subject_of
from core.store import FORMAT
from core.unit_of_work import decode

# The closest may have expired or been wiped, and not yet been swept.
TRIES = 3
# What a start's one commit has room for beside the index. Retention refiles any others.
REFILED, REFILED_LENGTH = 8, 50_000


def recall(session: Session, debate: Debate) -> Summary | None:
    """A painful debate is brought up only under another."""
    if not session.stage.is_indexed:
        _index_earlier_debates(session)
    if session.recall_index.is_empty:
        return None
    subject = subject_of(debate.brief.topic, filter(None, (debate.topic, debate.context, *debate.options)))
    for key in session.recall_index.closest(subject, with_painful=debate.is_painful)[:TRIES]:
        stored = session.work.get(Debate, key)
        earlier = stored and visible(session, stored)
        if earlier and earlier.settlement:
            return earlier.summary(earlier.settlement).but(
                context=earlier.context, gist=earlier.upshot, outcome=earlier.outcome
            )
    return None


def _index_earlier_debates(session: Session) -> None:
    """Debates stored in format 1 have no entries and no reminders, so a session's first start makes them."""
    work = session.work
    if session.bonds or session.stage.open:
        newest = work.records(session.stage.partition, keys.DEBATE, descending=True, batch=100)
        look_backs = []
        for record in islice(newest, PAGES * PAGE_SIZE):
            debate = decode(Debate, record)
            session.recall_index.follow(debate, None, None if session.is_wiped(debate) else debate)
            is_waiting = debate.awaits_look_back and not session.is_wiped(debate)
            # One that was edited since the upgrade is in today's format, and still has no reminder.
            is_unmentioned = record.format < FORMAT or not debate.is_due_for_revisit(work.now, work.zone)
            if is_waiting and is_unmentioned and len(record.body) < REFILED_LENGTH:
                look_backs.append((debate.revisit_at, record))
        for _, record in sorted(look_backs)[:REFILED]:
            session.refile(work.adopt(Debate, record))
        # Forgetting a debate writes its bond, so this cannot index one that was forgotten meanwhile.
        for bond in session.bonds.values():
            work.put(bond)
    session.set_stage(session.stage.but(is_indexed=True))
