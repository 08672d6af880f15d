"""What can be wrong in a well-typed export, within a line or between lines: anything that could never be stored."""

from collections.abc import Iterator

from core import limits
from core.arena import keys as arena_keys
from core.arena.records import About, Entry
from core.arena.room import ALL, DRAW, MAX_AGENTS, USER, Room
from core.arena.turn_taking import MAX_HELD
from core.debate import keys
from core.debate.angel_devil_bond import STREAK
from core.debate.debate import Debate
from core.debate.enums import Stakes
from core.refusal import Refusal
from core.review import files
from core.store import MAX_BODY_BYTES
from core.transfer.export_format import BondLine, DebateLine, End, EntryLine, Line, RoomLine, owner
from core.unit_of_work import Stored

LAST_TIME = 16**11 - 1  # a key holds a time in eleven hex digits
CASE = 3 * limits.LINE + 2  # a legacy seed's three fields, joined
MAX_ALIASES = 4
_MAX_COUNT = 10**9
_MAX_POSITION = 99  # a key holds a held message's position in two digits


def flaws(line: Line) -> Iterator[str]:
    if isinstance(line, DebateLine):
        return _debate(line.debate)
    if isinstance(line, BondLine):
        return _bond(line)
    return _room(line) if isinstance(line, RoomLine) else _entry(line.entry)


def _bond(line: BondLine) -> Iterator[str]:
    record = line.track_record
    yield from _longer(limits.NAME, "session_id", line.session_id)
    yield from _outside(LAST_TIME, "a time", record.as_of, *(at for _, at in line.milestones))
    yield from _outside(_MAX_COUNT, "a count", line.total, record.total, *dict(record.angel).values())
    yield from _outside(_MAX_COUNT, "a count", *dict(record.devil).values())
    yield from _outside(STREAK, "the number of verdicts", len(line.verdicts))
    if len(dict(line.milestones)) < len(line.milestones):
        yield "a milestone is listed twice"


def _debate(debate: Debate) -> Iterator[str]:
    yield from _ids(debate)
    yield from _texts(debate)
    events = (debate.settlement, debate.outcome, debate.counted)
    yield from _outside(
        LAST_TIME, "a time", debate.started_at, debate.touched_at, debate.released_at, *(it.at for it in events if it)
    )
    yield from _outside(debate.intensity.turns, "the number of turns", len(debate.turns))
    if not debate.settlement and (not debate.turns or debate.counted or debate.pinned):
        yield "an open debate has at least one turn, and is neither counted nor pinned"
    if debate.stakes is Stakes.DANGEROUS or (debate.settlement and debate.is_scored != bool(debate.winner)):
        yield "a dangerous dilemma is never stored, and a settled debate has a winner only if it is scored"
    if (debate.decision and not debate.settlement) or (
        debate.forecast and debate.forecast.happened and not debate.counted
    ):
        yield "a logged decision is settled, and an answered forecast must say how it is counted"
    if debate.outcome and not debate.counted:
        yield "a debate with an outcome must say how it is counted"
    yield from _too_large(debate)


def _ids(debate: Debate) -> Iterator[str]:
    names = (debate.id, *debate.aliases)
    yield from _longer(limits.NAME, "an id", debate.session_id, debate.callback, debate.room_id, *names)
    yield from _outside(MAX_ALIASES, "the number of aliases", len(debate.aliases))
    if any(not name or name != name.lower().strip() for name in names):
        yield "a debate's id is in lower case, and is not blank"
    if debate.key.partition != keys.partition(debate.session_id) or any(map(keys.from_id, debate.aliases)):
        yield "this debate's id does not belong to its session"


def _texts(debate: Debate) -> Iterator[str]:
    brief, outcome, forecast, decision = debate.brief, debate.outcome, debate.forecast, debate.decision
    notes = outcome.notes if outcome else ()
    yield from _longer(limits.CONTEXT, "context", debate.context)
    yield from _longer(limits.LINE, "a topic, tension or next step", debate.topic, brief.tension, debate.next_step)
    yield from _longer(limits.NAME, "the brief's topic", brief.topic)
    yield from _longer(limits.LINE, "a summary", debate.gist)
    yield from _longer(limits.LINE, "a forecast", forecast.expect if forecast else None)
    yield from _longer(limits.LINE, "a lesson", outcome.lesson if outcome else None)
    if decision:
        yield from _longer(limits.LINE, "a logged choice", decision.choice)
        yield from _longer(limits.UTTERANCE, "a logged decision's reasoning", decision.reasons)
    yield from _longer(limits.LIST_ITEM, "an option", *debate.options, outcome.option if outcome else None)
    yield from _outside(limits.OPTIONS, "the number of options", len(debate.options))
    yield from _longer(CASE, "a side's case", brief.angel_must, brief.devil_must)
    yield from _longer(limits.LIST_ITEM, "an item of the brief", *brief.details, *brief.forbidden)
    yield from _outside(limits.LIST_ITEMS, "the length of a list", len(brief.details), len(brief.forbidden))
    yield from _longer(limits.UTTERANCE, "an utterance", *(turn.utterance for turn in debate.turns))
    yield from _longer(limits.UTTERANCE, "an interjection or note", *debate.interjections, *notes)
    yield from _longer(limits.INTERJECTIONS_IN_ALL, "the sum of the interjections", "".join(debate.interjections))
    yield from _longer(limits.NOTES_IN_ALL, "the sum of the notes", "".join(notes))


