"""`/watch/…`: a room, to be read by whoever holds the link."""

from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from core.access import room_passes
from core.access.room_passes import Admission
from core.access.secret_making import PassType
from core.arena.watcher_view import watch
from handler.web.arena.room_page import message_html
from handler.web.arena.shared_by_pages import AREA as ARENA
from handler.web.arena.shared_by_pages import number_in
from handler.web.pages.rendering import services_of
from handler.web.people.shared_by_pages import render


async def show(request: Request) -> Response:
    values = await run_in_threadpool(_log, request, await _admit(request), 0)
    return render(request, "watch.html", **values)


async def updates(request: Request) -> Response:
    admission, after = await _admit(request), number_in(request, "after")
    entries = []
    if after < admission.room.cursor:
        entries = (await run_in_threadpool(_log, request, admission, after))["entries"]
    status = ARENA.words(request)(f"status.{admission.room.status}")
    return JSONResponse(
        {"entries": entries, "has_more": after + len(entries) < admission.room.cursor, "status": status}
    )


async def _admit(request: Request) -> Admission:
    engine = services_of(request).engine
    return await run_in_threadpool(room_passes.admit, engine, request.path_params["link"], PassType.WATCH)


def _log(request: Request, admission: Admission, after: int) -> dict[str, Any]:
    scene, entries = services_of(request).for_member(admission.host).engine.run(watch, admission.room.id, after)
    return {
        "scene": scene,
        "status": ARENA.words(request)(f"status.{scene.room.status}"),
        "entries": [message_html(request, scene, it) for it in entries],
    }
