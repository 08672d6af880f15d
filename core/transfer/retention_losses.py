"""What the retention settings would drop after an import, of the file or of what it pushes past a cap."""

from collections import Counter
from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import groupby

from core.arena.repository import has_expired
from core.debate.debate import Debate
from core.debate.enums import Domain
from core.debate.hiding_expired import has_lost_transcript, is_stale
from core.debate.session_memory import Session
from core.engine import Engine
from core.transfer.export_format import DebateLine, Line, RoomLine, owner
from core.transfer.merging import merged


class Loss(StrEnum):
    OPEN_DEBATE = "idle open debate"
    TRANSCRIPT = "transcript"
    DEBATE = "debate"
    OUTCOME = "outcome"
    ROOM = "completed room"


def foresee_losses(engine: Engine, lines: Iterable[Line]) -> Counter[Loss]:
    losses: Counter[Loss] = Counter()
    for (kind, name), group in groupby(lines, owner):
        work = engine.work()
        if kind == "session":
            debates = (line.debate for line in group if isinstance(line, DebateLine))
            losses += _in_session(engine, engine.read(Session.named, name), name, debates)
        else:
            losses[Loss.ROOM] += sum(has_expired(work, line.room) for line in group if isinstance(line, RoomLine))
    return +losses


def _in_session(engine: Engine, session: Session, session_id: str, debates: Iterator[Debate]) -> Counter[Loss]:
    losses: Counter[Loss] = Counter()
    filed: Counter[tuple[Loss, Domain]] = Counter()
    known: Counter[tuple[Loss, Domain]] = Counter()
    for debate in debates:
        stored = None if session.stage.is_bare else engine.work().get(Debate, debate.key)
        if stored and not session.is_wiped(stored):
            known.update(_shelves(stored))
            debate = merged(stored, debate, session.work.now)
        filed.update(_shelves(debate))
        losses[Loss.OPEN_DEBATE] += is_stale(session, debate)
        losses[Loss.TRANSCRIPT] += has_lost_transcript(session, debate)
    for (loss, domain), count in filed.items():
        if loss is Loss.DEBATE:
            cap, shelf = engine.policy.history_keep, session.bond(session_id, domain).history
        else:
            cap, shelf = engine.policy.outcome_keep, session.ledger(session_id, domain).outcomes
        if cap is not None:
            losses[loss] += max(0, count - cap, min(shelf.count, cap) + count - known[loss, domain] - cap)
    return losses


def _shelves(debate: Debate) -> Iterator[tuple[Loss, Domain]]:
    if debate.is_exempt:
        return
    if debate.settlement:
        yield Loss.DEBATE, debate.domain
    if debate.outcome:
        yield Loss.OUTCOME, debate.domain
