"""Reading the journal's forms, with every refusal in the reader's language."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from starlette.requests import Request

from core import limits
from core.refusal import Refusal
from handler.tools.argument_types import Day, Percentage, bad_percentage
from handler.web.journal.shared_by_pages import AREA
from handler.web.pages.forms import Fields, read_form


async def fields_of(request: Request) -> Fields:
    return Fields(await read_form(request), AREA.words(request))


def day_in(fields: Fields) -> date | None:
    typed = fields.values.get("revisit_on")
    with _told_as(fields, "bad_day"):
        return Day().parse("revisit_on", typed) if typed else None


def confidence_in(fields: Fields) -> int | None:
    typed = fields.values.get("confidence")
    with _told_as(fields, "bad_confidence"):
        confidence = Percentage().parse("confidence", typed) if typed else None
        if confidence == 0:
            raise bad_percentage("confidence")
    return confidence


@contextmanager
def in_page_words(fields: Fields, **problems: str) -> Iterator[None]:
    """A use case's own refusal names tools and arguments, which mean nothing on a page. `problems` are by code."""
    try:
        yield
    except Refusal as refusal:
        key = f"problem.{problems.get(refusal.code, refusal.code)}"
        if key not in fields.words:
            raise
        raise Refusal(refusal.code, fields.words(key, each=limits.UTTERANCE, most=limits.NOTES_IN_ALL)) from None


@contextmanager
def _told_as(fields: Fields, problem: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Refusal(refusal.code, fields.words(f"problem.{problem}")) from None
