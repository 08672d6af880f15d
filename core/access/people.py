"""The people whom the owner has let in. The owner has no record: their secrets are settings."""

import re
import secrets
import unicodedata
from enum import StrEnum
from typing import NamedTuple

from core.access.secret_making import matches_hash, new_secret, sha256
from core.clock import DAY
from core.refusal import Refusal
from core.store import Due, Key, Queue, digest
from core.unit_of_work import Stored, Work, decode

PARTITION = "people"
PERSON = "person#"
ID = re.compile(r"[0-9a-f]{16}")

OWNER = "owner"
NAME_LIMIT = 60
INVITATION_LIFETIME = 7 * DAY
# For this long, or for this many replacements, a dead secret is told why it is dead.
REMEMBERED_FOR = 30 * DAY
REMEMBERED_SECRETS = 10

_SECRET = re.compile(rf"(bf[ikt])_({ID.pattern})_[0-9a-f]{{64}}")


class SecretType(StrEnum):
    INVITATION = "bfi"
    KEY = "bfk"
    TOKEN = "bft"


class Status(StrEnum):
    ACTIVE = "active"
    SUSPENDED = "suspended"
    INVITED = "invited"
    UNINVITED = "uninvited"  # the link has expired, or an import made the space


class Person(Stored):
    id: str
    name: str
    created_at: int
    key_hash: str = ""
    token_hash: str = ""
    invitation_hash: str = ""
    invited_at: int = 0
    joined_at: int | None = None
    replaced: tuple[str, ...] = ()  # hashes of earlier secrets
    is_suspended: bool = False
    removed_at: int | None = None
    is_purged: bool = False

    used_at: int | None = None
    salt: str  # see `byte_cap`
    blocks: int = 0
    counted_at: int = 0

    @property
    def key(self) -> Key:
        return key_of(self.id)

    @property
    def due(self) -> Due | None:
        if self.removed_at is None:
            return None
        return Due(Queue.FIXED, self.removed_at + REMEMBERED_FOR if self.is_purged else 0)

    @property
    def invitation_expires_at(self) -> int:
        return self.invited_at + INVITATION_LIFETIME

    def status(self, now: int) -> Status:
        if self.is_suspended:
            return Status.SUSPENDED
        if self.joined_at is not None:
            return Status.ACTIVE
        return Status.INVITED if now < self.invitation_expires_at else Status.UNINVITED


class PersonName(Stored):
    """Keeps a name to one person."""

    fingerprint: str
    person_id: str

    @property
    def key(self) -> Key:
        return Key(PARTITION, f"name#{self.fingerprint}")


class Member(NamedTuple):
    """A person as last read. With the version, the read that checks a credential serves the byte cap too."""

    person: Person
    version: str


class Secrets(NamedTuple):
    token: str
    key: str


def key_of(person_id: str) -> Key:
    return Key(PARTITION, PERSON + person_id)


def find(work: Work, person_id: str) -> Member | None:
    """Someone who was lately removed is found too."""
    record = work.record(key_of(person_id)) if ID.fullmatch(person_id) else None
    return Member(decode(Person, record), record.version) if record else None


def load(work: Work, person_id: str) -> Person:
    return member(work, person_id).person


def member(work: Work, person_id: str) -> Member:
    found = find(work, person_id)
    if found is None or found.person.removed_at is not None:
        raise Refusal("person_not_found", "There is no such person. They may have left, or been removed.")
    return found


def find_named(work: Work, name: str) -> Person | None:
    entry = work.get(PersonName, name_key(name))
    return load(work, entry.person_id) if entry else None


def named(work: Work, name: str) -> Person:
    person = find_named(work, name)
    if person is None:
        raise Refusal("person_not_found", "Nobody here has that name. `brain-fight-mcp people list` shows who is here.")
    return person


def everyone(work: Work) -> list[Person]:
    stored = (decode(Person, record) for record in work.confirmed(PARTITION, PERSON, batch=500))
    return sorted((person for person in stored if person.removed_at is None), key=lambda person: _bare(person.name))


