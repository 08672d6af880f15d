"""The two documents that lead a client from a bare connector URL to the rest (RFC 9728 and RFC 8414)."""

from mcp.shared.auth import OAuthMetadata, ProtectedResourceMetadata
from starlette.requests import Request
from starlette.responses import Response

from core.access.client_metadata import AUTH_METHODS, GRANT_TYPES
from core.access.server_identity import ServerIdentity
from handler.services import Services
from handler.web.oauth.json_routes import document


async def protected_resource(request: Request, services: Services, realm: ServerIdentity) -> Response:
    fields = {"resource": realm.resource, "authorization_servers": [realm.issuer], "resource_name": "Brain Fight"}
    return document(ProtectedResourceMetadata.model_validate(fields))


async def server(request: Request, services: Services, realm: ServerIdentity) -> Response:
    fields = {
        "issuer": realm.issuer,
        "authorization_endpoint": f"{realm.issuer}/authorize",
        "token_endpoint": f"{realm.issuer}/token",
        "registration_endpoint": f"{realm.issuer}/register",
        "revocation_endpoint": f"{realm.issuer}/revoke",
        # Some clients ask for a refresh token only if this is listed. All get one.
        "scopes_supported": ["offline_access"],
        "response_modes_supported": ["query"],
        "grant_types_supported": GRANT_TYPES,
        "token_endpoint_auth_methods_supported": AUTH_METHODS,
        "revocation_endpoint_auth_methods_supported": AUTH_METHODS,
        "code_challenge_methods_supported": ["S256"],
        "client_id_metadata_document_supported": True,
        "authorization_response_iss_parameter_supported": True,
    }
    return document(OAuthMetadata.model_validate(fields))
