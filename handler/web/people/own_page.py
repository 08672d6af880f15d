"""`/me`: where a person replaces their secrets, downloads their data, and leaves."""

from urllib.parse import urlencode

import anyio.to_thread
from starlette.requests import Request
from starlette.responses import Response

from core.access import people
from core.access.people import Person, SecretType
from core.access.usage_report import usage_of
from core.refusal import Refusal
from core.transfer.export_pages import export_page
from handler.web.pages.downloads import PAGE_BYTES, download
from handler.web.pages.rendering import see_other, services_of
from handler.web.people.shared_by_pages import remove_person, render
from handler.web.signin.page_access import moderator_only
from handler.web.signin.routes import signed_in_as, signed_out


@moderator_only
async def show(request: Request) -> Response:
    services = services_of(request)
    if services.person is None:
        return see_other("/people")
    usage = await anyio.to_thread.run_sync(usage_of, services.engine, services.person)
    return render(request, "me.html", me=services.person, usage=usage)


@moderator_only
async def replace_key(request: Request) -> Response:
    person, key = await services_of(request).shared.run(people.replace_secret, _me(request).id, SecretType.KEY)
    return await signed_in_as(request, person, render(request, "secrets.html", name=None, key=key, token=None))


@moderator_only
async def replace_token(request: Request) -> Response:
    _, token = await services_of(request).shared.run(people.replace_secret, _me(request).id, SecretType.TOKEN)
    return render(request, "secrets.html", name=None, key=None, token=token)


@moderator_only
async def export(request: Request) -> Response:
    engine, after = services_of(request).engine, request.query_params.get("after")
    text, rest = await anyio.to_thread.run_sync(export_page, engine, after, PAGE_BYTES)
    next_url = rest and f"/me/export.jsonl?{urlencode({'after': rest})}"
    return download(text, "brain-fight.jsonl", "application/x-ndjson; charset=utf-8", next_url)


@moderator_only
async def leave(request: Request) -> Response:
    await remove_person(request, _me(request).id)
    request.state.is_signed_in = False
    return signed_out(request, render(request, "left.html"))


def _me(request: Request) -> Person:
    person = services_of(request).person
    if person is None:
        raise Refusal(
            "people_only", "The owner's key and token are settings of the server, and the owner cannot leave."
        )
    return person
