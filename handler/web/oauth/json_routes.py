"""What the routes for programs share: they answer any origin, are never cached, and refuse in OAuth's words."""

from collections.abc import Awaitable, Callable

from pydantic import BaseModel
from starlette.datastructures import QueryParams
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from core.access.server_identity import ServerIdentity
from core.refusal import Refusal
from handler.services import Services
from handler.web.address import identity_of
from handler.web.errors import status_of

MAX_BODY_BYTES = 64 * 1024

Answer = Callable[[Request, Services, ServerIdentity], Awaitable[Response]]

_STATUSES = {"invalid_client": 401, "oauth_off": 404, "too_many_requests": 429}
# None of these routes takes a cookie.
_CORS = Middleware(CORSMiddleware, allow_origins=["*"], allow_methods=["*"], allow_headers=["*"])


def json_route(method: str, path: str, answer: Answer) -> Route:
    async def respond(request: Request) -> Response:
        services = request.app.state.services
        if request.method == "OPTIONS":
            return Response(status_code=204, headers={"Allow": f"{method}, OPTIONS"})
        try:
            response = await answer(request, services, oauth_identity(request, services))
        except Refusal as refusal:
            response = _refused(refusal)
        response.headers.update({"Cache-Control": "no-store", "Pragma": "no-cache"})
        return response

    return Route(path, respond, methods=[method, "OPTIONS"], middleware=[_CORS])


def oauth_identity(request: Request, services: Services) -> ServerIdentity:
    if services.settings.token_hash is None:
        raise Refusal("oauth_off", "This server has no connector token, so clients connect without signing in.")
    return identity_of(request, services.settings)


def document(model: BaseModel, status: int = 200) -> Response:
    return Response(model.model_dump_json(exclude_none=True), status, media_type="application/json")


async def read_body(request: Request) -> bytes:
    body = await request.body()
    if len(body) > MAX_BODY_BYTES:
        raise Refusal("body_too_large", f"An OAuth request holds at most {MAX_BODY_BYTES:,} bytes.")
    return body


def given(parameters: QueryParams) -> dict[str, str]:
    """An empty parameter counts as absent (RFC 6749, section 3.1)."""
    return {name: value for name, value in parameters.items() if value}


def _refused(refusal: Refusal) -> Response:
    status = _STATUSES.get(refusal.code) or status_of(refusal)
    code = {413: "invalid_request", 503: "temporarily_unavailable"}.get(status, refusal.code)
    headers = {"WWW-Authenticate": 'Basic realm="Brain Fight"'} if status == 401 else {}
    if "retry_after" in refusal.details:
        headers["Retry-After"] = str(refusal.details["retry_after"])
    return JSONResponse({"error": code, "error_description": refusal.message}, status, headers)
