"""Who may open a page, and who may change something through one."""

from collections.abc import Awaitable, Callable
from functools import wraps
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import Response

from core.access import key_guesses, sign_ins
from core.access.ip_addresses import bucket_of
from core.refusal import Refusal
from handler.tools.argument_types import trimmed
from handler.web.address import peer_of
from handler.web.pages.forms import read_form
from handler.web.pages.rendering import see_other, services_of, wants_page

COOKIE = "brain_fight"

Endpoint = Callable[[Request], Awaitable[Response]]


def moderator_only(endpoint: Endpoint) -> Endpoint:
    """Needs a sign-in. Any method but GET and HEAD must also come from one of our own pages."""

    @wraps(endpoint)
    async def guarded(request: Request) -> Response:
        is_read = request.method in ("GET", "HEAD")
        if not await is_signed_in(request):
            if not wants_page(request):
                raise Refusal("signed_out", "Sign in with the moderator key first.")
            here = request.scope["path"] + (f"?{query}" if (query := urlencode(request.query_params)) else "")
            return see_other(f"/signin?{urlencode({'next': here})}" if is_read and here != "/" else "/signin")
        if not is_read:
            require_same_origin(request)
        return await endpoint(request)

    return guarded


async def is_signed_in(request: Request) -> bool:
    key_hash, secret = configured_hash(request), request.cookies.get(COOKIE)
    answer = bool(secret and await services_of(request).run(sign_ins.is_current, secret, key_hash))
    request.state.is_signed_in = answer
    return answer


async def read_key_form(request: Request) -> dict[str, str]:
    """A form that carries the key. A request that names no origin is not from a browser, and needs only that."""
    if "origin" in request.headers:
        require_same_origin(request)
    return await read_form(request)


async def check_key(request: Request, key: str) -> None:
    """Refuses with `wrong_key`, `too_many_guesses` or `no_moderator_key`."""
    bucket = bucket_of(peer_of(request))
    if not await services_of(request).run(key_guesses.guess, bucket, trimmed(key), configured_hash(request)):
        raise Refusal("wrong_key", "That is not the moderator key.")


def require_same_origin(request: Request) -> None:
    """Browsers set these two headers themselves, and no page can forge them."""
    if site := request.headers.get("sec-fetch-site"):
        is_own = site == "same-origin"
    else:
        host = request.headers.get("host", "").lower()
        own = (f"http://{host}", f"https://{host}", services_of(request).settings.public_url)
        is_own = request.headers.get("origin", "").lower() in own
    if not is_own:
        raise Refusal("cross_site", "That request did not come from one of these pages, so nothing was changed.")


def configured_hash(request: Request) -> str | None:
    """None where a generated key stands in, which is never on Lambda."""
    key_hash = services_of(request).settings.moderator_hash
    if key_hash is None and "aws.context" in request.scope:
        raise Refusal("no_moderator_key", "The pages are closed until BRAIN_FIGHT_MODERATOR_KEY_SHA256 is set.")
    return key_hash
