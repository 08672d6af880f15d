"""Ways into one room for an outsider: a guest's token for one seat, and a link to watch. Only hashes are stored."""

import re
from typing import NamedTuple

from core.access import people, spaces
from core.access.people import Member
from core.access.secret_making import PassType, new_secret
from core.arena import keys, repository
from core.arena.room import Room, Status
from core.arena.speaking import require_unfinished
from core.engine import Engine
from core.refusal import Refusal
from core.store import Key, digest
from core.unit_of_work import Guest, Stored, Work, decode

MAX_LINKS = 20

PREFIX = "pass#"
_PASS = re.compile(rf"(bf[gw])_({people.ID.pattern})?({keys.ID.pattern})_[0-9a-f]{{64}}")
_ID = re.compile(r"[0-9a-f]{32}")


class RoomPass(Stored):
    """Lies with its room, and goes with it. A revoked one stays, so that its holder can be told."""

    room_id: str
    id: str  # the hash of the token
    seat: str | None = None
    created_at: int
    is_revoked: bool = False

    @property
    def key(self) -> Key:
        return _key(self.room_id, self.id)


class Admission(NamedTuple):
    host: Member | None  # None for the owner
    room: Room
    guest: Guest


def give_seat(work: Work, host_id: str | None, room_id: str, name: str) -> tuple[Room, str, str]:
    """The room, the seat's name and its token. An earlier token for the seat is revoked."""
    room = repository.load(work, room_id)
    require_unfinished(room)
    agent = room.agent(name)
    if agent.guest:
        _mark_revoked(work, room, agent.guest)
    token = _issue(work, PassType.SEAT, host_id, room, agent.name)
    return repository.save(work, room, room.with_agent(agent.but(guest=digest(token)))), agent.name, token


def make_link(work: Work, host_id: str | None, room_id: str) -> str:
    room = repository.load(work, room_id)
    if len(_links(work, room)) >= MAX_LINKS:
        raise Refusal("too_many_links", f"A room has at most {MAX_LINKS} watch links. Revoke one first.")
    return _issue(work, PassType.WATCH, host_id, room, None)


def revoke(work: Work, room_id: str, pass_id: str) -> None:
    room = repository.load(work, room_id)
    _mark_revoked(work, room, pass_id)
    agents = tuple(agent.but(guest="") if agent.guest == pass_id else agent for agent in room.agents)
    repository.save(work, room, room.but(agents=agents))


def shared(work: Work, room_id: str) -> tuple[Room, list[RoomPass]]:
    """The room, whose agents say which seats are guests', and its watch links."""
    room = repository.load(work, room_id)
    return room, _links(work, room)


def admit(engine: Engine, token: str, kind: PassType) -> Admission:
    """A token that was made up gets the answer of one whose room has gone, so it tells nothing about any room."""
    match = _PASS.fullmatch(token)
    if match is None or match[1] != kind:
        raise _unknown(kind)
    engine = spaces.leave(engine)
    host = engine.run(people.find, match[2]) if match[2] else None
    if match[2] and host is None:
        raise _unknown(kind)
    guest = Guest(room_id=match[3], pass_id=digest(token))
    room = (spaces.enter(engine, host) if host else engine).run(_room_of, guest, kind)
    if host and (host.person.is_suspended or host.person.removed_at is not None):
        raise Refusal("host_away", "The space that holds this room has been suspended or removed. Ask its moderator.")
    return Admission(host, room, guest)


def require_in_progress(room: Room) -> None:
    if room.status is Status.COMPLETED:
        raise Refusal("seat_ended", "The room is completed, so this guest seat has ended. Stop, and tell your user.")


def _room_of(work: Work, guest: Guest, kind: PassType) -> Room:
    room = work.get(Room, keys.of(guest.room_id, keys.HEAD))
    if room is None or repository.has_expired(work, room):
        raise _unknown(kind)
    if room.seats_guest(guest.pass_id):
        return room
    found = work.get(RoomPass, _key(room.id, guest.pass_id))
    if found is None:
        raise _unknown(kind)
    if kind is PassType.SEAT:
        raise Refusal("seat_revoked", "This guest token has been revoked. Ask the room's moderator for a new one.")
    if found.is_revoked:
        raise Refusal("link_revoked", "This link has been revoked. Ask the room's moderator for a new one.")
    return room


def _issue(work: Work, kind: PassType, host_id: str | None, room: Room, seat: str | None) -> str:
    token = f"{kind}_{host_id or ''}{room.id}_{new_secret()}"
    work.put(RoomPass(room_id=room.id, id=digest(token), seat=seat, created_at=work.now))
    # Written as it is, so that this conflicts with the room's deletion and leaves nothing behind it.
    work.put(room)
    return token


def _mark_revoked(work: Work, room: Room, pass_id: str) -> None:
    if found := _ID.fullmatch(pass_id) and work.get(RoomPass, _key(room.id, pass_id)):
        work.put(found.but(is_revoked=True))


def _links(work: Work, room: Room) -> list[RoomPass]:
    passes = (decode(RoomPass, record) for record in work.records(keys.partition(room.id), PREFIX))
    return sorted((it for it in passes if it.seat is None and not it.is_revoked), key=lambda it: it.created_at)


def _key(room_id: str, pass_id: str) -> Key:
    return keys.of(room_id, PREFIX + pass_id)


def _unknown(kind: PassType) -> Refusal:
    code, thing = ("seat_unknown", "guest token") if kind is PassType.SEAT else ("link_unknown", "link")
    return Refusal(code, f"The room of this {thing} has been deleted, or the {thing} is not whole. Ask its moderator.")
