"""What a grant is bound to: this server's address, and its two secrets as they are now."""

from dataclasses import dataclass, field, replace
from typing import Self
from urllib.parse import urlsplit

from pydantic import AnyHttpUrl, ValidationError

from core.access.people import Person
from core.refusal import Refusal
from core.store import digest


@dataclass(frozen=True)
class ServerIdentity:
    issuer: str
    pepper: str = field(repr=False)
    person_id: str = ""  # whose grants these are; empty for the owner's

    @classmethod
    def at(cls, url: str, token_hash: str | None, key_hash: str | None) -> Self:
        address = _plain(url)
        if address is None:
            raise Refusal("invalid_request", "The Host header, or BRAIN_FIGHT_PUBLIC_URL, is not a valid address.")
        return cls(address, digest(token_hash, key_hash))

    def for_person(self, person: Person | None) -> Self:
        """A person's grants are bound to their own two secrets, and not to the owner's."""
        return replace(self, pepper=digest(person.token_hash, person.key_hash), person_id=person.id) if person else self

    @property
    def resource(self) -> str:
        return f"{self.issuer}/mcp"

    def seal(self, grant_id: str) -> str:
        """Changes when either secret does."""
        return digest(self.pepper, grant_id)

    def check_target(self, resource: str | None) -> None:
        """Clients name the connector as the user typed it, by its origin alone, or not at all."""
        if resource is not None and _plain(resource) not in (self.resource, self.issuer):
            raise Refusal("invalid_target", f"The only resource here is {self.resource}.")


def _plain(url: str) -> str | None:
    """Without a default port, a query or a closing slash."""
    try:
        parts = urlsplit(str(AnyHttpUrl(url)))
    except ValidationError:
        return None
    return f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/')}"
