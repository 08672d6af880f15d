"""`/people`: where the owner invites, suspends and removes."""

from functools import wraps

import anyio.to_thread
from starlette.requests import Request
from starlette.responses import Response

from core.access import invitations, people
from core.access.usage_report import usage_of
from core.refusal import Refusal
from handler.tools.argument_types import Number
from handler.web.pages.forms import read_form
from handler.web.pages.rendering import see_other, services_of
from handler.web.people.shared_by_pages import remove_person, render
from handler.web.signin.page_access import Endpoint, moderator_only

PAGE = 20


def owner_only(endpoint: Endpoint) -> Endpoint:
    @moderator_only
    @wraps(endpoint)
    async def guarded(request: Request) -> Response:
        if services_of(request).person:
            raise Refusal("owner_only", "Only the server's owner can see or change who is here.")
        return await endpoint(request)

    return guarded


@owner_only
async def show(request: Request) -> Response:
    services = services_of(request)
    everyone = await services.run(people.everyone)
    pages = max(1, -(-len(everyone) // PAGE))
    page = max(1, min(pages, int(Number().parse("page", request.query_params.get("page") or 1))))
    shown = everyone[(page - 1) * PAGE : page * PAGE]
    rows = await anyio.to_thread.run_sync(lambda: [(person, usage_of(services.engine, person)) for person in shown])
    return render(request, "people.html", rows=rows, page=page, pages=pages, now=services.engine.clock())


@owner_only
async def invite(request: Request) -> Response:
    person, secret = await services_of(request).run(invitations.invite, (await read_form(request)).get("name", ""))
    return render(request, "invited.html", invitee=person, secret=secret)


@owner_only
async def suspend(request: Request) -> Response:
    await services_of(request).run(people.set_suspended, request.path_params["person_id"], True)
    return see_other("/people")


@owner_only
async def restore(request: Request) -> Response:
    await services_of(request).run(people.set_suspended, request.path_params["person_id"], False)
    return see_other("/people")


@owner_only
async def remove(request: Request) -> Response:
    await remove_person(request, request.path_params["person_id"])
    return see_other("/people")
