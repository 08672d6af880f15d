"""The list of rooms, and the form that opens one."""

import re
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from core import limits
from core.arena import repository
from core.arena.agent_names import RESERVED_NAMES
from core.arena.creating import Plan, open_room
from core.arena.room import DEFAULT_ROUNDS, Status
from core.refusal import Refusal
from core.review import files
from handler.tools.argument_types import Number, invalid
from handler.web.address import base_url
from handler.web.arena.shared_by_pages import AREA, read_fields
from handler.web.pages.failures import refuse_form
from handler.web.pages.forms import Fields, option, read_files, text
from handler.web.pages.rendering import see_other, services_of
from handler.web.signin.page_access import moderator_only

_SUGGESTED = {"agent_a": "Claude", "agent_b": "Codex", "max_rounds": str(DEFAULT_ROUNDS)}


@moderator_only
async def index(request: Request) -> Response:
    return AREA.render(
        request, "index.html", form=_SUGGESTED, most_bytes=limits.REQUEST_BYTES, **await _listing(request)
    )


@moderator_only
async def listing(request: Request) -> Response:
    return JSONResponse({"rooms": AREA.fragment(request, "live/rooms.html", **await _listing(request))})


@moderator_only
async def create(request: Request) -> Response:
    fields = await read_fields(request)
    try:
        return see_other(f"/rooms/{await _open(request, fields)}")
    except Refusal as refusal:
        return await refuse_form(request, refusal)


async def _open(request: Request, fields: Fields) -> str:
    plan = Plan(
        topic=fields.text("topic", limits.LINE),
        names=(fields.text("agent_a", limits.NAME), fields.text("agent_b", limits.NAME), *_more_agents(fields)),
        description=fields.optional("description", limits.CONTEXT),
        blind_opening="blind_opening" in fields.values,
        max_rounds=_rounds(fields),
        is_review="review" in fields.values,
        attachments=await _attachments(request, fields),
    )
    try:
        return (await services_of(request).run(open_room, plan)).id
    except Refusal as refusal:
        if refusal.code != "invalid_argument":
            raise
        raise invalid(fields.words("problem.names", reserved=", ".join(RESERVED_NAMES))) from None


async def _attachments(request: Request, fields: Fields) -> files.Attachments:
    given: list[tuple[str, str | bytes]] = [*await read_files(request)]
    if "pasted" in fields.values:
        given.append(("pasted.txt", fields.values["pasted"]))
    try:
        return await run_in_threadpool(files.prepare, given)
    except Refusal:
        raise invalid(fields.words("problem.files", count=files.MAX_FILES, limit=files.MAX_NAME)) from None


def _more_agents(fields: Fields) -> list[str]:
    names = re.split("[,，、]", fields.values.get("more_agents", ""))
    each = (Fields({"more_agents": name}, fields.words).optional("more_agents", limits.NAME) for name in names)
    return [name for name in each if name]


def _rounds(fields: Fields) -> int:
    try:
        return int(Number().parse("max_rounds", fields.values.get("max_rounds", DEFAULT_ROUNDS)))
    except Refusal:
        raise invalid(fields.words("problem.rounds")) from None


async def _listing(request: Request) -> dict[str, Any]:
    services, query = services_of(request), request.query_params
    status, search = option(query, "status", Status), text(query, "q", limits.LINE) or ""
    found, cursor = await services.run(repository.list_rooms, status, query.get("cursor"), search)
    return {
        "rooms": found,
        "chosen": status,
        "search": search,
        "cursor": cursor,
        "is_first_page": "cursor" not in query,
        "connector": f"{base_url(request, services.settings)}/mcp",
        "needs_token": services.settings.token_hash is not None,
    }
