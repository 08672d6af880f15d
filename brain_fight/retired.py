"""Released names that the product no longer uses, working as they did. `old_names` leads here."""

from starlette.requests import Request

from core.access.server_identity import ServerIdentity
from handler.settings import Settings
from handler.web.address import base_url


class Realm(ServerIdentity):
    @classmethod
    def of(cls, request: Request, settings: Settings) -> "Realm":
        return cls.at(base_url(request, settings), settings.token_hash, settings.moderator_hash)
