"""Retention's chores for rooms."""

from collections import Counter
from itertools import islice

from core.access import room_passes
from core.arena import keys, repository
from core.arena.records import About, Entry, Held, Receipt, Seat, Tombstone
from core.arena.room import Room
from core.cleanup_batches import Progress
from core.review.files import FileIndex, Piece
from core.store import Key
from core.unit_of_work import Stored, Work

# A room's records are a quarter the size of a debate at most, so a batch takes more of them.
PER_BATCH = 3

_KINDS: dict[str, type[Stored]] = {
    keys.ABOUT: About,
    keys.LOG: Entry,
    keys.HELD: Held,
    keys.SEAT: Seat,
    keys.RECEIPT: Receipt,
    keys.FILES: FileIndex,
    keys.PIECE: Piece,
    room_passes.PREFIX: room_passes.RoomPass,
}


def tidy_room(work: Work, key: Key, batch: int) -> Progress:
    room = work.get(Room, key)
    if room is None:
        return purge_room(work, Key(key.partition, keys.TOMBSTONE), batch)
    if not repository.has_expired(work, room):
        return Progress(Counter())
    repository.remove(work, room)
    return Progress(Counter(rooms=1), has_more=True)


def purge_room(work: Work, key: Key, batch: int) -> Progress:
    if work.get(Tombstone, key) is None:
        return Progress(Counter())
    limit = batch * PER_BATCH
    others = (record for record in work.confirmed(key.partition, "", batch=min(limit, 100) + 1) if record.key != key)
    doomed = list(islice(others, limit))
    for other in doomed:
        work.delete_known(other, _KINDS)
    if len(doomed) < limit:
        work.delete(key)
    work.erase(len(doomed))
    return Progress(Counter(room_records=len(doomed)), has_more=len(doomed) == limit)
