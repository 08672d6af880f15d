"""A stretch of an attached file as a person reads it: numbered lines, with the findings that point at them."""

from dataclasses import dataclass

from core.arena import repository
from core.arena.room import Room
from core.refusal import Refusal
from core.review.diffs import Line
from core.review.files import RoomFiles
from core.review.findings import Finding, FindingStatus, review_of
from core.unit_of_work import Work

PAGE_LINES = 2_000


@dataclass(frozen=True)
class Row:
    line: Line
    is_anchor: bool  # in a diff, removed lines share a number with the line that stands there now
    findings: list[Finding]


@dataclass(frozen=True)
class FileView:
    room: Room
    name: str
    position: int
    rows: list[Row]
    page: int
    pages: int


def view_file(work: Work, room_id: str, position: int, page: int, line: int | None) -> FileView:
    """Files count from 1. Given a `line`, the page is the one that holds it."""
    room = repository.load(work, room_id)
    files = RoomFiles(work, room.id)
    listed = dict(enumerate(files.index.files, 1))
    if position not in listed:
        raise Refusal("file_not_found", "The room has no such file.")
    name = listed[position].name
    if line:
        # A series of patches may change one file several times.
        namesakes = (at for at, it in listed.items() if at >= position and it.name == name)
        position = next((at for at in namesakes if line in _anchors(files.read(listed[at]).lines())), position)
    lines = files.read(listed[position]).lines()
    anchors = _anchors(lines)
    pages = max(1, -(-len(lines) // PAGE_LINES))
    page = anchors[line] // PAGE_LINES + 1 if line in anchors else min(max(page, 1), pages)
    pinned: dict[int | None, list[Finding]] = {}
    for finding in review_of(work, room).findings if room.is_review else ():
        if finding.file == name and finding.quote_found and finding.status is not FindingStatus.WITHDRAWN:
            pinned.setdefault(anchors.get(finding.line), []).append(finding)
    start = (page - 1) * PAGE_LINES
    rows = [
        Row(it, anchors.get(it.number) == at, pinned.get(at, []))
        for at, it in enumerate(lines[start : start + PAGE_LINES], start)
    ]
    return FileView(room, name, position, rows, page, pages)


def _anchors(lines: list[Line]) -> dict[int | None, int]:
    """The last row that has each number."""
    return {line.number: at for at, line in enumerate(lines) if line.number}
