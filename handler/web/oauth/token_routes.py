"""`/token` and `/revoke`.

These use the SDK's models but not its handlers, which check a code and spend it in separate steps, need client
secrets in plain text, and ignore `resource`.
"""

import base64
from typing import TypeVar
from urllib.parse import unquote

from mcp.server.auth.handlers.revoke import RevocationRequest
from mcp.server.auth.handlers.token import AuthorizationCodeRequest, RefreshTokenRequest
from mcp.shared.auth import OAuthToken
from pydantic import BaseModel, ValidationError
from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import Response

from core.access import token_issuing
from core.access.client_metadata import invalid
from core.access.clients import Caller
from core.access.server_identity import ServerIdentity
from core.refusal import Refusal
from handler.services import Services
from handler.web.oauth.json_routes import document, given, read_body

M = TypeVar("M", bound=BaseModel)


async def token(request: Request, services: Services, realm: ServerIdentity) -> Response:
    form = await _form(request)
    realm.check_target(form.get("resource"))
    match form.get("grant_type"):
        case "authorization_code":
            asked = _read(AuthorizationCodeRequest, form)
            uri = str(asked.redirect_uri) if asked.redirect_uri else None
            tokens = await services.run(
                token_issuing.redeem, realm, _caller(form), asked.code, asked.code_verifier, uri
            )
        case "refresh_token":
            spent = _read(RefreshTokenRequest, form).refresh_token
            tokens = await services.run(token_issuing.refresh, realm, _caller(form), spent)
        case None:
            raise Refusal("invalid_request", "Send grant_type, in an application/x-www-form-urlencoded body.")
        case _:
            raise Refusal("unsupported_grant_type", "grant_type must be authorization_code or refresh_token.")
    if tokens is None:
        raise Refusal("invalid_grant", "That was already used, so the connection has been ended. Authorize again.")
    return document(
        OAuthToken(access_token=tokens.access, refresh_token=tokens.refresh, expires_in=tokens.seconds_left)
    )


async def revoke(request: Request, services: Services, realm: ServerIdentity) -> Response:
    form = await _form(request)
    form.pop("token_type_hint", None)  # a token says what it is, and a wrong hint must not save it
    await services.run(token_issuing.revoke, realm, _caller(form), _read(RevocationRequest, form).token)
    return Response()


async def _form(request: Request) -> dict[str, str]:
    """A secret is taken from the header or the body, since clients do not all use the method that they registered."""
    return {"client_id": ""} | given(QueryParams(await read_body(request))) | _basic(request)


def _basic(request: Request) -> dict[str, str]:
    scheme, _, encoded = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "basic":
        return {}
    try:
        client_id, secret = base64.b64decode(encoded).decode().split(":", 1)
    except ValueError:
        raise Refusal("invalid_client", "The Authorization header is not valid Basic authentication.") from None
    return {"client_id": unquote(client_id), "client_secret": unquote(secret)}


def _caller(form: dict[str, str]) -> Caller:
    return Caller(form["client_id"], form.get("client_secret", ""))


def _read(kind: type[M], form: dict[str, str]) -> M:
    try:
        return kind.model_validate(form)
    except ValidationError as error:
        raise invalid("invalid_request", error) from None
