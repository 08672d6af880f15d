"""Ending a debate, which is the only thing that moves the scores."""

from dataclasses import dataclass

from core.debate.continuing import others_open, require_in_play
from core.debate.debate import Debate, Settlement, WinnerSource
from core.debate.enums import Domain, Verdict
from core.debate.lookup import Found, find_current
from core.unit_of_work import Work


@dataclass(frozen=True)
class Ended:
    debate: Debate
    settlement: Settlement
    still_open: dict[Domain, str]


def end_debate(
    work: Work, debate_id: str | None, session_id: str | None, winner: Verdict | None, utterance: str | None
) -> Ended:
    found = find_current(work, debate_id, session_id)
    debate, others = found.debate, others_open(found, debate_id)
    if debate.settlement:
        return Ended(debate, debate.settlement, others)
    require_in_play(debate, others)
    # A debate cut short may be ended with the line of the turn before, which is already held.
    if utterance and not debate.repeats_last_line(utterance):
        debate = debate.with_turn(len(debate.turns), debate.turns[-1].but(utterance=utterance))
    return Ended(debate, settle(found, debate, winner, turns=len(debate.turns)), others)


def settle(found: Found, debate: Debate, winner: Verdict | None, *, turns: int) -> Settlement:
    now = found.bond.history.top(found.session.work.now)
    bond, settlement = found.bond.settled(
        winner or debate.likely_winner,
        WinnerSource.JUDGED if winner else WinnerSource.FALLBACK,
        role_reversal=debate.is_role_reversal,
        turns=turns,
        now=now,
    )
    found.session.set_bond(bond)
    found.save(debate.but(settlement=settlement, touched_at=now, pinned=debate.revisit_at > now))
    return settlement
