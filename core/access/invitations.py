"""An invitation is a link that works once and lasts a week."""

from core.access import people
from core.access.people import Person, Secrets, SecretType
from core.access.secret_making import matches_hash, sha256
from core.refusal import Refusal
from core.unit_of_work import Work


def invite(work: Work, name: str) -> tuple[Person, str]:
    """Inviting someone again, before they have joined, replaces their link."""
    person = people.newcomer(work, name)
    secret = people.secret_text(SecretType.INVITATION, person.id)
    person = people.retire(person, person.invitation_hash).but(invitation_hash=sha256(secret), invited_at=work.now)
    work.put(person)
    return person, secret


def invitee(work: Work, secret: str) -> Person:
    """Only looks, since chat programs fetch a link to preview it."""
    person = _addressee(work, secret)
    if person.joined_at is not None:
        raise _used()
    if person.removed_at is not None or person.is_suspended:
        raise _revoked()
    if work.now >= person.invitation_expires_at:
        raise Refusal("invitation_expired", "This invitation has expired: it lasted a week. Ask for a new link.")
    return person


def accept(work: Work, secret: str) -> tuple[Person, Secrets]:
    return people.join(work, invitee(work, secret))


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
