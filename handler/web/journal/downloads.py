"""A session's decisions as a file, oldest first, one stretch to a response."""

import re

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from core.debate.session_memory import Session
from core.journal import csv_and_markdown as files
from core.journal.paging import Stretch
from core.unit_of_work import Work
from handler.web.address import base_url
from handler.web.journal.shared_by_pages import session_of, session_path
from handler.web.pages.downloads import download, is_joined
from handler.web.pages.forms import text
from handler.web.pages.rendering import services_of
from handler.web.signin.page_access import moderator_only

_FORMATS = {
    "csv": ("text/csv", files.csv_header, files.csv_row, files.csv_remark),
    "md": ("text/markdown", files.markdown_header, files.markdown_section, files.markdown_remark),
}


@moderator_only
async def decisions(request: Request) -> Response:
    if request.path_params["extension"] not in _FORMATS:
        raise HTTPException(404)
    return await services_of(request).run(_page, request, (await session_of(request)).session_id)


def _page(work: Work, request: Request, session_id: str) -> Response:
    extension, after = request.path_params["extension"], text(request.query_params, "after")
    media_type, header, write, remark = _FORMATS[extension]
    stretch = Stretch(Session.named(work, session_id), after, newest_first=False)
    content = ("" if after else header()) + "".join(write(debate, work.zone) for debate in stretch)
    next_url = stretch.rest and f"{session_path(session_id)}/decisions.{extension}?after={stretch.rest}"
    if next_url and not is_joined(request):
        address = base_url(request, services_of(request).settings) + next_url
        content += remark(f"This file is partial. The next part is at {address}")
    elif after and not is_joined(request):
        content += remark("This file is partial. It is the last part.")
    name = "-".join(["decisions", *re.findall(r"\w+", session_id[:60])])
    return download(content, f"{name}.{extension}", media_type, next_url)
