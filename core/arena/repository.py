"""The repository for rooms."""

import re
import unicodedata
from collections.abc import Iterator

from core.arena import keys
from core.arena.records import About, Entry, Held, Listing, Receipt, Seat, Tombstone
from core.arena.room import Agent, Room, Status
from core.refusal import Refusal
from core.retention_policy import has_lapsed
from core.text.folding import fold
from core.unit_of_work import Work, decode

PAGE = 20
SEARCHED = 500


def load(work: Work, room_id: str) -> Room:
    room_id = room_id.lower()
    room = work.get(Room, keys.of(room_id, keys.HEAD)) if keys.ID.fullmatch(room_id) else None
    if room is None or has_expired(work, room):
        raise not_found()
    if work.guest and not room.seats_guest(work.guest.pass_id):
        raise not_found()
    return room


def speaker(work: Work, room: Room, name: str) -> Agent:
    """The agent that the caller acts as. A guest has one seat, and nobody else has that one."""
    agent = room.agent(name)
    if work.guest and agent.guest != work.guest.pass_id:
        own = next((it.name for it in room.agents if it.guest == work.guest.pass_id), None)
        if own is None:
            raise not_found()
        raise Refusal("not_your_seat", f"Your token is for the seat of {own}. Use that as agent_name.", agent_name=own)
    if agent.guest and not work.guest:
        raise Refusal("not_your_seat", "That seat belongs to a guest. Use another, or ask the moderator to revoke it.")
    return agent


def not_found() -> Refusal:
    return Refusal(
        "session_not_found",
        "No room has that session_id; it may have been deleted. Stop using it, or call list_sessions to find yours.",
    )


def has_expired(work: Work, room: Room) -> bool:
    return room.status is Status.COMPLETED and has_lapsed(room.active_at, work.policy.room_age, work.now)


def is_idle(work: Work, room: Room) -> bool:
    return has_lapsed(room.active_at, work.policy.room_idle, work.now)


def add(work: Work, room: Room, about: About) -> None:
    seats = (Seat(room_id=room.id, index=index) for index in range(len(room.agents)))
    for record in (room, about, Listing(room=room), *seats):
        work.put(record)


def save(work: Work, old: Room, new: Room) -> Room:
    return old if new == old else touch(work, old, new)


def touch(work: Work, old: Room, new: Room) -> Room:
    """Write the room as active now, even if nothing else has changed."""
    new = new.but(active_at=max(work.now, old.active_at + 1))
    work.put(new)
    work.delete(Listing(room=old).key)
    work.put(Listing(room=new))
    return new


def remove(work: Work, room: Room) -> None:
    work.delete(room.key)
    work.delete(Listing(room=room).key)
    work.put(Tombstone(room_id=room.id))
    work.erase()


def about(work: Work, room: Room) -> About:
    return work.get(About, keys.of(room.id, keys.ABOUT)) or About(room_id=room.id)


def seat(work: Work, room: Room, name: str) -> Seat:
    found = work.get(Seat, Seat(room_id=room.id, index=room.names.index(name)).key)
    if found is None:
        raise not_found()
    return found


def seats(work: Work, room: Room) -> list[Seat]:
    return [decode(Seat, record) for record in work.counted(keys.partition(room.id), keys.SEAT, len(room.agents))]


def receipt(work: Work, room: Room, fingerprint: str) -> Receipt | None:
    return work.get(Receipt, keys.of(room.id, keys.RECEIPT + fingerprint))


def held(work: Work, room: Room) -> list[Held]:
    return [work.adopt(Held, record) for record in work.counted(keys.partition(room.id), keys.HELD, room.held)]


def entries(work: Work, room: Room, after: int = 0) -> Iterator[Entry]:
    """The log beyond `after`, as far as this state of the room reaches."""
    count = max(0, room.cursor - after)
    records = work.counted(
        keys.partition(room.id), keys.LOG, count, after=keys.entry(after), nth=lambda n: keys.entry(after + 1 + n)
    )
    return (decode(Entry, record) for record in records)


def listed(work: Work, after: str | None = None) -> Iterator[Listing]:
    """Every room, expired ones too, latest activity first."""
    records = work.records(keys.ROOMS, "", after=after, descending=True, batch=PAGE + 1)
    return (decode(Listing, record) for record in records)


def list_rooms(
    work: Work, status: Status | None, cursor: str | None, search: str = ""
) -> tuple[list[Room], str | None]:
    """A page of rooms, and the cursor for the next one. Each word of `search` must be in a topic, name or id."""
    if cursor is not None and not re.fullmatch(r"[0-9a-f]{24}", cursor):
        raise Refusal("invalid_argument", "cursor must be the one that the previous page gave, or left out.")
    if work.guest:
        own = load(work, work.guest.room_id)
        return [own] if status in (None, own.status) and cursor is None else [], None
    rooms: list[Room] = []
    words = _searchable(search).split()
    for passed, listing in enumerate(listed(work, cursor)):
        if len(rooms) == PAGE or passed == SEARCHED:
            return rooms, cursor
        cursor = listing.key.sort
        room = listing.room
        if status in (None, room.status) and not has_expired(work, room) and (not words or _matches(room, words)):
            rooms.append(room)
    return rooms, None


def _matches(room: Room, words: list[str]) -> bool:
    text = _searchable(" ".join((room.topic, *room.names, room.id)))
    return all(word in text for word in words)


def _searchable(text: str) -> str:
    """Without accents, which people leave out of a search, or quotation marks, which they put in."""
    letters = unicodedata.normalize("NFD", fold(text)).replace("đ", "d").replace('"', " ")
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
