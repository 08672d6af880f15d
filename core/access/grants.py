"""A grant is one approval and every token that came of it. Deleting its record ends them all at once."""

from core.access import lifetimes, people, secret_making
from core.access.people import Member
from core.access.secret_making import TokenType, matches_hash
from core.access.server_identity import ServerIdentity
from core.base_model import Model
from core.refusal import Refusal
from core.store import Due, Key, Queue
from core.unit_of_work import Stored, Work, decode

_PARTITION = "oauth"
_PREFIX = "grant#"
_BATCH = 50


class Pair(Model):
    """An access token and a refresh token that were issued together."""

    access_hash: str
    refresh_hash: str
    salt: str
    issued_at: int


class Grant(Stored):
    id: str
    client_id: str
    client_name: str
    redirect_uri: str
    resource: str
    seal: str
    code_hash: str
    code_challenge: str
    approved_at: int
    pairs: tuple[Pair, ...] = ()  # the latest few, oldest first; none until the code is redeemed

    @property
    def key(self) -> Key:
        return _key(self.id)

    @property
    def due(self) -> Due:
        return Due(Queue.FIXED, self.renewed_at + (lifetimes.REFRESH_TOKEN if self.pairs else lifetimes.CODE))

    @property
    def renewed_at(self) -> int:
        return self.pairs[-1].issued_at if self.pairs else self.approved_at

    def stands(self, realm: ServerIdentity, now: int) -> bool:
        return now < self.due.at and self.seal == realm.seal(self.id)


class ConnectedClient(Model):
    grant: Grant  # the one that says most about the client
    approved_at: int
    is_valid_here: bool


def named_by(work: Work, realm: ServerIdentity, credential: str, *kinds: TokenType) -> Grant | None:
    """The grant that a code or token names, if it holds here and now. The caller has yet to check the secret part."""
    grant, member = _with_holder(work, realm, credential, *kinds)
    return None if member and member.person.removed_at is not None else grant


def holder_of(work: Work, realm: ServerIdentity, access_token: str) -> Member | None:
    """Whose space an access token opens, with None for the owner's. One that opens none is refused with the cause."""
    grant, member = _with_holder(work, realm, access_token, TokenType.ACCESS)
    pair = next((it for it in grant.pairs if matches_hash(access_token, it.access_hash)), None) if grant else None
    if pair is None:
        raise Refusal("token_revoked", "That connection has been revoked, or has ended. Connect again by OAuth.")
    if member:
        people.require_active(member.person)
    if work.now >= pair.issued_at + lifetimes.ACCESS_TOKEN:
        raise Refusal("token_expired", "That access token has expired. Refresh it, or connect again by OAuth.")
    return member


def connected(work: Work, realm: ServerIdentity) -> list[Grant]:
    """At any of the server's addresses, newest first."""
    grants = (decode(Grant, record) for record in work.records(partition_of(realm.person_id), _PREFIX))
    return sorted((grant for grant in grants if grant.stands(realm, work.now)), key=lambda grant: -grant.approved_at)


def connected_clients(work: Work, realm: ServerIdentity) -> list[ConnectedClient]:
    """One for each client, however often it was approved. Those approved only at another address come last."""
    by_client: dict[str, list[Grant]] = {}
    for grant in connected(work, realm):
        by_client.setdefault(grant.client_id, []).append(grant)
    found = []
    for held in by_client.values():
        best = max(held, key=lambda grant: (grant.resource == realm.resource, bool(grant.pairs), grant.renewed_at))
        is_valid_here = best.resource == realm.resource
        found.append(ConnectedClient(grant=best, approved_at=held[0].approved_at, is_valid_here=is_valid_here))
    return sorted(found, key=lambda client: not client.is_valid_here)


def disconnect(work: Work, grant_id: str, person_id: str = "") -> bool:
    """Ends this grant and the person's others to the same client, and says whether any are left for another commit.

    Someone else's grant is left alone, like one that never was.
    """
    is_own = secret_making.GRANT_ID.fullmatch(grant_id) and secret_making.person_id_in(grant_id) == person_id
    named = work.get(Grant, _key(grant_id)) if is_own else None
    if named is None:
        return False
    held = (decode(Grant, record) for record in work.confirmed(partition_of(person_id), _PREFIX))
    doomed = [*(grant for grant in held if grant.client_id == named.client_id and grant.id != named.id), named]
    for grant in doomed[:_BATCH]:
        work.delete(grant.key)
    return len(doomed) > _BATCH


def partition_of(person_id: str) -> str:
    return f"{_PARTITION}#{person_id}" if person_id else _PARTITION


def _with_holder(
    work: Work, realm: ServerIdentity, credential: str, *kinds: TokenType
) -> tuple[Grant | None, Member | None]:
    grant_id = secret_making.grant_id_in(credential, *kinds)
    grant = work.get(Grant, _key(grant_id)) if grant_id else None
    if grant is None or grant.resource != realm.resource:
        return None, None
    person_id = secret_making.person_id_in(grant.id)
    member = people.find(work, person_id)
    realm = realm.for_person(member.person if member else None)
    if realm.person_id != person_id or not grant.stands(realm, work.now):
        return None, None
    return grant, member


def _key(grant_id: str) -> Key:
    return Key(partition_of(secret_making.person_id_in(grant_id)), _PREFIX + grant_id)
