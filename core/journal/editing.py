"""Changing or forgetting one debate."""

from datetime import date

from core.debate.bond import Bond
from core.debate.debate import Debate
from core.debate.enums import Verdict
from core.debate.lookup import Found, find
from core.debate.outcomes import settlement_of
from core.model import Model
from core.refusal import Refusal
from core.unit_of_work import Work


class Revision(Model):
    debate_id: str
    session_id: str | None = None
    next_step: str | None = None
    revisit_on: date | None = None
    winner: Verdict | None = None


def update_debate(work: Work, revision: Revision) -> tuple[Debate, Bond]:
    found = find(work, revision.debate_id, revision.session_id)
    debate = found.debate.but(next_step=revision.next_step or found.debate.next_step)
    if revision.revisit_on:
        debate = _with_revisit(found, debate.but(revisit_on=revision.revisit_on))
    if revision.winner and not debate.is_scored:
        raise Refusal("invalid_argument", "That one is not scored, so it has no winner. Call again without winner.")
    if revision.winner and revision.winner is not settlement_of(debate).winner:
        bond, settlement = found.bond.corrected(
            settlement_of(debate), revision.winner, role_reversal=debate.is_role_reversal, now=work.now
        )
        found.session.set_bond(bond)
        debate = debate.but(settlement=settlement)
    found.save(debate)
    return debate, found.bond


def forget_debate(work: Work, debate_id: str, session_id: str | None = None, *, confirm: bool) -> Debate:
    """The debate that was deleted or, without confirmation, would be. The scores that it moved stay."""
    found = find(work, debate_id, session_id)
    session, debate = found.session, found.stored
    if confirm:
        session.set_ledger(found.ledger.but(track_record=found.ledger.track_record.amended(debate.counted, None)))
        session.remove(debate)
        session.refresh_memory(debate)
        session.close_if_bare()
    return found.debate


def _with_revisit(found: Found, debate: Debate) -> Debate:
    now = found.session.work.now
    pinned = debate.settlement is not None and debate.revisit_at > now
    if debate.pinned and not pinned:
        debate = debate.but(touched_at=found.bond.history.top(now))
    return debate.but(pinned=pinned)
