"""Signing in and out."""

import re

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from core.access import sign_ins
from core.access.ip_addresses import is_loopback
from core.access.people import Person
from core.clock import SECOND
from core.refusal import Refusal
from handler.web.address import base_url
from handler.web.errors import status_of
from handler.web.pages.failures import explain
from handler.web.pages.refused_forms import SentForm, bring_back
from handler.web.pages.rendering import see_other, services_of
from handler.web.signin.page_access import (
    AREA,
    COOKIE,
    check_key,
    configured_hash,
    cookie_name,
    is_signed_in,
    moderator_only,
    read_key_form,
    sign_in_page,
)

_OWN_PATH = re.compile(r"/(?!/)[\w/?&=%+.~-]{0,4000}", re.ASCII)


async def sign_in(request: Request) -> Response:
    if request.method == "POST":
        form = await read_key_form(request)
        kept = SentForm.unpacked(form.get("kept", ""))
        return await _exchange(request, form.get("key", ""), _own_path(form.get("next", "")), kept)
    destination = _own_path(request.query_params.get("next", ""))
    if await is_signed_in(request):
        return see_other(destination)
    # Only a generated key comes in a link: one that lasts must stay out of histories and proxies' logs.
    if "key" in request.query_params and configured_hash(request) is None:
        return await _exchange(request, request.query_params["key"], destination)
    return sign_in_page(request, destination)


@moderator_only
async def sign_out(request: Request) -> Response:
    # A browser that signed in here twice holds a cookie under each name.
    for name in {COOKIE, cookie_name(request)} & request.cookies.keys():
        await services_of(request).shared.run(sign_ins.end, request.cookies[name], configured_hash(request))
    return signed_out(request, see_other("/signin"))


async def signed_in_as(request: Request, person: Person, response: Response) -> Response:
    cookie = await services_of(request).shared.run(sign_ins.begin, person, None)
    return _with_cookie(request, response, cookie, lifetime=sign_ins.LIFETIME)


def signed_out(request: Request, response: Response) -> Response:
    return _with_cookie(request, response, "", lifetime=0)


async def _exchange(request: Request, key: str, destination: str, kept: SentForm | None = None) -> Response:
    try:
        member = await check_key(request, key)
    except Refusal as refusal:
        return sign_in_page(request, destination, kept, explain(request, refusal), status_of(refusal))
    person = member.person if member else None
    secret = await services_of(request).shared.run(sign_ins.begin, person, configured_hash(request))
    response: Response = see_other(destination)
    if kept:
        cookie = f"{cookie_name(request, is_new=True)}={secret}"
        response = await bring_back(request, kept, AREA.words(request)("form.send_again"), 200, cookie)
    return _with_cookie(request, response, secret, lifetime=sign_ins.LIFETIME)


def _with_cookie(request: Request, response: Response, secret: str, *, lifetime: int) -> Response:
    # A server with a public https address may also be opened directly, over plain loopback.
    is_direct = request.headers.get("origin", "").startswith("http://") and is_loopback(request.url.hostname or "")
    is_secure = base_url(request, services_of(request).settings).startswith("https:") and not is_direct
    name = cookie_name(request, is_new=bool(secret))
    # Lax, not Strict: a room's link is followed from a chat on another site.
    response.set_cookie(name, secret, max_age=lifetime // SECOND, secure=is_secure, httponly=True, samesite="lax")
    return response


def _own_path(path: str) -> str:
    return path if _OWN_PATH.fullmatch(path) else "/"


ROUTES: list[BaseRoute] = [
    Route("/signin", sign_in, methods=["GET", "POST"]),
    Route("/signout", sign_out, methods=["POST"]),
]
