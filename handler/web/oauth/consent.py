"""`/authorize`: the page on which the person lets a client in, or does not."""

from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import Response

from core.access import clients, redirect_rules, token_issuing
from core.access.authorization_request import Authorization, read_authorization
from core.refusal import Refusal
from handler.services import Services
from handler.web.errors import status_of
from handler.web.oauth.json_routes import given, oauth_identity
from handler.web.pages.failures import explain
from handler.web.pages.rendering import Area, see_other, services_of
from handler.web.pages.security_headers import content_policy
from handler.web.signin.page_access import check_key, configured_hash, read_key_form

AREA = Area("oauth")

# Browsers hold every redirect after a form to `form-action`, and a client's callback may itself redirect anywhere.
_HEADERS = {"content-security-policy": content_policy(form_action=None), "x-frame-options": "DENY"}


async def authorize(request: Request) -> Response:
    services = services_of(request)
    # Anyone can post here, and only an approval may leave a receipt in the store.
    request.state.changed_nothing = True
    try:
        asked = await services.run(read_authorization, oauth_identity(request, services), given(request.query_params))
    except Refusal as refusal:
        return _dead_end(request, refusal)
    try:
        challenge = asked.code_challenge()
    except Refusal as refusal:
        way_back = asked.reply(error=refusal.code, error_description=refusal.message)
        return see_other(way_back) if asked.is_safe_unasked else _dead_end(request, refusal, way_back)
    return await _decide(request, asked, challenge) if request.method == "POST" else _question(request, asked)


async def _decide(request: Request, asked: Authorization, challenge: str) -> Response:
    form = await read_key_form(request)
    if form.get("decision") == "deny":
        denial = Refusal("access_denied", "The user said no.")
        way_back = asked.reply(error=denial.code, error_description=denial.message)
        is_unchecked = asked.needs_document and not asked.is_safe_unasked
        return _dead_end(request, denial, way_back) if is_unchecked else see_other(way_back)
    try:
        member = await check_key(request, form.get("key", ""))
    except Refusal as refusal:
        return _question(request, asked, refusal)
    if asked.needs_document:
        try:
            await _read_document(services_of(request).shared, asked)
        except Refusal as refusal:
            return _dead_end(request, refusal)
    realm = asked.realm.for_person(member.person if member else None)
    code = await services_of(request).shared.run(
        token_issuing.approve, realm, asked.client.id, asked.redirect_uri, challenge
    )
    request.state.changed_nothing = False
    return see_other(asked.reply(code=code))


async def _read_document(services: Services, asked: Authorization) -> None:
    body: bytes | Refusal
    try:
        body = await services.fetch_document(asked.client.id)
    except Refusal as refusal:
        body = refusal
    await services.run(clients.adopt, asked.client.id, body, asked.redirect_uri)


def _question(request: Request, asked: Authorization, refusal: Refusal | None = None) -> Response:
    return AREA.render(
        request,
        "consent.html",
        status_code=status_of(refusal) if refusal else 200,
        headers=_HEADERS,
        problem=refusal and explain(request, refusal),
        name=asked.client.name,
        client_id=asked.client.id,
        has_document=asked.needs_document,
        destination=redirect_rules.destination(asked.redirect_uri),
        is_on_device=redirect_rules.is_local(asked.redirect_uri) or not asked.redirect_uri.startswith("https:"),
        is_generated=configured_hash(request) is None,
        action=f"/authorize?{urlencode(asked.parameters)}",
    )


def _dead_end(request: Request, refusal: Refusal, way_back: str | None = None) -> Response:
    return AREA.render(
        request,
        "dead_end.html",
        status_code=status_of(refusal),
        headers=_HEADERS,
        refusal=refusal,
        way_back=way_back,
        destination=way_back and redirect_rules.destination(way_back),
    )
