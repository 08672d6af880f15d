"""A grant is one approval and every token that came of it. Deleting its record ends them all at once."""

from core.access import lifetimes, tokens
from core.access.server_identity import ServerIdentity
from core.access.tokens import TokenType, matches_hash
from core.model import Model
from core.store import Due, Key, Queue
from core.unit_of_work import Stored, Work, decode

_PARTITION = "oauth"
_PREFIX = "grant#"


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
        return Key(_PARTITION, _PREFIX + self.id)

    @property
    def due(self) -> Due:
        return Due(Queue.FIXED, self.renewed_at + (lifetimes.REFRESH_TOKEN if self.pairs else lifetimes.CODE))

    @property
    def renewed_at(self) -> int:
        return self.pairs[-1].issued_at if self.pairs else self.approved_at

    def stands(self, realm: ServerIdentity, now: int) -> bool:
        return now < self.due.at and self.seal == realm.seal(self.id)


def named_by(work: Work, realm: ServerIdentity, credential: str, *kinds: TokenType) -> Grant | None:
    """The grant that a code or token names, if it holds here and now. The caller has yet to check the secret part."""
    grant_id = tokens.grant_id_in(credential, *kinds)
    grant = work.get(Grant, Key(_PARTITION, _PREFIX + grant_id)) if grant_id else None
    return grant if grant and grant.stands(realm, work.now) and grant.resource == realm.resource else None


def admits(work: Work, realm: ServerIdentity, access_token: str) -> bool:
    grant = named_by(work, realm, access_token, TokenType.ACCESS)
    return grant is not None and any(
        matches_hash(access_token, pair.access_hash) and work.now < pair.issued_at + lifetimes.ACCESS_TOKEN
        for pair in grant.pairs
    )


def connected(work: Work, realm: ServerIdentity) -> list[Grant]:
    """At any of the server's addresses, newest first."""
    grants = (decode(Grant, record) for record in work.records(_PARTITION, _PREFIX))
    return sorted((grant for grant in grants if grant.stands(realm, work.now)), key=lambda grant: -grant.approved_at)


def disconnect(work: Work, grant_id: str) -> None:
    if tokens.ID.fullmatch(grant_id):
        work.delete(Key(_PARTITION, _PREFIX + grant_id))
