"""Known clients, registered or read from a document. Being one opens nothing: only a grant does."""

from dataclasses import dataclass, field

from core.access import client_documents, lifetimes, pending_clients, secret_making
from core.access.secret_making import matches_hash, sha256
from core.refusal import Refusal
from core.store import Due, Key, Queue, digest
from core.unit_of_work import Stored, Work


class Client(Stored):
    id: str
    name: str
    redirect_uris: tuple[str, ...]
    secret_hash: str | None = None
    is_approved: bool = False
    expires_at: int

    @property
    def key(self) -> Key:
        return _key(self.id)

    @property
    def due(self) -> Due:
        return Due(Queue.FIXED, self.expires_at)


@dataclass(frozen=True)
class Caller:
    """Who a request says that it is from."""

    client_id: str
    secret: str = field(repr=False)


def register(work: Work, name: str, redirect_uris: tuple[str, ...], secret: str | None, address: str) -> Client:
    client = Client(
        id=secret_making.new_id(),
        name=name,
        redirect_uris=redirect_uris,
        secret_hash=sha256(secret) if secret else None,
        expires_at=work.now + lifetimes.UNAPPROVED_CLIENT,
    )
    if displaced := pending_clients.add_pending(work, client.id, address):
        work.delete(_key(displaced))
    work.put(client)
    return client


def adopt(work: Work, client_id: str, body: bytes | Refusal, redirect_uri: str) -> None:
    """Stores what a client's document says, for a person who has given their key. `/token` then fetches nothing."""
    name, uris = client_documents.read(client_id, body, redirect_uri)
    work.record(_key(client_id))
    expires_at = work.now + lifetimes.APPROVED_CLIENT
    work.put(Client(id=client_id, name=name, redirect_uris=uris, is_approved=True, expires_at=expires_at))


def find(work: Work, client_id: str) -> Client:
    is_well_formed = secret_making.ID.fullmatch(client_id) or client_documents.is_address(client_id)
    client = work.get(Client, _key(client_id)) if is_well_formed else None
    if client is None or client.expires_at <= work.now:
        raise Refusal("invalid_client", "No such client is registered, or its registration expired. Register again.")
    return client


def authenticate(work: Work, caller: Caller) -> Client:
    client = find(work, caller.client_id)
    if client.secret_hash and not matches_hash(caller.secret, client.secret_hash):
        raise Refusal("invalid_client", "The client secret is missing or wrong.")
    return client


def keep(work: Work, client: Client) -> None:
    """For a client that has just been approved or used."""
    if not client.is_approved:
        pending_clients.remove_pending(work, client.id)
    work.put(client.but(is_approved=True, expires_at=work.now + lifetimes.APPROVED_CLIENT))


def _key(client_id: str) -> Key:
    return Key("oauth", f"client#{digest(client_id) if client_documents.is_address(client_id) else client_id}")
