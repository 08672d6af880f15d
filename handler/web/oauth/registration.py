"""`/register`: dynamic client registration (RFC 7591)."""

from mcp.shared.auth import OAuthClientInformationFull
from starlette.requests import Request
from starlette.responses import Response

from core.access import clients, redirect_rules, secret_making
from core.access.client_metadata import GRANT_TYPES, read_metadata
from core.access.server_identity import ServerIdentity
from core.clock import SECOND
from handler.services import Services
from handler.web.address import peer_of
from handler.web.oauth.json_routes import document, read_body


async def register(request: Request, services: Services, realm: ServerIdentity) -> Response:
    metadata = read_metadata(await read_body(request))
    uris = tuple(map(redirect_rules.safe, metadata.redirect_uris))
    method = metadata.token_endpoint_auth_method or "client_secret_basic"
    secret = None if method == "none" else secret_making.new_secret()
    client = await services.run(clients.register, metadata.name, uris, secret, peer_of(request))
    fields = {
        "client_id": client.id,
        "client_id_issued_at": services.engine.clock() // SECOND,
        "client_secret": secret,
        "client_secret_expires_at": 0 if secret else None,
        "client_name": client.name,
        "redirect_uris": metadata.redirect_uris,
        "token_endpoint_auth_method": method,
        "grant_types": GRANT_TYPES,
    }
    return document(OAuthClientInformationFull.model_validate(fields), 201)
