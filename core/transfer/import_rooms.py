"""Putting a file's room into the store.

The log goes in a few entries at a time, under a head that says how far it has got. That head is a moment older than the
file's, so to a second run an unfinished room is just one that the file continues.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from core.arena import keys, repository
from core.arena.cleanup import purge_room
from core.arena.records import Entry, Held, Listing, Seat
from core.arena.room import Room
from core.cleanup_batches import BATCH
from core.engine import Engine
from core.refusal import Refusal
from core.review import files
from core.transfer.export_format import RoomLine
from core.transfer.merging import ImportResult
from core.transfer.validation import about_of
from core.unit_of_work import Work

# How far past the stored log to look for messages that the store still holds back.
LOOK_AHEAD = 100


def add_room(engine: Engine, line: RoomLine, entries: Iterator[Entry]) -> ImportResult:
    work = engine.work()
    stored = head = work.get(Room, line.room.key)
    if stored is None:
        while engine.run(purge_room, keys.of(line.room.id, keys.TOMBSTONE), BATCH).has_more:
            continue
    elif not engine.read(_shares_files, stored, line) or not _shares_log(work, stored, line.room, entries):
        return ImportResult.LEFT_OUT
    elif stored.active_at >= line.room.active_at or stored.cursor > line.room.cursor:
        return ImportResult.UNCHANGED if stored.cursor >= line.room.cursor else ImportResult.LEFT_OUT
    ahead = list(islice(entries, LOOK_AHEAD))
    if stored and not _said(engine.read(_held, stored)) <= _said([*line.held, *ahead]):
        return ImportResult.LEFT_OUT
    rest = chain(ahead, entries)
    while batch := list(islice(rest, BATCH)):
        unfinished = line.room.but(cursor=batch[-1].id, held=0, active_at=line.room.active_at - 1)
        head = engine.run(_advance, head, line.but(room=unfinished, held=(), read_up_to={}), batch)
    engine.run(_advance, head, line, ())
    return ImportResult.UPDATED if stored else ImportResult.ADDED


def _shares_log(work: Work, stored: Room, filed: Room, entries: Iterator[Entry]) -> bool:
    """Whether one log begins with all of the other. It uses up the entries that they share."""
    shared = min(stored.cursor, filed.cursor)
    if stored.names != filed.names or shared == 0:
        return stored.names == filed.names
    return next(islice(entries, shared - 1, None)) == work.get(Entry, keys.of(stored.id, keys.entry(shared)))


def _shares_files(work: Work, stored: Room, line: RoomLine) -> bool:
    """A room's files never change, so other files make it another room."""
    return (files.RoomFiles(work, stored.id).all() if stored.has_files else None) == line.attachments


def _held(work: Work, room: Room) -> list[Held]:
    _check_unchanged(work, room, room)
    return repository.held(work, room)


def _check_unchanged(work: Work, room: Room, head: Room | None) -> None:
    if work.get(Room, room.key) != head:
        raise Refusal("busy", f"Room {room.id} changed while it was being imported. Run the import again.")


def _said(messages: Sequence[Held | Entry]) -> set[tuple[str, str]]:
    return {(message.author, message.content) for message in messages}


def _advance(work: Work, head: Room | None, line: RoomLine, entries: Sequence[Entry]) -> Room:
    room = line.room.without_guests()
    _check_unchanged(work, room, head)
    if head:
        work.record(Listing(room=head).key)
        work.delete(Listing(room=head).key)
        for message in repository.held(work, head):
            work.delete(message.key)
    elif line.attachments:
        for part in files.records(room.id, line.attachments):
            work.put(part)
    about = about_of(line)
    # Only after a reopening can a conclusion have been cleared on purpose.
    if not about.conclusion and not room.reopened:
        about = about.but(conclusion=repository.about(work, room).conclusion)
    seats = [Seat(room_id=room.id, index=at, given=line.read_up_to.get(name)) for at, name in enumerate(room.names)]
    for record in (about, *seats):
        if work.get(type(record), record.key) != record:
            work.put(record)
    for written in (room, Listing(room=room), *line.held, *entries):
        work.put(written)
    return room
