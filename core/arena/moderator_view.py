"""A room as its moderator sees it."""

from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import islice

from core.arena import duel, repository
from core.arena.next_instruction import join_line
from core.arena.presence import Presence, presence
from core.arena.records import About, Entry, Held, Notice
from core.arena.room import ALL, Room, Status
from core.debate.enums import Side
from core.review.files import FileIndex, RoomFiles
from core.review.findings import Review, review_of
from core.unit_of_work import Work


@dataclass(frozen=True)
class Glance:
    """All that a poll reads when nothing has happened."""

    room: Room
    presences: tuple[Presence, ...]

    @property
    def version(self) -> str:
        return ".".join((str(self.room.active_at), *self.presences))


@dataclass(frozen=True)
class Fighter:
    name: str
    index: int
    presence: Presence
    side: Side | None
    join_line: str
    has_turn: bool


@dataclass(frozen=True)
class Scene:
    room: Room
    about: About
    fighters: dict[str, Fighter]
    is_duel: bool
    is_settled: bool
    summaries: dict[str, str] = field(default_factory=dict)  # each agent's latest, in the pending request to end
    is_painful: bool = False  # a duel with no characters and no winner

    @property
    def suggested_conclusion(self) -> str:
        if len(self.summaries) > 1:
            return "\n\n".join(f"{name}: {summary}" for name, summary in self.summaries.items())
        return "".join(self.summaries.values()) or self.about.conclusion or ""


@dataclass(frozen=True)
class View:
    scene: Scene
    version: str
    messages: list[Entry | Held]
    missing: int = 0  # how many messages the reader lacks, these included
    files: FileIndex | None = None
    review: Review | None = None  # left out where the reader has it already


@dataclass(frozen=True)
class Transcript:
    room: Room
    about: About
    entries: list[Entry]
    review: Review | None  # with the first page


def look_back(work: Work, room_id: str, count: int, before: int | None = None) -> View:
    """The entries that end just before an id, or the latest ones."""
    seen = glance(work, room_id)
    last = seen.room.cursor if before is None else max(0, min(before - 1, seen.room.cursor))
    entries = repository.entries(work, seen.room.but(cursor=last), max(0, last - count))
    return View(scene(work, seen), seen.version, list(entries), last, *_files_and_review(work, seen.room))


def catch_up(work: Work, room_id: str, count: int, after: int, held: Collection[str], version: str) -> View | None:
    """What is new to a reader whose log goes as far as `after`, and who has these held positions and this version."""
    seen = glance(work, room_id)
    room = seen.room
    # Only a delivery takes held messages away, and a delivery moves the log on.
    held = held if after >= room.cursor else ()
    lacks_held = len(held) < room.held
    if after >= room.cursor and not lacks_held and seen.version == version:
        return None
    new_held = [it for it in repository.held(work, room) if str(it.position) not in held] if lacks_held else []
    messages: list[Entry | Held] = [*islice(repository.entries(work, room, after), count), *new_held]
    missing = max(0, room.cursor - after) + len(new_held)
    # Findings change only with the log, and a held message links to its files.
    return View(scene(work, seen), seen.version, messages, missing, *(_files_and_review(work, room) if missing else ()))


def transcript(work: Work, room_id: str, after: int, size: int) -> Transcript:
    """The log beyond `after`, up to the entry that passes `size` bytes."""
    room, entries = repository.load(work, room_id), []
    for entry in repository.entries(work, room, after):
        entries.append(entry)
        if (size := size - len(entry.model_dump_json().encode())) < 0:
            break
    review = review_of(work, room) if room.is_review and not after else None
    return Transcript(room, repository.about(work, room), entries, review)


def report(work: Work, room_id: str) -> Review | None:
    room = repository.load(work, room_id)
    return review_of(work, room) if room.is_review else None


def glance(work: Work, room_id: str) -> Glance:
    room = repository.load(work, room_id)
    return Glance(room, tuple(presence(work, room, seat) for seat in repository.seats(work, room)))


def scene(work: Work, seen: Glance) -> Scene:
    room = seen.room
    found = duel.debate_of(work, room)
    is_painful = found is not None and found.debate.is_painful
    fighters = {
        name: Fighter(
            name=name,
            index=index,
            presence=seen.presences[index],
            side=duel.side_of(room, name) if found and not is_painful else None,
            join_line=join_line(room, name),
            has_turn=room.may_speak(name),
        )
        for index, name in enumerate(room.names)
    }
    is_settled = found is not None and found.debate.settlement is not None
    about = repository.about(work, room)
    return Scene(room, about, fighters, found is not None, is_settled, _summaries(work, room, about), is_painful)


def round_of(room: Room) -> int:
    """The round being played, or the last that was, once play has stopped at its end."""
    done, begun = divmod(room.turns_done, len(room.agents))
    is_over = not begun and room.turn != ALL and (room.is_at_cap or room.status is Status.COMPLETED)
    return max(1, done if is_over else done + 1)


def _summaries(work: Work, room: Room, about: About) -> dict[str, str]:
    request = room.end_request
    if request is None:
        return {}
    first = {request.agent: about.end_summary} if about.end_summary else {}
    later = repository.entries(work, room, request.entry_id) if request.repeated_by else ()
    spoken = (it.as_spoken for it in later if it.notice is Notice.END_REQUESTED and it.remark)
    return first | {it.author: it.content for it in spoken}


def _files_and_review(work: Work, room: Room) -> tuple[FileIndex | None, Review | None]:
    files = RoomFiles(work, room.id).index if room.has_files else None
    return files, review_of(work, room) if room.is_review else None
