"""The moderator's controls. Each is a plain form, which `room.js` sends without leaving the page."""

from collections.abc import Callable
from functools import partial

import anyio.to_thread
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from core import limits
from core.arena import moderating
from core.arena.room import Room
from core.clock import SECOND
from core.unit_of_work import Work
from handler.web.arena.shared_by_pages import read_fields
from handler.web.pages.forms import Fields
from handler.web.pages.rendering import see_other, services_of, wants_page
from handler.web.signin.page_access import moderator_only

# Retention clears whatever of a very long room this leaves.
PURGE_TIME = 10 * SECOND


def _post(work: Work, room_id: str, fields: Fields) -> Room:
    content = fields.text("content", limits.MESSAGE, is_markdown=True)
    return moderating.post(work, room_id, content, fields.values.get("nonce"))


def _complete(work: Work, room_id: str, fields: Fields) -> Room:
    verdict = fields.optional("winner", limits.NAME), fields.optional("conclusion", limits.MESSAGE)
    # The dialog shows what stands, so what it sends is the whole verdict.
    return moderating.complete(work, room_id, *verdict, replaces=True)


_CONTROLS: dict[str, Callable[[Work, str, Fields], Room]] = {
    "messages": _post,
    "complete": _complete,
    "pause": lambda work, room_id, _: moderating.pause(work, room_id),
    "resume": lambda work, room_id, _: moderating.resume(work, room_id),
    "reveal": lambda work, room_id, _: moderating.reveal_openings(work, room_id),
    "turn": lambda work, room_id, fields: moderating.assign_turn(work, room_id, fields.text("to", limits.NAME)),
    "reject": lambda work, room_id, fields: moderating.reject_end(
        work, room_id, fields.optional("reason", limits.UTTERANCE)
    ),
}


@moderator_only
async def control(request: Request) -> Response:
    use_case = _CONTROLS.get(request.path_params["control"])
    if use_case is None:
        raise HTTPException(404)
    room = await services_of(request).run(use_case, request.path_params["room_id"], await read_fields(request))
    return _done(request, f"/rooms/{room.id}")


@moderator_only
async def delete(request: Request) -> Response:
    engine, room_id = services_of(request).engine, request.path_params["room_id"]
    await anyio.to_thread.run_sync(partial(moderating.delete, engine, room_id, deadline=engine.clock() + PURGE_TIME))
    return _done(request, "/")


def _done(request: Request, location: str) -> Response:
    return see_other(location) if wants_page(request) else JSONResponse({"ok": True})
