"""Finding the debate that a call means."""

from dataclasses import dataclass

from core.debate import keys
from core.debate.angel_devil_bond import Bond
from core.debate.debate import Debate
from core.debate.enums import DEFAULT_SESSION
from core.debate.hiding_expired import visible
from core.debate.index_records import Alias
from core.debate.session_memory import Session
from core.debate.track_record import Ledger
from core.refusal import Refusal
from core.store import Conflict, Key
from core.unit_of_work import Work


@dataclass(frozen=True)
class Found:
    session: Session
    stored: Debate
    debate: Debate  # as the caller may see it

    @property
    def bond(self) -> Bond:
        return self.session.bond(self.debate.session_id, self.debate.domain)

    @property
    def ledger(self) -> Ledger:
        return self.session.ledger(self.debate.session_id, self.debate.domain)

    def save(self, debate: Debate) -> None:
        if debate != self.debate:
            self.session.replace(self.stored, debate)
            self.session.work.erase(self.stored is not self.debate)


def locate(work: Work, debate_id: str) -> Key | None:
    if key := keys.from_id(debate_id):
        return key
    alias = work.get(Alias, keys.alias(debate_id))
    return alias.debate if alias else None


def read(work: Work, debate_id: str) -> Debate | None:
    key = locate(work, debate_id)
    return work.get(Debate, key) if key else None


def find(work: Work, debate_id: str, session_id: str | None = None) -> Found:
    debate_id = debate_id.lower()
    key = locate(work, debate_id)
    if key is None or (session_id is not None and key.partition != keys.partition(session_id)):
        raise _not_found()
    # The debate is read before its session, so the session is never the older of the two.
    stored = work.get(Debate, key)
    session = Session(work, key.partition)
    if found := _found(session, stored):
        return found
    # Given an outcome between the two reads, it would seem to have fallen past the history cap.
    if stored and work.get(Debate, key) != stored:
        raise Conflict
    if debate_id in session.stage.abandoned:
        raise Refusal(
            "conflict_not_open",
            "That debate was closed unscored, or replaced by a newer one. Do not perform more of it.",
        )
    raise _not_found()


def find_if_kept(work: Work, debate_id: str) -> Found | None:
    stored = read(work, debate_id)
    return _found(Session(work, stored.key.partition), stored) if stored else None


def find_current(work: Work, debate_id: str | None, session_id: str | None) -> Found:
    """The debate with this id or, without one, the session's most recently started or continued."""
    if debate_id is not None:
        return find(work, debate_id, session_id)
    session = Session.named(work, session_id or DEFAULT_SESSION)
    if found := _found(session, read(work, session.stage.latest) if session.stage.latest else None):
        return found
    raise Refusal(
        "no_active_conflict",
        "No debate is under way in this session. Pass a conflictId, or call start_debate.",
        still_open=session.still_open(),
    )


def _found(session: Session, stored: Debate | None) -> Found | None:
    debate = visible(session, stored) if stored else None
    return Found(session, stored, debate) if stored and debate else None


def _not_found() -> Refusal:
    return Refusal(
        "conflict_not_found",
        "No debate has that conflictId here; it may have expired or been deleted. "
        "Check the id, which get_relationship and find_debates give, and leave sessionId out.",
    )
