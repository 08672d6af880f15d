"""What retention will drop, and when."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from core.debate.debate import Debate
from core.debate.history_cap import Shelf
from core.debate.session_memory import Session


class Part(StrEnum):
    OPEN_DEBATE = "open_debate"
    TRANSCRIPT = "transcript"
    DEBATE = "debate"
    OUTCOME = "outcome"


@dataclass(frozen=True)
class Expiry:
    """A part goes either `at` a time, or `after` so many newer ones have come in its domain."""

    debate: Debate
    part: Part
    at: int | None = None
    after: int | None = None


def losses_of(session: Session, debate: Debate) -> list[Expiry]:
    policy = session.work.policy
    if debate.is_exempt:
        return []
    if debate.settlement is None:
        return [] if debate.room_id else _by_age(debate, Part.OPEN_DEBATE, policy.open_stale)
    bond, ledger = session.bond(debate.session_id, debate.domain), session.ledger(debate.session_id, debate.domain)
    reported_at = debate.outcome.at if debate.outcome else None
    return [
        *_by_age(debate, Part.TRANSCRIPT, policy.transcript_age if debate.turns else None),
        *_by_count(debate, Part.DEBATE, bond.history, debate.recent_at, policy.history_keep),
        *_by_count(debate, Part.OUTCOME, ledger.outcomes, reported_at, policy.outcome_keep),
    ]


def first_losses(session: Session, debates: Sequence[Debate]) -> list[Expiry]:
    """Of each part, the one that is nearest to going."""
    losses = [loss for debate in debates for loss in losses_of(session, debate)]
    by_part = ([loss for loss in losses if loss.part is part] for part in Part)
    return [min(alike, key=lambda loss: loss.at or loss.after or 0) for alike in by_part if alike]


def _by_age(debate: Debate, part: Part, age: int | None) -> list[Expiry]:
    return [] if age is None else [Expiry(debate, part, at=debate.resting_since + age)]


def _by_count(debate: Debate, part: Part, shelf: Shelf, at: int | None, cap: int | None) -> list[Expiry]:
    """A shelf knows the places of only its newest, so under a very large cap an old debate gets no figure."""
    if cap is None or at not in shelf.newest:
        return []
    return [Expiry(debate, part, after=cap - shelf.newest.index(at))]
