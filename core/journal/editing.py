"""Changing or forgetting one entry."""

from datetime import date
from enum import StrEnum

from core import limits
from core.base_model import Model
from core.debate.angel_devil_bond import Bond
from core.debate.confidence_forecast import require_unanswered, revised
from core.debate.debate import Debate
from core.debate.enums import Verdict
from core.debate.lookup import Found, find
from core.debate.outcomes import settlement_of
from core.refusal import Refusal
from core.store import digest
from core.unit_of_work import Work


class Removable(StrEnum):
    NEXT_STEP = "next_step"
    REVISIT_ON = "revisit_on"
    FORECAST = "forecast"


class Revision(Model):
    """What is left out stays as it was, unless it is named in `without`."""

    debate_id: str
    session_id: str | None = None
    next_step: str | None = None
    revisit_on: date | None = None
    winner: Verdict | None = None
    expect: str | None = None
    confidence: int | None = None
    keep: bool | None = None
    without: frozenset[Removable] = frozenset()


def update_debate(work: Work, revision: Revision) -> tuple[Debate, Bond]:
    found = find(work, revision.debate_id, revision.session_id)
    if Removable.FORECAST in revision.without:
        require_unanswered(found.debate.forecast)
    debate = found.debate.but(**{part.value: None for part in revision.without})
    debate = debate.but(
        next_step=revision.next_step or debate.next_step,
        revisit_on=revision.revisit_on or debate.revisit_on,
        forecast=revised(debate.forecast, revision.expect, revision.confidence),
        keep=debate.keep if revision.keep is None else revision.keep,
    )
    if revision.winner:
        debate = _with_winner(found, debate, revision.winner)
    found.save(debate)
    if revision.without and debate != found.debate:
        work.erase()
    return debate, found.bond


def note_id(note: str) -> str:
    """A note is named by its text, so that a stale page cannot change another in its place."""
    return digest(note)[:16]


def edit_note(work: Work, debate_id: str, which: str, text: str | None) -> None:
    """Rewrite one of an outcome's notes or its lesson, or with no text remove it."""
    found = find(work, debate_id)
    outcome = found.debate.outcome
    if outcome is None or which not in map(note_id, filter(None, (*outcome.notes, outcome.lesson))):
        raise Refusal("note_not_found", "That note has been changed or removed since this page was loaded.")

    def edited(note: str | None) -> str | None:
        return text if note and note_id(note) == which else note

    notes = list(dict.fromkeys(filter(None, map(edited, outcome.notes))))
    if sum(map(len, notes)) > limits.NOTES_IN_ALL or len(edited(outcome.lesson) or "") > limits.LINE:
        raise Refusal(
            "too_long",
            f"Notes hold at most {limits.NOTES_IN_ALL:,} characters in all, and a lesson {limits.LINE:,}.",
        )
    note = notes.pop() if notes else None
    found.save(
        found.debate.but(outcome=outcome.but(note=note, earlier_notes=tuple(notes), lesson=edited(outcome.lesson)))
    )
    work.erase()


def forget_debate(work: Work, debate_id: str, session_id: str | None = None, *, confirm: bool) -> Debate:
    """The debate that was deleted or, without confirmation, would be. The scores that it moved stay."""
    found = find(work, debate_id, session_id)
    session, debate, ledger = found.session, found.stored, found.ledger
    if confirm:
        track_record = ledger.track_record.amended(debate.counted, None)
        session.set_ledger(
            ledger.but(track_record=track_record, forecasts=ledger.forecasts.amended(debate.forecast, None))
        )
        session.remove(debate)
        session.refresh_memory(debate)
        session.close_if_bare()
    return found.debate


def _with_winner(found: Found, debate: Debate, winner: Verdict) -> Debate:
    if not debate.is_scored:
        raise Refusal("invalid_argument", "That one is not scored, so it has no winner. Call again without winner.")
    if winner is settlement_of(debate).winner:
        return debate
    bond, settlement = found.bond.corrected(
        settlement_of(debate), winner, role_reversal=debate.is_role_reversal, now=found.session.work.now
    )
    found.session.set_bond(bond)
    return debate.but(settlement=settlement)
