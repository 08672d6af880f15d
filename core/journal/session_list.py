"""The list of sessions. A session's tag stands for it in an address, since its name may be any text."""

from dataclasses import dataclass
from itertools import islice

from core.debate import keys
from core.debate.debate import Summary
from core.debate.enums import DEFAULT_SESSION, Domain
from core.debate.hiding_expired import visible_summaries
from core.debate.index_records import SessionName
from core.debate.session_memory import Session
from core.store import Key
from core.unit_of_work import Work, decode

PAGE = 20


@dataclass(frozen=True)
class Cover:
    session_id: str
    settled: int
    open: int
    outcomes: int
    latest: Summary | None
    logged: int = 0


@dataclass(frozen=True)
class Covers:
    covers: list[Cover]
    rest: str | None


def find_session(work: Work, tag: str) -> Cover | None:
    name = work.get(SessionName, Key(keys.SESSIONS, keys.partition_of(tag)))
    return _cover(work, name.session_id) if name else None


def list_sessions(work: Work, after: str | None = None) -> Covers:
    """A page in the order of the names, with the default session first. `after` is the tag of the last one seen."""
    listed = (decode(SessionName, record).session_id for record in work.records(keys.SESSIONS, "", batch=1_000))
    names = sorted(listed, key=lambda name: (name != DEFAULT_SESSION, name.casefold(), name))
    start = next((at for at, name in enumerate(names, 1) if keys.tag_of(name) == after), 0) if after else 0
    covers = list(islice(filter(None, (_cover(work, name) for name in names[start:])), PAGE + 1))
    return Covers(covers[:PAGE], keys.tag_of(covers[PAGE - 1].session_id) if len(covers) > PAGE else None)


def _cover(work: Work, session_id: str) -> Cover | None:
    """None if all that the session held has expired or been deleted."""
    session, cap = Session.named(work, session_id), work.policy.history_keep
    bonds = session.bonds.values()
    memory = (it for bond in bonds for it in visible_summaries(session, bond.domain, bond.memory))
    cover = Cover(
        session_id,
        settled=sum(bond.history.count - bond.history.overflow(cap) + bond.pinned - bond.logged for bond in bonds),
        open=len(session.still_open()) + sum(map(session.stage.aside, Domain)),
        outcomes=sum(ledger.track_record.total for ledger in session.ledgers.values()),
        latest=max(memory, key=lambda summary: summary.settled_at, default=None),
        logged=sum(bond.logged for bond in bonds),
    )
    return cover if cover.settled or cover.open or cover.logged or cover.outcomes else None
