"""Reading a room and waiting in it. Both write the agent's own seat; only rejoining an idle room writes the room."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from core.arena import duel, keys, repository
from core.arena.records import About, Entry, Seat
from core.arena.room import Room, Status
from core.refusal import Refusal
from core.review.files import FileIndex, RoomFiles
from core.unit_of_work import Work

if TYPE_CHECKING:
    from core.review.findings import Review

PAGE_CHARACTERS = 25_000
ENTRY_OVERHEAD = 110  # what an entry's keys and flags add to a result


@dataclass(frozen=True)
class Position:
    """A room, and how far a caller has got in its log."""

    room: Room
    name: str | None
    cursor: int
    is_idle: bool = False

    @property
    def has_more(self) -> bool:
        return self.cursor < self.room.cursor


@dataclass(frozen=True, kw_only=True)
class Page(Position):
    entries: list[Entry]
    about: About | None
    part: str | None
    files: FileIndex | None = None
    review: "Review | None" = None


@dataclass(frozen=True)
class Wait:
    """One wait in progress."""

    room_id: str
    name: str
    after: int | None
    given: int


def read(work: Work, room_id: str, name: str | None, after: int | None) -> Page:
    room = repository.load(work, room_id)
    name = repository.speaker(work, room, name).name if name else None
    if name and after is None and room.status is not Status.COMPLETED and repository.is_idle(work, room):
        # Otherwise an agent sent to join would be told to leave at once.
        room = repository.touch(work, room, room)
    page = _page(work, room, name, checked_cursor(room, after) or 0, skip=None)
    if name:
        _mark(work, repository.seat(work, room, name), page)
    return page


def begin_wait(work: Work, room_id: str, name: str, after: int | None, until: int) -> Wait | Page:
    """What the wait brings, if it is over at once."""
    room = repository.load(work, room_id)
    seat = repository.seat(work, room, repository.speaker(work, room, name).name)
    wait = Wait(room.id, room.names[seat.index], checked_cursor(room, after), seat.given or 0)
    if _is_over(work, room, wait):
        return _hand_over(work, room, seat, wait)
    work.put(seat.but(seen_at=work.now, waiting_until=until))
    return wait


def is_wait_over(work: Work, vigil: Wait) -> bool:
    """Nearly every look finds nothing, so only one that seems to find something pays for a consistent read."""
    glimpsed = work.peek(Room, keys.of(vigil.room_id, keys.HEAD))
    with suppress(Refusal):
        if glimpsed and repository.speaker(work, glimpsed, vigil.name) and not _is_over(work, glimpsed, vigil):
            return False
    room = repository.load(work, vigil.room_id)
    repository.speaker(work, room, vigil.name)
    return _is_over(work, room, vigil)


def end_wait(work: Work, vigil: Wait) -> tuple[Page, bool]:
    """What the wait brings, and whether it merely ran out."""
    room = repository.load(work, vigil.room_id)
    repository.speaker(work, room, vigil.name)
    return _hand_over(work, room, repository.seat(work, room, vigil.name), vigil), not _is_over(work, room, vigil)


def give_up_wait(work: Work, vigil: Wait) -> None:
    """The client has gone, so nothing counts as given."""
    seat = repository.seat(work, repository.load(work, vigil.room_id), vigil.name)
    work.put(seat.but(seen_at=work.now, waiting_until=0))


def position_of(work: Work, room: Room, name: str, after: int | None, answered: int = 0) -> Position:
    """The furthest that this agent can go on from without skipping something that it has not seen.

    One that has never read under its name is taken to know the log that it `answered`, unless the moderator is in it.
    """
    agent = room.agent(name)
    seen = after if after is not None else repository.seat(work, room, name).given
    if seen is None:
        seen = 0 if agent.last_alert else answered
    return Position(room, name, room.cursor if agent.last_heard <= seen else seen, repository.is_idle(work, room))


def checked_cursor(room: Room, after: int | None) -> int | None:
    if after is not None and after > room.cursor:
        raise Refusal(
            "invalid_argument",
            f"after is {after}, but the log ends at {room.cursor}. Pass the cursor from your last result, or none.",
        )
    return after


def _is_over(work: Work, room: Room, wait: Wait) -> bool:
    has_news = room.agent(wait.name).last_alert > max(wait.given, wait.after or 0)
    return has_news or room.may_speak(wait.name) or room.status is Status.COMPLETED or repository.is_idle(work, room)


def _hand_over(work: Work, room: Room, seat: Seat, wait: Wait) -> Page:
    agent, start = room.agent(wait.name), wait.given
    if wait.after is not None:
        start = wait.after
    elif room.may_speak(agent.name):
        # Going back to its previous turn means that a lost response loses nothing.
        start = min(start, agent.turn_began) if seat.given is not None or agent.last_alert else agent.turn_began
    page = _page(work, room, agent.name, start, skip=agent.name)
    _mark(work, seat, page)
    return page


def _page(work: Work, room: Room, name: str | None, start: int, *, skip: str | None) -> Page:
    about = repository.about(work, room) if start == 0 or room.status is Status.COMPLETED else None
    if about and start:
        about = about.but(description=None)
    part = duel.part_for(work, room, name) if name and start == 0 else None
    size = len(part or "") + (len(about.description or "") if about else 0)
    entries: list[Entry] = []
    cursor = start
    for entry in repository.entries(work, room, start):
        if entry.author != skip:
            size += len(entry.content) + ENTRY_OVERHEAD
            if entries and size > PAGE_CHARACTERS:
                break
            entries.append(entry)
        cursor = entry.id
    page = Page(room, name, cursor, repository.is_idle(work, room), entries=entries, about=about, part=part)
    if room.has_files and start == 0:
        page = replace(page, files=RoomFiles(work, room.id).index)
    if room.is_review and not page.has_more and (entries or (name and room.may_speak(name))):
        from core.review.findings import review_of

        page = replace(page, review=review_of(work, room))
    return page


def _mark(work: Work, seat: Seat, page: Page) -> None:
    work.put(seat.but(given=max(seat.given or 0, page.cursor), seen_at=work.now, waiting_until=0))
