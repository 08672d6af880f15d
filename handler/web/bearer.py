"""Who may call the connector."""

from starlette.requests import Request
from starlette.responses import Response

from core.access.tokens import TokenType, grant_id_in, matches_hash
from handler.services import Services
from handler.web.address import base_url, identity_of
from handler.web.errors import error_response


async def challenge(request: Request, services: Services) -> Response | None:
    """The 401 for a request without a good token, or None to let it through."""
    expected = services.settings.token_hash
    if expected is None:
        return None
    bearer, in_query = _bearer(request), request.query_params.get("token", "").strip()
    offered = [token for token in (bearer, in_query) if token]
    if any(matches_hash(token, expected) for token in offered):
        return None
    if grant_id_in(bearer, TokenType.ACCESS) and await _is_granted(request, services, bearer):
        return None
    metadata = f"{base_url(request, services.settings)}/.well-known/oauth-protected-resource/mcp"
    fault = 'error="invalid_token", ' if offered else ""
    return error_response(
        401,
        "unauthorized",
        "Send the connector token as `Authorization: Bearer …` or `?token=…`, or sign in by OAuth.",
        {"WWW-Authenticate": f'Bearer {fault}resource_metadata="{metadata}"'},
    )


def _bearer(request: Request) -> str:
    scheme, _, credentials = request.headers.get("authorization", "").strip().partition(" ")
    return credentials.strip() if scheme.lower() == "bearer" else ""


async def _is_granted(request: Request, services: Services, token: str) -> bool:
    """A storage failure is raised, and becomes a 503: after a 401 the client would throw its tokens away."""
    from core.access.grants import admits

    return await services.run(admits, identity_of(request, services.settings), token)
