"""Registrations that the person has not approved. Anyone can make one, so their number is capped."""

from collections import Counter
from math import ceil

from core.access import lifetimes
from core.access.ip_addresses import bucket_of
from core.base_model import Model
from core.clock import MINUTE, SECOND
from core.refusal import Refusal
from core.store import Due, Key, Queue
from core.unit_of_work import Stored, Work

MAX_PENDING = 100
TIME_TO_APPROVE = 2 * MINUTE

_KEY = Key("oauth", "lobby")


class PendingClient(Model):
    client_id: str
    source: str
    since: int


class PendingClients(Stored):
    places: tuple[PendingClient, ...]

    @property
    def key(self) -> Key:
        return _KEY

    @property
    def due(self) -> Due:
        return Due(Queue.FIXED, self.places[-1].since + lifetimes.UNAPPROVED_CLIENT)


def add_pending(work: Work, client_id: str, address: str) -> str | None:
    """Take a place, and give the id of the registration that lost it, if one did."""
    newcomer = PendingClient(client_id=client_id, source=bucket_of(address), since=work.now)
    places = _places(work)
    loser = _loser(places, newcomer) if len(places) >= MAX_PENDING else None
    work.put(PendingClients(places=(*(place for place in places if place is not loser), newcomer)))
    return loser.client_id if loser else None


def remove_pending(work: Work, client_id: str) -> None:
    if others := tuple(place for place in _places(work) if place.client_id != client_id):
        work.put(PendingClients(places=others))
    else:
        work.delete(_KEY)


def _places(work: Work) -> tuple[PendingClient, ...]:
    lobby = work.get(PendingClients, _KEY)
    return lobby.places if lobby else ()


def _loser(places: tuple[PendingClient, ...], newcomer: PendingClient) -> PendingClient:
    """The oldest place of whoever holds most, so that a flood pushes out only itself."""
    held = Counter(place.source for place in places)
    loser = max(places, key=lambda place: held[place.source])
    wait = ceil((loser.since + TIME_TO_APPROVE - newcomer.since) / SECOND)
    if wait > 0 and held[loser.source] <= held[newcomer.source] + 1:
        message = (
            f"{MAX_PENDING} registrations are waiting for approval, which is the limit. Try again in {wait} seconds."
        )
        raise Refusal("too_many_requests", message, retry_after=wait)
    return loser
