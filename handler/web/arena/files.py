"""An attached file, with its line numbers. The room's page shows the same thing in a dialog."""

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from core.review.file_view import view_file
from handler.web.arena.shared_by_pages import AREA, number_in
from handler.web.pages.rendering import services_of
from handler.web.signin.page_access import moderator_only


@moderator_only
async def file_page(request: Request) -> Response:
    path, place = request.path_params, (number_in(request, "page", 1), number_in(request, "line"))
    file = await services_of(request).run(view_file, path["room_id"], path["position"], *place)
    return await run_in_threadpool(AREA.render, request, "file.html", file=file)
