"""The moderator's key and sign-ins. Only hashes are stored."""

import secrets
from typing import NamedTuple

from core.access import people
from core.access.people import Member, Person
from core.access.secret_making import matches_hash, sha256
from core.clock import DAY
from core.store import Due, Key, Queue, digest
from core.unit_of_work import Stored, Work

LIFETIME = 30 * DAY

_GENERATED = Key("moderator", "generated")


class GeneratedKey(Stored):
    """The key that the latest local start made, for want of a configured one."""

    hash: str

    @property
    def key(self) -> Key:
        return _GENERATED


class SignIn(Stored):
    fingerprint: str
    expires_at: int

    @property
    def key(self) -> Key:
        return _key(self.fingerprint)

    @property
    def due(self) -> Due:
        return Due(Queue.FIXED, self.expires_at)


class Holder(NamedTuple):
    member: Member | None  # None for the owner


def generate_key(work: Work) -> str:
    """Replaces the last generated key. Sign-ins made with that one go on."""
    key = secrets.token_hex(16)
    work.record(_GENERATED)
    work.put(GeneratedKey(hash=sha256(key)))
    return key


def is_generated_key(work: Work, key: str) -> bool:
    generated = work.get(GeneratedKey, _GENERATED)
    return generated is not None and matches_hash(key, generated.hash)


def begin(work: Work, person: Person | None, owner_key_hash: str | None) -> str:
    """The cookie. A person's names them, and is bound to their own key."""
    return f"{person.id}.{sign_in(work, person.key_hash)}" if person else sign_in(work, owner_key_hash)


def holder_of(work: Work, cookie: str, owner_key_hash: str | None) -> Holder | None:
    if "." not in cookie:
        return Holder(None) if is_current(work, cookie, owner_key_hash) else None
    person_id, _, secret = cookie.partition(".")
    member = people.find(work, person_id)
    if member is None or member.person.is_suspended or member.person.removed_at is not None:
        return None
    return Holder(member) if is_current(work, secret, member.person.key_hash) else None


def end(work: Work, cookie: str, owner_key_hash: str | None) -> None:
    person_id, _, secret = cookie.rpartition(".")
    member = people.find(work, person_id)
    sign_out(work, secret, member.person.key_hash if member else owner_key_hash)


def sign_in(work: Work, key_hash: str | None) -> str:
    """The secret for the cookie. `key_hash` is that of the configured key, if there is one."""
    secret = secrets.token_urlsafe(32)
    work.put(SignIn(fingerprint=_fingerprint(secret, key_hash), expires_at=work.now + LIFETIME))
    return secret


def is_current(work: Work, secret: str, key_hash: str | None) -> bool:
    found = work.get(SignIn, _key(_fingerprint(secret, key_hash)))
    return found is not None and work.now < found.expires_at


def sign_out(work: Work, secret: str, key_hash: str | None) -> None:
    work.delete(_key(_fingerprint(secret, key_hash)))


def _fingerprint(secret: str, key_hash: str | None) -> str:
    # Under another key the same cookie finds no record, so rotating the key ends every sign-in.
    return digest(secret, key_hash)


def _key(fingerprint: str) -> Key:
    return Key(f"signin#{fingerprint}", "signin")
