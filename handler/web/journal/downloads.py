"""A session's decisions as a file, oldest first, one stretch to a response."""

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from core.debate.session import Session
from core.journal.csv_and_markdown import csv_header, csv_row, markdown_header, markdown_section
from core.journal.paging import Stretch
from core.unit_of_work import Work
from handler.web.journal.area import session_of, session_path
from handler.web.pages.downloads import download
from handler.web.pages.forms import text
from handler.web.pages.rendering import services_of
from handler.web.signin.access import moderator_only

_FORMATS = {"csv": ("text/csv", csv_header, csv_row), "md": ("text/markdown", markdown_header, markdown_section)}


@moderator_only
async def decisions(request: Request) -> Response:
    extension = request.path_params["extension"]
    if extension not in _FORMATS:
        raise HTTPException(404)
    session_id = (await session_of(request)).session_id
    return await services_of(request).run(_page, session_id, extension, text(request.query_params, "after"))


def _page(work: Work, session_id: str, extension: str, after: str | None) -> Response:
    media_type, header, write = _FORMATS[extension]
    stretch = Stretch(Session.named(work, session_id), after, newest_first=False)
    content = ("" if after else header()) + "".join(map(write, stretch))
    filename = f"decisions.{extension}"
    next_url = stretch.rest and f"{session_path(session_id)}/{filename}?after={stretch.rest}"
    return download(content, filename, media_type, next_url)
