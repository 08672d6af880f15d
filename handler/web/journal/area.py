"""What the journal's pages share: their addresses, how they read a request, and how they are rendered."""

from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from core.debate.keys import tag_of
from core.journal.sessions import Cover, find_session
from core.text.excerpt import excerpt
from handler.web.pages.forms import text
from handler.web.pages.rendering import Area, services_of

AREA = Area("journal")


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
