"""Who may open a page, and who may change something through one."""

from collections.abc import Awaitable, Callable
from functools import wraps
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import Response

from core.access import key_guesses, people, sign_ins
from core.access.ip_addresses import bucket_of
from core.access.people import Member, SecretType
from core.refusal import Refusal
from handler.caller import admit
from handler.tools.argument_types import trimmed
from handler.web.address import peer_of
from handler.web.pages.forms import read_form
from handler.web.pages.refused_forms import SentForm
from handler.web.pages.rendering import Area, see_other, services_of, wants_page

AREA = Area("signin")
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
            return _to_sign_in(request) if is_read else await _keep_form(request)
        if not is_read:
            require_same_origin(request)
        return await endpoint(request)

    return guarded


def _to_sign_in(request: Request) -> Response:
    here = request.scope["path"] + (f"?{query}" if (query := urlencode(request.query_params)) else "")
    return see_other(f"/signin?{urlencode({'next': here})}" if here != "/" else "/signin")


async def _keep_form(request: Request) -> Response:
    """The form travels in the sign-in page, so that nothing is stored for someone who is not signed in."""
    if request.scope["path"] == "/signout":
        request.state.changed_nothing = True
        return see_other("/signin")
    require_same_origin(request)
    sent = await SentForm.of(request)
    return sign_in_page(request, sent.pages[0], sent, AREA.words(request)("form.signed_out"), status=401)


def sign_in_page(
    request: Request, destination: str, kept: SentForm | None = None, problem: str | None = None, status: int = 200
) -> Response:
    return AREA.render(
        request,
        "signin.html",
        status_code=status,
        problem=problem,
        destination=destination,
        kept=kept and kept.model_dump_json(),
        is_generated=configured_hash(request) is None,
    )


def cookie_of(request: Request) -> str | None:
    return request.cookies.get(cookie_name(request))


def cookie_name(request: Request, *, is_new: bool = False) -> str:
    """A host's ports share their cookies, so a server that finds the usual name taken adds its port to it."""
    _, _, port = request.headers.get("host", "").rpartition(":")
    own = f"{COOKIE}_{port}" if port.isascii() and port.isdecimal() else COOKIE
    return own if own in request.cookies or (is_new and COOKIE in request.cookies) else COOKIE


async def is_signed_in(request: Request) -> bool:
    """If so, the request's services are from now on in that person's space."""
    key_hash, cookie, services = configured_hash(request), cookie_of(request), services_of(request).shared
    found = await services.run(sign_ins.holder_of, cookie, key_hash) if cookie else None
    if found:
        admit(request, services.for_member(found.member))
    request.state.is_signed_in = found is not None
    return found is not None


async def read_key_form(request: Request) -> dict[str, str]:
    """A form that carries the key. A request that names no origin is not from a browser, and needs only that."""
    if "origin" in request.headers:
        require_same_origin(request)
    return await read_form(request)


async def check_key(request: Request, key: str) -> Member | None:
    """Whose key it is, with None for the owner's. Any other is refused with the cause."""
    services, key, key_hash = services_of(request).shared, trimmed(key), configured_hash(request)
    # A person's key cannot be guessed, so its holder need never wait for a stranger's guesses to lapse.
    if member := await services.run(people.authenticate, key, SecretType.KEY):
        return member
    if not await services.run(key_guesses.guess, bucket_of(peer_of(request)), key, key_hash):
        raise Refusal("wrong_key", "That is not the moderator key.")
    return None


def require_same_origin(request: Request) -> None:
    if not is_same_origin(request):
        raise Refusal("cross_site", "That request did not come from one of these pages, so nothing was changed.")


def is_same_origin(request: Request) -> bool:
    """Browsers set these two headers themselves, and no page can forge them."""
    if site := request.headers.get("sec-fetch-site"):
        return site == "same-origin"
    host = request.headers.get("host", "").lower()
    own = (f"http://{host}", f"https://{host}", services_of(request).settings.public_url)
    return request.headers.get("origin", "").lower() in own


def configured_hash(request: Request) -> str | None:
    """None where a generated key stands in, which is never on Lambda."""
    key_hash = services_of(request).settings.moderator_hash
    if key_hash is None and "aws.context" in request.scope:
        raise Refusal("no_moderator_key", "The pages are closed until BRAIN_FIGHT_MODERATOR_KEY_SHA256 is set.")
    return key_hash
