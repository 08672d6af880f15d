"""What the journal's pages share: their addresses, how they read a request, and how they are rendered."""

from collections.abc import Mapping
from enum import StrEnum
from typing import TypeVar
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from core import limits
from core.debate.keys import tag_of
from core.journal.sessions import Cover, find_session
from core.text.excerpt import excerpt
from handler.tools.argument_types import OneOf, Text, trimmed
from handler.web.pages.rendering import Area, services_of

AREA = Area("journal")

E = TypeVar("E", bound=StrEnum)


def session_path(session_id: str) -> str:
    return f"/journal/sessions/{tag_of(session_id)}"


def debate_path(debate_id: str) -> str:
    return f"/journal/debates/{quote(debate_id, safe='')}"


def render(request: Request, template: str, /, *, status_code: int = 200, **values: object) -> Response:
    now = services_of(request).engine.clock()
    values |= {"now": now, "session_path": session_path, "debate_path": debate_path, "excerpt": excerpt}
    return AREA.render(request, template, status_code=status_code, headers=None, **values)


async def session_of(request: Request) -> Cover:
    tag = text(request.path_params, "tag")
    cover = await services_of(request).run(find_session, tag) if tag else None
    if cover is None:
        raise HTTPException(404)
    return cover


def text(fields: Mapping[str, str], name: str, limit: int = limits.NAME) -> str | None:
    return Text(limit).parse(name, fields[name]) if trimmed(fields.get(name, "")) else None


def option(fields: Mapping[str, str], name: str, options: type[E]) -> E | None:
    return options(OneOf(options).parse(name, fields[name])) if fields.get(name) else None