def _room(line: RoomLine) -> Iterator[str]:
    room, held = line.room, line.held
    if not arena_keys.ID.fullmatch(room.id):
        yield "a room's id is twelve hex digits in lower case"
    if not 2 <= len({name.strip().casefold() for name in room.names}) == len(room.agents) <= MAX_AGENTS:
        yield f"a room has 2 to {MAX_AGENTS} agents, each with a name of its own"
    if not _named(room) | set(line.read_up_to) | {it.author for it in held} <= set(room.names):
        yield "it names an agent who is not in the room"
    if not len({it.position for it in held if it.room_id == room.id}) == len(held) == room.held <= MAX_HELD:
        yield "the held messages are not those that the room counts"
    yield from _outside(_MAX_POSITION, "a held message's position", *(it.position for it in held))
    yield from _outside(_MAX_COUNT, "a cursor", room.cursor, *line.read_up_to.values())
    yield from _outside(LAST_TIME, "a time", room.created_at, room.active_at, *(it.at for it in held))
    yield from _longer(limits.NAME, "a name or id", room.debate_id, *room.names, *(it.fingerprint for it in held))
    yield from _longer(limits.LINE, "topic", room.topic)
    yield from _longer(limits.CONTEXT, "description", line.description)
    yield from _longer(limits.MESSAGE, "a message", line.end_summary, line.conclusion, *(it.content for it in held))
    yield from _too_large(room, about_of(line))
    yield from _attachments(room, line.attachments)


def _attachments(room: Room, attachments: files.Attachments | None) -> Iterator[str]:
    if room.has_files != (attachments is not None) or (attachments and attachments.is_empty):
        yield "a room has attachments if, and only if, has_files is true"
    if attachments:
        try:
            files.checked(attachments)
        except Refusal:
            yield f"a room has up to {files.MAX_FILES:,} files and 1 MB, with names of 1 to {files.MAX_NAME} characters"
        else:
            yield from _too_large(*files.records(room.id, attachments))


def about_of(line: RoomLine) -> About:
    return About(
        room_id=line.room.id, description=line.description, end_summary=line.end_summary, conclusion=line.conclusion
    )


def _named(room: Room) -> set[str]:
    """Those that the room's state takes for its agents."""
    request = room.end_request
    named = {room.due_agent, *room.opened, *((request.agent, *request.objectors) if request else ())}
    named |= {room.winner} - {DRAW}
    named |= {room.turn} - (set() if room.is_turn_held else {USER, ALL})
    return {name for name in named if name is not None}


def _entry(entry: Entry) -> Iterator[str]:
    yield from _outside(LAST_TIME, "a time", entry.at)
    yield from _longer(limits.NAME, "a name", entry.author, entry.subject)
    # A notice puts a sentence of its own before the remark that it passes on.
    yield from _longer(limits.MESSAGE + limits.LINE * bool(entry.notice), "a message", entry.content, entry.remark)


def _longer(limit: int, what: str, *texts: str | None) -> Iterator[str]:
    for text in texts:
        if text and len(text) > limit:
            yield f"{what} has {len(text):,} characters and the limit is {limit:,}"


def _outside(most: int, what: str, *numbers: float) -> Iterator[str]:
    for number in numbers:
        if not 0 <= number <= most:
            yield f"{what} must be from 0 to {most:,}"


def _too_large(*records: Stored) -> Iterator[str]:
    for record in records:
        if len(record.model_dump_json(exclude_defaults=True).encode()) > MAX_BODY_BYTES:
            yield "it is larger than the 400 KB that one record can hold"


class Order:
    def __init__(self) -> None:
        self._owner = ("", "")
        self._owners: set[tuple[str, str]] = set()
        self._ids: set[str] = set()
        self._domains: set[str] = set()
        self._next_entry = 1
        self._last_entry = 0

    def flaws(self, line: Line) -> Iterator[str]:
        if isinstance(line, EntryLine):
            is_next = owner(line) == self._owner and line.entry.id == self._next_entry <= self._last_entry
            self._next_entry += 1
            if not is_next:
                yield "this entry is not the next one in its room's log"
            return
        yield from self._unfinished_log()
        if isinstance(line, RoomLine) or owner(line) != self._owner:
            yield from self._begin(line)
        if isinstance(line, DebateLine):
            yield from _repeats("debate's id", self._ids, line.debate.id, *line.debate.aliases)
        if isinstance(line, BondLine):
            yield from _repeats("bond", self._domains, line.domain)

    def flaws_at_end(self, end: End, count: int) -> Iterator[str]:
        yield from self._unfinished_log()
        if end.lines != count:
            yield f"it counts {end.lines:,} lines between the header and itself, and the file has {count:,}"

    def _begin(self, line: Line) -> Iterator[str]:
        self._owner, self._domains = owner(line), set()
        self._next_entry, self._last_entry = 1, line.room.cursor if isinstance(line, RoomLine) else 0
        if self._owner in self._owners:
            yield f"this {self._owner[0]} came earlier in the file, and its lines must stand together"
        self._owners.add(self._owner)

    def _unfinished_log(self) -> Iterator[str]:
        if self._next_entry <= self._last_entry:
            yield f"entry {self._next_entry} of room {self._owner[1]} should be here"


def _repeats(what: str, seen: set[str], *names: str) -> Iterator[str]:
    for name in names:
        if name in seen:
            yield f"this {what} came earlier in the file"
        seen.add(name)
