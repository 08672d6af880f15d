"""The list of sessions. A session's tag stands for it in an address, since its name may be any text."""

from dataclasses import dataclass
from itertools import islice

from core.debate import keys
from core.debate.debate import Summary
from core.debate.enums import DEFAULT_SESSION
from core.debate.expiry import visible_summaries
from core.debate.index_records import SessionName
from core.debate.session import Session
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


@dataclass(frozen=True)
class Covers:
    covers: list[Cover]
    rest: str | None


def find_session(work: Work, tag: str) -> Cover | None:
    name = work.get(SessionName, Key(keys.SESSIONS, keys.partition_of(tag)))
    return _cover(work, name.session_id) if name else None


def list_sessions(work: Work, after: str | None = None) -> Covers:
    """A page in the order of the tags, sorted within itself. The default session is always on the first."""
    records = work.records(keys.SESSIONS, "", after=keys.partition_of(after) if after else None, batch=PAGE + 1)
    names = [decode(SessionName, record).session_id for record in islice(records, PAGE + 1)]
    shown = [DEFAULT_SESSION] * (not after) + [name for name in names[:PAGE] if name != DEFAULT_SESSION]
    covers = [cover for name in shown if (cover := _cover(work, name))]
    covers.sort(key=lambda cover: (cover.session_id != DEFAULT_SESSION, cover.session_id.casefold()))
    return Covers(covers, keys.tag_of(names[PAGE - 1]) if len(names) > PAGE else None)


def _cover(work: Work, session_id: str) -> Cover | None:
    """None if all that the session held has expired or been deleted."""
    session = Session.named(work, session_id)
    memory = (it for domain, bond in session.bonds.items() for it in visible_summaries(session, domain, bond.memory))
    cover = Cover(
        session_id,
        settled=sum(bond.total for bond in session.bonds.values()),
        open=len(session.still_open()) + sum(session.stage.duels.values()),
        outcomes=sum(ledger.track_record.total for ledger in session.ledgers.values()),
        latest=max(memory, key=lambda summary: summary.settled_at, default=None),
    )
    return cover if cover.settled or cover.open else None
