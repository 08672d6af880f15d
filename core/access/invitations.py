"""An invitation is a link that works once and lasts a week."""

import hmac

from core.access import people
from core.access.people import Person, Secrets, SecretType
from core.access.tokens import matches_hash, new_secret, sha256
from core.clock import DAY, MINUTE
from core.refusal import Refusal
from core.unit_of_work import Work

LIFETIME = 7 * DAY
REPEAT_WINDOW = MINUTE


def invite(work: Work, name: str) -> tuple[Person, str]:
    """Inviting someone again, before they have joined, replaces their link."""
    person = people.find_named(work, name)
    if person is None or person.joined_at is not None:
        person = people.create(work, name)
    secret = people.secret_text(SecretType.INVITATION, person.id)
    person = people.retire(person, person.invitation_hash).but(invitation_hash=sha256(secret), invited_at=work.now)
    work.put(person)
    return person, secret


def expires_at(person: Person) -> int:
    return person.invited_at + LIFETIME


def invitee(work: Work, secret: str) -> Person:
    """Only looks, since chat programs fetch a link to preview it."""
    person = _addressee(work, secret)
    if person.joined_at is not None:
        raise _used()
    if person.removed_at is not None or person.is_suspended:
        raise _revoked()
    if work.now >= expires_at(person):
        raise Refusal("invitation_expired", "This invitation has expired: it lasted a week. Ask for a new link.")
    return person


def accept(work: Work, secret: str, nonce: str | None) -> tuple[Person, Secrets]:
    """The secrets follow from the form's nonce, so a double click shows the same ones although none is stored."""
    person, nonce = _addressee(work, secret), nonce or new_secret()

    def derived(kind: SecretType) -> str:
        text = hmac.digest(secret.encode(), f"{kind}:{person.salt}:{nonce}".encode(), "sha256").hex()
        return people.secret_text(kind, person.id, text)

    issued = Secrets(derived(SecretType.TOKEN), derived(SecretType.KEY))
    if person.joined_at and work.now < person.joined_at + REPEAT_WINDOW and matches_hash(issued.key, person.key_hash):
        people.require_active(person)
        return person, issued
    return people.join(work, invitee(work, secret), issued), issued


def _addressee(work: Work, secret: str) -> Person:
    member = people.named_in(work, secret, SecretType.INVITATION)
    if member and matches_hash(secret, member.person.invitation_hash):
        return member.person
    if member and sha256(secret) in member.person.replaced:
        raise _revoked()
    raise Refusal("invitation_unknown", "This is not an invitation to this server. Check that the link is whole.")


def _used() -> Refusal:
    return Refusal(
        "invitation_used",
        "This invitation has already been used. Sign in with the key that it gave you. "
        "If it was not you who used it, tell whoever invited you.",
    )


def _revoked() -> Refusal:
    return Refusal("invitation_revoked", "This invitation has been withdrawn or replaced. Ask for a new link.")
