"""What the journal's pages share: their addresses, how they read a request, and how they are rendered."""

from functools import partial
from urllib.parse import quote, urlencode

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from core import limits
from core.clock import day_of
from core.debate.keys import tag_of
from core.journal.session_list import Cover, find_session
from core.text.excerpt import excerpt
from handler.web.pages.forms import text
from handler.web.pages.rendering import Area, services_of

AREA = Area("journal")

_SEARCH = ("q", "domain", "status", "cursor")


def session_path(session_id: str) -> str:
    return f"/journal/sessions/{tag_of(session_id)}"


def debate_path(debate_id: str) -> str:
    return f"/journal/debates/{quote(debate_id, safe='')}"


def with_search(request: Request, path: str, **changes: str | None) -> str:
    """An address that carries this page's search along, so that going back finds it again."""
    fields = {name: request.query_params.get(name) for name in _SEARCH} | changes
    return f"{path}?{urlencode({name: value for name, value in fields.items() if value})}".removesuffix("?")


def render(request: Request, template: str, /, *, status_code: int = 200, **values: object) -> Response:
    engine = services_of(request).engine
    values |= {"now": engine.clock(), "zone": engine.zone, "day_of": partial(day_of, zone=engine.zone)}
    values |= {"session_path": session_path, "debate_path": debate_path, "with_search": partial(with_search, request)}
    values |= {"tag_of": tag_of, "excerpt": excerpt, "limits": limits, "asked": request.query_params}
    return AREA.render(request, template, status_code=status_code, headers=None, **values)


async def session_of(request: Request) -> Cover:
    tag = text(request.path_params, "tag")
    cover = await services_of(request).run(find_session, tag) if tag else None
    if cover is None:
        raise HTTPException(404)
    return cover
