"""Ending a debate, which is the only thing that moves the scores."""

from dataclasses import dataclass

from core.debate.continuing import others_open, require_in_play
from core.debate.debate import Debate, Settlement, WinnerSource
from core.debate.enums import Domain, Stakes, Verdict
from core.debate.lookup import Found, find_current
from core.debate.stakes import raised
from core.debate.track_record import TrackRecord, combined
from core.unit_of_work import Work


@dataclass(frozen=True)
class Ended:
    debate: Debate
    settlement: Settlement
    still_open: dict[Domain, str]
    track_record: TrackRecord | None = None  # of the whole session


def end_debate(
    work: Work,
    debate_id: str | None,
    session_id: str | None,
    winner: Verdict | None,
    utterance: str | None,
    gist: str | None = None,
    stakes: Stakes | None = None,
) -> Ended:
    found = find_current(work, debate_id, session_id)
    debate, others = found.debate, others_open(found, debate_id)
    record = combined(ledger.track_record for ledger in found.session.ledgers.values())
    if settlement := debate.settlement:
        found.save(debate := debate.but(gist=debate.gist or gist))
        return Ended(debate, settlement, others, record)
    require_in_play(debate, others)
    debate = debate.but(gist=gist).with_stakes(raised(debate.stakes, stakes))
    # A debate cut short may be ended with the line of the turn before, which is already held.
    if utterance and not debate.repeats_last_line(utterance):
        debate = debate.with_turn(len(debate.turns), debate.turns[-1].but(utterance=utterance))
    return Ended(debate, settle(found, debate, winner, turns=len(debate.turns)), others, record)


def settle(found: Found, debate: Debate, winner: Verdict | None, *, turns: int) -> Settlement:
    now = found.bond.history.top(found.session.work.now)
    if debate.is_scored:
        bond, settlement = found.bond.settled(
            winner or debate.likely_winner,
            WinnerSource.JUDGED if winner else WinnerSource.FALLBACK,
            role_reversal=debate.is_role_reversal,
            turns=turns,
            now=now,
        )
        found.session.set_bond(bond)
    else:
        settlement = found.bond.unscored(turns=turns, now=now)
    found.save(debate.but(settlement=settlement, touched_at=now))
    return settlement
