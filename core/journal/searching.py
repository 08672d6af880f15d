"""Listing and searching a session's debates."""

import re
from dataclasses import dataclass
from enum import StrEnum

from core.debate.brief import Source
from core.debate.debate import Debate
from core.debate.enums import DEFAULT_SESSION, Domain
from core.debate.session import Session
from core.journal.paging import Stretch
from core.journal.ranking import Document, rank
from core.model import Model
from core.reading.topics import GENERIC
from core.refusal import Refusal
from core.unit_of_work import Work

PAGE = 10
# One call looks through this much of a session, newest first. The cursor leads on to the rest.
WINDOW_DEBATES = 1_000
WINDOW_BYTES = 3_000_000

_CURSOR = re.compile(r"([0-9a-f]{0,23})\.([0-9]{1,4})")


class Status(StrEnum):
    OPEN = "open"
    SETTLED = "settled"
    DUE = "due"


class Search(Model):
    session_id: str = DEFAULT_SESSION
    query: str | None = None
    domain: Domain | None = None
    status: Status | None = None
    cursor: str | None = None


@dataclass(frozen=True)
class Results:
    debates: list[Debate]
    cursor: str | None


def find_debates(work: Work, search: Search) -> Results:
    position = _CURSOR.fullmatch(search.cursor or ".0")
    if position is None:
        raise Refusal("invalid_argument", "cursor must be the one that the previous page gave, or left out.")
    start, offset = position[1], int(position[2])
    session = Session.named(work, search.session_id)
    stretch = Stretch(session, start, most_records=WINDOW_DEBATES, most_bytes=WINDOW_BYTES)
    window: list[Debate] = []
    for debate in stretch:
        if len(window) == PAGE and not search.query:
            break
        if search.domain in (None, debate.domain) and _has_status(debate, search.status, work.now):
            window.append(debate)
    if search.query:
        window = [window[index] for index in rank(search.query, [_document(debate) for debate in window])]
    if len(window) > offset + PAGE:
        return Results(window[offset : offset + PAGE], f"{start}.{offset + PAGE}")
    return Results(window[offset:], stretch.rest and f"{stretch.rest}.0")


def _has_status(debate: Debate, status: Status | None, now: int) -> bool:
    if status is Status.DUE:
        return debate.is_due_for_revisit(now)
    return status is None or (status is Status.SETTLED) == (debate.settlement is not None)


def _document(debate: Debate) -> Document:
    brief, outcome = debate.brief, debate.outcome
    # A template's rails are our words, not the person's, and are the same in every debate on that topic.
    rails = brief.details if brief.source is Source.TEMPLATE else brief.texts
    notes = (outcome.note, *outcome.earlier_notes) if outcome else ()
    return Document(
        question="\n".join(filter(None, (debate.context, debate.topic))),
        rest="\n".join(filter(None, (*rails, debate.next_step, *notes))),
        topic_id=brief.topic or GENERIC,
    )
