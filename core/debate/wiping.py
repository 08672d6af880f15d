"""Resetting bonds, and clearing every session. A wipe hides at once and purges afterwards."""

from collections import Counter
from dataclasses import dataclass
from functools import partial

from core.cleanup_batches import CleanupRun, Progress
from core.debate import keys
from core.debate.cleanup import tidy_stage
from core.debate.enums import Domain
from core.debate.session_memory import Session, session_ids
from core.engine import Engine
from core.store import Key
from core.unit_of_work import Work


@dataclass(frozen=True)
class Wipe:
    """What was deleted or, without confirmation, would be."""

    bonds: int
    debates: int
    outcomes: int
    is_finished: bool


def reset_session(engine: Engine, session_id: str, domain: Domain | None, *, confirm: bool, deadline: int) -> Wipe:
    with CleanupRun(engine, deadline) as cleanup:
        return _report(cleanup, _wipe(cleanup, session_id, [domain] if domain else list(Domain), confirm))


def clear_sessions(engine: Engine, *, confirm: bool, deadline: int) -> Wipe:
    with CleanupRun(engine, deadline) as cleanup:
        names = session_ids(engine.work())
        return _report(
            cleanup, all(not cleanup.is_over and _wipe(cleanup, name, list(Domain), confirm) for name in names)
        )


def _wipe(cleanup: CleanupRun, session_id: str, domains: list[Domain], confirm: bool) -> bool:
    cleanup.step(partial(_hide, session_id=session_id, domains=domains, confirm=confirm))
    return not confirm or cleanup.finish(tidy_stage, Key(keys.partition(session_id), keys.STAGE))


def _hide(work: Work, session_id: str, domains: list[Domain], confirm: bool) -> Progress:
    session = Session.named(work, session_id)
    held: Counter[str] = Counter()
    for domain in domains:
        bond, opened = session.bond(session_id, domain), domain in session.stage.open
        ledger = session.ledger(session_id, domain)
        held.update(
            bonds=int(domain in session.bonds),
            debates=bond.history.count + bond.pinned + opened + session.stage.aside(domain),
            outcomes=ledger.outcomes.count + ledger.pinned,
        )
    if confirm:
        session.wipe(domains)
    return Progress(held)


def _report(cleanup: CleanupRun, is_finished: bool) -> Wipe:
    return Wipe(cleanup.removed["bonds"], cleanup.removed["debates"], cleanup.removed["outcomes"], is_finished)