def create(work: Work, name: str) -> Person:
    """Someone with a space, and as yet no way into it."""
    name = checked_name(name)
    if find_named(work, name):
        raise Refusal("name_taken", "Someone here already has that name. Choose another.")
    person = Person(id=secrets.token_hex(8), name=name, created_at=work.now, salt=secrets.token_hex(8))
    work.put(person)
    work.put(PersonName(fingerprint=digest(_bare(name)), person_id=person.id))
    return person


def newcomer(work: Work, name: str) -> Person:
    """The name of someone who has joined is refused, or a new way in would open their space to the owner."""
    person = find_named(work, name)
    return person if person and person.joined_at is None else create(work, name)


def add(work: Work, name: str) -> tuple[Person, Secrets]:
    """Lets someone in without an invitation."""
    person = newcomer(work, name)
    return join(work, retire(person, person.invitation_hash).but(invitation_hash=""))


def join(work: Work, person: Person) -> tuple[Person, Secrets]:
    issued = Secrets(secret_text(SecretType.TOKEN, person.id), secret_text(SecretType.KEY, person.id))
    person = person.but(token_hash=sha256(issued.token), key_hash=sha256(issued.key), joined_at=work.now)
    work.put(person)
    return person, issued


def replace_secret(work: Work, person_id: str, kind: SecretType) -> tuple[Person, str]:
    person, secret = load(work, person_id), secret_text(kind, person_id)
    require_active(person)
    if kind is SecretType.KEY:
        person = retire(person, person.key_hash).but(key_hash=sha256(secret))
    else:
        person = retire(person, person.token_hash).but(token_hash=sha256(secret))
    work.put(person)
    return person, secret


def retire(person: Person, hashed: str) -> Person:
    return person.but(replaced=(*person.replaced, hashed)[-REMEMBERED_SECRETS:]) if hashed else person


def set_suspended(work: Work, person_id: str, is_suspended: bool) -> None:
    work.put(load(work, person_id).but(is_suspended=is_suspended))


def authenticate(work: Work, secret: str, kind: SecretType) -> Member | None:
    """The holder of a key or token. None for one that never worked; one that once did is refused with the cause."""
    found = named_in(work, secret, kind)
    if found is None:
        return None
    person = found.person
    if matches_hash(secret, person.key_hash if kind is SecretType.KEY else person.token_hash):
        require_active(person)
        return found
    if sha256(secret) not in person.replaced:
        return None
    require_active(person)
    if kind is SecretType.KEY:
        raise Refusal("key_replaced", "That key has been replaced. Use the newer one.")
    raise Refusal("token_replaced", "That token has been replaced. Use the newer one, or make another at /me.")


def named_in(work: Work, secret: str, kind: SecretType) -> Member | None:
    """The caller has yet to check the secret part."""
    match = _SECRET.fullmatch(secret)
    return find(work, match[2]) if match and match[1] == kind else None


def require_active(person: Person) -> None:
    if person.removed_at is not None:
        raise removed()
    if person.is_suspended:
        raise Refusal("person_suspended", "The server's owner has suspended this space. Ask them to restore it.")


def removed() -> Refusal:
    return Refusal("person_removed", "This space has been removed, with its data. Ask the owner for a new invitation.")


def secret_text(kind: SecretType, person_id: str) -> str:
    return f"{kind}_{person_id}_{new_secret()}"


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not _bare(name) or len(name) > NAME_LIMIT or any(unicodedata.category(it) in ("Cc", "Cs") for it in name):
        raise Refusal("bad_name", f"A name is 1 to {NAME_LIMIT} characters of plain text, such as Sam.")
    if is_owner(name):
        raise Refusal("name_taken", f"The name {OWNER} stands for the server's owner. Choose another.")
    return name


def is_owner(name: str) -> bool:
    return same_name(name, OWNER)


def same_name(one: str, other: str) -> bool:
    return _bare(one) == _bare(other)


def name_key(name: str) -> Key:
    return PersonName(fingerprint=digest(_bare(name)), person_id="").key


def _bare(name: str) -> str:
    """Names that look alike are one name."""
    visible = (letter for letter in unicodedata.normalize("NFKC", name) if unicodedata.category(letter) != "Cf")
    return " ".join("".join(visible).casefold().split())
