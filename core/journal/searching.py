"""Listing and searching a session's debates."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import islice

from core.base_model import Model
from core.debate.brief import Source
from core.debate.debate import Debate
from core.debate.enums import DEFAULT_SESSION, Domain
from core.debate.session_memory import Session
from core.journal.paging import Stretch, debates_in
from core.journal.search_ranking import Document, rank
from core.journal.search_shortlist import rounds
from core.reading.topics import GENERIC
from core.refusal import Refusal
from core.store import Record
from core.unit_of_work import Work

PAGE = 10
NEWEST = 5
# One call looks through this much of a session, newest first. The cursor leads on to the rest.
WINDOW_DEBATES = 20_000
WINDOW_BYTES = 48_000_000

_CURSOR = re.compile(r"([0-9a-f]{0,23})\.([0-9]{1,5})")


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
    newest: list[Debate] = field(default_factory=list)  # only when the words matched nothing


def find_debates(work: Work, search: Search) -> Results:
    position = _CURSOR.fullmatch(search.cursor or ".0")
    if position is None:
        raise Refusal("invalid_argument", "cursor must be the one that the previous page gave, or left out.")
    start, offset = position[1], int(position[2])
    session = Session.named(work, search.session_id)
    stretch = Stretch(session, start, most_records=WINDOW_DEBATES, most_bytes=WINDOW_BYTES)
    if not search.query:
        # Reading stops at the first that does not fit, so the cursor leads to it and never to an empty page.
        page = list(islice(_filtered(work, search, stretch), PAGE + 1))
        return Results(page[:PAGE], stretch.rest and f"{stretch.rest}.0")
    records = list(stretch.records(batch=250))
    page = list(islice(_best_first(session, search, search.query, records), offset, offset + PAGE + 1))
    if len(page) > PAGE:
        return Results(page[:PAGE], f"{start}.{offset + PAGE}")
    newest = [] if page or search.cursor else islice(_filtered(work, search, debates_in(session, records)), NEWEST)
    return Results(page, stretch.rest and f"{stretch.rest}.0", list(newest))


def _best_first(session: Session, search: Search, query: str, records: list[Record]) -> Iterator[Debate]:
    for batch in rounds(query, records):
        debates = list(_filtered(session.work, search, debates_in(session, batch)))
        yield from (debates[at] for at in rank(query, [_document(debate) for debate in debates]))


def _filtered(work: Work, search: Search, debates: Iterable[Debate]) -> Iterator[Debate]:
    return (it for it in debates if search.domain in (None, it.domain) and _has_status(work, it, search.status))


def _has_status(work: Work, debate: Debate, status: Status | None) -> bool:
    if status is Status.DUE:
        return debate.is_due_for_revisit(work.now, work.zone)
    return status is None or (status is Status.SETTLED) == (debate.settlement is not None)


def _document(debate: Debate) -> Document:
    brief, outcome = debate.brief, debate.outcome
    # A template's rails are our words, not the person's, and are the same in every debate on that topic.
    rails = brief.details if brief.source is Source.TEMPLATE else brief.texts
    notes = (outcome.option, outcome.lesson, *outcome.notes) if outcome else ()
    chat = (*(turn.utterance for turn in debate.turns), *debate.interjections)
    said = (debate.upshot, debate.next_step, debate.forecast.expect if debate.forecast else None)
    return Document(
        question="\n".join(filter(None, (debate.context, debate.topic, *debate.options))),
        rest="\n".join(filter(None, (*rails, *said, *notes, *chat))),
        topic_id=brief.topic or GENERIC,
    )
