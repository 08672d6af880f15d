"""Who may call the connector, and in whose space."""

from dataclasses import replace
from functools import partial

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from core.access import people
from core.access.people import SecretType
from core.access.secret_making import PassType, TokenType, grant_id_in, matches_hash, person_id_in
from core.refusal import Refusal
from handler.caller import admit
from handler.services import Services
from handler.web.address import base_url, identity_of
from handler.web.errors import status_of

_HOW = "Send the connector token as `Authorization: Bearer …` or `?token=…`, or sign in by OAuth."


async def challenge(request: Request, services: Services) -> Response | None:
    """The 401 for a request without a good token, or None to let it through, in its caller's space."""
    try:
        admit(request, await _caller(request, services.shared), partial(_check_again, request, services.shared))
    except Refusal as refusal:
        # A storage failure stays a 503: after a 401 the client would throw its tokens away.
        if status_of(refusal) == 503:
            raise
        return _unauthorized(request, services, refusal)
    return None


async def _check_again(request: Request, services: Services) -> None:
    try:
        await _caller(request, services)
    except Refusal as refusal:
        # These ran out during the call and nobody withdrew them, so a guest still hears how the room ended.
        if refusal.code not in ("token_expired", "seat_ended"):
            raise


async def _caller(request: Request, services: Services) -> Services:
    expected = services.settings.token_hash
    refusal = None if expected is None else Refusal("unauthorized", _HOW)
    for token in _offered(request):
        if expected and matches_hash(token, expected):
            return services
        try:
            if caller := await _holder(request, services, token):
                return caller
        except Refusal as cause:
            if status_of(cause) == 503:
                raise
            refusal = cause
    if refusal:
        raise refusal
    return services


async def _holder(request: Request, services: Services, token: str) -> Services | None:
    """None for a token of no kind that is made here. A person's bad one is refused even on an open server."""
    if token.startswith(f"{SecretType.KEY}_"):
        raise Refusal("unauthorized", "That is a key, which is for the pages. Agents use the connector token.")
    if token.startswith(f"{SecretType.TOKEN}_"):
        member = await services.briefly(partial(services.engine.run, people.authenticate, token, SecretType.TOKEN))
        if member is None:
            raise Refusal("unauthorized", "That token is not known here. Check that it is whole.")
        return services.for_member(member)
    if token.startswith(f"{PassType.SEAT}_"):
        return await _guest(services, token)
    grant_id = grant_id_in(token, TokenType.ACCESS) if token == _bearer(request) else None
    if grant_id and (services.settings.token_hash or person_id_in(grant_id)):
        from core.access.grants import holder_of

        return services.for_member(await services.run(holder_of, identity_of(request, services.settings), token))
    return None


async def _guest(services: Services, token: str) -> Services:
    from core.access import room_passes

    admission = await services.briefly(partial(room_passes.admit, services.engine, token, PassType.SEAT))
    room_passes.require_in_progress(admission.room)
    host = services.for_member(admission.host)
    return replace(host, engine=replace(host.engine, guest=admission.guest))


def _unauthorized(request: Request, services: Services, refusal: Refusal) -> Response:
    metadata = f"{base_url(request, services.settings)}/.well-known/oauth-protected-resource/mcp"
    fault = 'error="invalid_token", ' if _offered(request) else ""
    reason = {} if refusal.code == "unauthorized" else {"reason": refusal.code}
    return JSONResponse(
        {"ok": False, "error": "unauthorized", **reason, "message": refusal.message},
        401,
        {"WWW-Authenticate": f'Bearer {fault}resource_metadata="{metadata}"'},
    )


def _offered(request: Request) -> list[str]:
    return [token for token in (_bearer(request), request.query_params.get("token", "").strip()) if token]


def _bearer(request: Request) -> str:
    scheme, _, credentials = request.headers.get("authorization", "").strip().partition(" ")
    return credentials.strip() if scheme.lower() == "bearer" else ""
