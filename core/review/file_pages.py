"""A room's files in pages that fit one tool result."""

import json
from dataclasses import dataclass

from core.arena import repository
from core.arena.room import Room
from core.refusal import Refusal
from core.review.files import RoomFiles, numbered
from core.text.excerpt import excerpt
from core.unit_of_work import Work

EVERY_FILE = "*"
PAGE_CHARACTERS = 24_000


@dataclass(frozen=True)
class FilePage:
    room: Room
    text: str
    number: int
    count: int


def read_page(work: Work, room_id: str, name: str, number: int) -> FilePage:
    room = repository.load(work, room_id)
    files = RoomFiles(work, room.id)
    chosen = files.index.files if name == EVERY_FILE else files.matching(name)
    if not chosen:
        names = excerpt(", ".join(it.name for it in files.index.files), 1_000)
        advice = f'Use "{EVERY_FILE}" for all, or one of: {names}' if names else "It has none, so leave out file."
        raise Refusal("file_not_found", f"The room has no such file. {advice}")
    pages = _pages("".join(numbered(files.read(it)) for it in chosen))
    if not 1 <= number <= len(pages):
        raise Refusal("invalid_argument", f"page must be from 1 to {len(pages)}.")
    return FilePage(room, pages[number - 1], number, len(pages))


def _pages(text: str) -> list[str]:
    """Cut between lines where there are any, and measured as JSON, which is what a client counts."""
    pages = []
    while text:
        page = text[:PAGE_CHARACTERS]
        while len(json.dumps(page, ensure_ascii=False)) > PAGE_CHARACTERS:
            page = page[: len(page) * 19 // 20]
        if len(page) < len(text):
            page = page[: page.rfind("\n") + 1] or page
        pages.append(page)
        text = text[len(page) :]
    return pages
