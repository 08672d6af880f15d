"""Works out afresh each count, index and copy that the store keeps, and names those that disagree with it."""

import re
from collections import Counter, defaultdict
from datetime import date, timedelta
from zlib import crc32

from core.access import byte_cap, people, spaces
from core.arena import keys as room_keys
from core.arena.room import Room
from core.debate import keys
from core.debate.angel_devil_bond import Bond
from core.debate.debate import Debate
from core.debate.index_records import pointers_to
from core.debate.recall_index import PAGE_SIZE, PAGES, IndexPage
from core.debate.reminders import NextReminders, Reminder
from core.debate.session_state import Stage
from core.debate.track_record import Ledger
from core.review.files import FileIndex, Piece
from core.store import Key


def require_sound(dump, *, spare_blocks=0):
    faults = audit(dump, spare_blocks=spare_blocks)
    assert not faults, faults


def audit(dump, *, spare_blocks=0):
    """The faults in a `World.dump`. A record that is deleted unread leaves its bytes counted, up to `spare_blocks`."""
    by_person = defaultdict(lambda: defaultdict(dict))
    for key, body in dump.items():
        person_id, (partition, sort) = spaces.locate(Key(*key))
        by_person[person_id][partition][sort] = body
    persons = {it.id: it for it in _all(people.Person, by_person[None][people.PARTITION], people.PERSON)}
    faults = []
    for person_id, space in by_person.items():
        person = persons.get(person_id)
        name = person.name if person else people.OWNER
        checks = [*_space(space, name), *(_bytes(space, person, spare_blocks) if person else ())]
        for partition, records in space.items():
            if partition.startswith(keys.partition_of("")):
                checks += _session(records)
            elif partition.startswith(room_keys.partition("")):
                checks += _room(records)
        faults += [f"{what}, for {name}: {kept}, and not {true}" for what, kept, true in checks if kept != true]
    return faults


# Each of these yields what it checks, what the store keeps, and what that ought to be.


def _space(space, name):
    bodies = (body for records in space.values() for body in records.values())
    yield "others' text", {author for body in bodies for author in re.findall(r"\(from (.+?)\)", body)} - {name}, set()
    rooms = sum(partition.startswith(room_keys.partition("")) for partition in space)
    yield "list of rooms", len(space.get(room_keys.ROOMS, ())), rooms


def _bytes(space, person, spare_blocks):
    records = ((Key(partition, sort), body) for partition in space for sort, body in space[partition].items())
    blocks = sum(byte_cap.blocks_gained(person, key, 0, byte_cap.size_of(key, body)) for key, body in records)
    yield "count of bytes", person.blocks, min(max(person.blocks, blocks), blocks + spare_blocks)


def _session(records):
    debates = _all(Debate, records, keys.DEBATE)
    (stage,) = _all(Stage, records, keys.STAGE)
    unsettled = [it for it in debates if not it.settlement]
    current = sorted(it.id for it in unsettled if not it.parked)
    yield "open debates", sorted(it.id for it in stage.open.values()), current
    yield "parked debates", +Counter(stage.parked), Counter(it.domain for it in unsettled if it.parked)
    slots = {key.sort for debate in debates for key in pointers_to(debate) if key.partition == stage.partition}
    yield "slots", slots ^ {sort for sort in records if sort.startswith("slot#")}, set()

    settled, bonds = [it for it in debates if it.settlement], _all(Bond, records, keys.BOND)
    for what, count, is_counted in (
        ("history", lambda bond: bond.history.count, lambda debate: not debate.pinned),
        ("exempt debates", lambda bond: bond.pinned, lambda debate: debate.pinned),
        ("logged decisions", lambda bond: bond.logged, lambda debate: debate.decision),
    ):
        kept = +Counter({bond.domain: count(bond) for bond in bonds})
        yield what, kept, Counter(it.domain for it in settled if is_counted(it))
    # The tally outlives the debates, so it may only be higher.
    answered = sum(it.forecast is not None and not it.awaits_answer for it in debates)
    tallied = sum(ledger.forecasts.count for ledger in _all(Ledger, records, keys.LEDGER))
    yield "forecasts", tallied, max(tallied, answered)
    yield from _recall_index(records, settled)
    yield from _reminders(records, debates)


def _recall_index(records, settled):
    pages = _all(IndexPage, records, keys.RECALL)
    kept = {(it.place, it.is_painful, it.has_outcome) for page in pages for it in page.entries}
    true = {(it.key.sort.removeprefix(keys.DEBATE), it.is_painful, it.outcome is not None) for it in settled}
    yield "stale recall entries", kept - true, set()
    # A page drops an entry when it is full, and retention may have taken a few from it since.
    crowded = {page.number for page in pages if len(page.entries) > PAGE_SIZE // 2}
    missing = {place for place, *_ in true - kept if crc32(place.encode()) % PAGES not in crowded}
    yield "missing recall entries", missing, set()


def _reminders(records, debates):
    reminders = _all(Reminder, records, keys.REMINDER)
    kept = {(it.debate_id, it.day) for it in reminders}
    awaited = {(it.id, it.revisit_on) for it in debates if it.awaits_look_back}
    yield "stale reminders", kept - awaited, set()
    # One whose day has come, anywhere on Earth, may have been mentioned.
    yield "missing reminders", {it for it in awaited - kept if it[1] > date.today() + timedelta(1)}, set()
    (copy,) = _all(NextReminders, records, keys.NEXT_REMINDERS) or [NextReminders(partition="")]
    yield "next reminders", list(copy.soonest), reminders[: len(copy.soonest)] if copy.has_more else reminders


def _room(records):
    (room,) = _all(Room, records, room_keys.HEAD)
    log = sorted(sort for sort in records if sort.startswith(room_keys.LOG))
    yield "log", log, [room_keys.entry(number + 1) for number in range(room.cursor)]
    yield "held messages", room.held, sum(sort.startswith(room_keys.HELD) for sort in records)
    indexes = _all(FileIndex, records, room_keys.FILES)
    characters = sum(len(piece.text) for piece in _all(Piece, records, room_keys.PIECE))
    listed = sum(file.length for index in indexes for file in index.files)
    yield "files", (room.has_files, listed), (bool(indexes), characters)


def _all(kind, records, prefix):
    return [kind.model_validate_json(records[sort]) for sort in sorted(records) if sort.startswith(prefix)]
