"""A room's page, and the two requests by which it follows the log: forwards as it grows, and back."""

import time
from collections.abc import Iterable
from itertools import islice
from typing import Any, TypeVar

from markupsafe import Markup
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from core.arena.moderator_view import Scene, View, catch_up, look_back, round_of
from core.arena.records import Entry, Held
from core.review.argue_positions import StanceBlock, read_marked_stance
from core.review.findings_block import Block, read_block
from handler.web.arena.shared_by_pages import AREA, number_in
from handler.web.pages.rendering import services_of
from handler.web.signin.page_access import moderator_only

Message = TypeVar("Message", bound=Entry | Held)

# A batch ends with the message that passes any of these.
BATCH_MESSAGES = 50
BATCH_BYTES = 400_000
BATCH_SECONDS = 1.0

PARTS = ("controls", "fighters", "request", "cue", "verdicts")


@moderator_only
async def room_page(request: Request) -> Response:
    view = await services_of(request).run(look_back, request.path_params["room_id"], BATCH_MESSAGES)
    values = await run_in_threadpool(_latest, request, view)
    parts = await run_in_threadpool(_parts, request, view)
    return AREA.render(request, "room.html", scene=view.scene, view=view, parts=parts, **values)


@moderator_only
async def updates(request: Request) -> Response:
    query = request.query_params
    known = number_in(request, "after"), set(query.getlist("held")), query.get("version", "")
    view = await services_of(request).run(catch_up, request.path_params["room_id"], BATCH_MESSAGES, *known)
    return JSONResponse(await run_in_threadpool(_changes, request, view) if view else {"is_changed": False})


@moderator_only
async def earlier(request: Request) -> Response:
    before = number_in(request, "before")
    view = await services_of(request).run(look_back, request.path_params["room_id"], BATCH_MESSAGES, before)
    return JSONResponse(await run_in_threadpool(_latest, request, view))


def message_html(request: Request, scene: Scene, message: Entry | Held, view: View | None = None) -> Markup:
    """Without the moderator's `view`, findings have no ids and no links."""
    template = "held.html" if isinstance(message, Held) else "entry.html"
    block: Block | StanceBlock | None = None
    if message.author in scene.fighters:
        block = read_block(message.content) if scene.room.is_review else _stance_in(message.content)
    return Markup(AREA.fragment(request, template, scene=scene, view=view, message=message, block=block))


def _stance_in(content: str) -> StanceBlock | None:
    block = read_marked_stance(content)
    return block if block.stance else None


def _changes(request: Request, view: View) -> dict[str, object]:
    batch = _batch(request, view, view.messages)
    return {
        "is_changed": True,
        "version": view.version,
        "status": view.scene.room.status,
        "parts": _parts(request, view),
        "entries": [html for it, html in batch if isinstance(it, Entry)],
        "held": [html for it, html in batch if isinstance(it, Held)],
        "has_more": 0 < len(batch) < view.missing,
    }


def _latest(request: Request, view: View) -> dict[str, Any]:
    """The batch that ends the view, and the id that it starts at."""
    batch = _batch(request, view, reversed(view.messages))
    return {"first": view.missing + 1 - len(batch), "entries": [html for _, html in reversed(batch)]}


def _batch(request: Request, view: View, messages: Iterable[Message]) -> list[tuple[Message, Markup]]:
    batch, size, deadline = [], 0, time.thread_time() + BATCH_SECONDS
    for message in islice(messages, BATCH_MESSAGES):
        html = message_html(request, view.scene, message, view)
        batch.append((message, html))
        size += len(html.encode())
        if size > BATCH_BYTES or time.thread_time() > deadline:
            break
    return batch


def _parts(request: Request, view: View) -> dict[str, Markup]:
    values = {"scene": view.scene, "view": view, "room": view.scene.room, "round": round_of(view.scene.room)}
    names = (*PARTS, "report", "tally") if view.review else PARTS
    return {name: Markup(AREA.fragment(request, f"live/{name}.html", **values)) for name in names}
