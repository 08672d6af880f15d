"""A room's page, and the two requests by which it follows the log: forwards as it grows, and back."""

import time
from collections.abc import Iterable
from itertools import chain, islice
from typing import TypeVar

from markupsafe import Markup
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from core.arena import repository
from core.arena.records import Entry, Held
from core.unit_of_work import Work
from handler.web.arena.area import AREA, number_in
from handler.web.arena.room_view import Scene, glance, round_of, scene
from handler.web.pages.rendering import services_of
from handler.web.signin.access import moderator_only

Message = TypeVar("Message", bound=Entry | Held)

# A batch ends with the message that passes any of these.
BATCH_MESSAGES = 50
BATCH_BYTES = 400_000
BATCH_SECONDS = 1.0

PARTS = ("controls", "fighters", "request", "cue", "verdicts")


@moderator_only
async def room_page(request: Request) -> Response:
    return await services_of(request).run(_room_page, request)


@moderator_only
async def updates(request: Request) -> Response:
    return JSONResponse(await services_of(request).run(_updates, request))


@moderator_only
async def earlier(request: Request) -> Response:
    return JSONResponse(await services_of(request).run(_earlier, request))


def _room_page(work: Work, request: Request) -> Response:
    seen = glance(work, request.path_params["room_id"])
    shown = scene(work, seen)
    first, log = _before(work, request, shown, seen.room.cursor + 1)
    parts = _parts(request, shown)
    return AREA.render(request, "room.html", scene=shown, version=seen.version, first=first, log=log, parts=parts)


def _updates(work: Work, request: Request) -> dict[str, object]:
    """The page says how far its log goes, which held messages it has, and which version of the rest."""
    seen = glance(work, request.path_params["room_id"])
    room, after = seen.room, number_in(request, "after")
    # Only a delivery takes held messages away, and a delivery moves the log on.
    has_held = set(request.query_params.getlist("held")) if after >= room.cursor else set()
    lacks_held = len(has_held) < room.held
    if after >= room.cursor and not lacks_held and seen.version == request.query_params.get("version"):
        return {"is_changed": False}
    shown = scene(work, seen)
    held = [it for it in repository.held(work, room) if str(it.position) not in has_held] if lacks_held else []
    batch = _batch(request, shown, chain[Entry | Held](repository.entries(work, room, after), held))
    return {
        "is_changed": True,
        "version": seen.version,
        "status": room.status,
        "parts": _parts(request, shown),
        "entries": [html for it, html in batch if isinstance(it, Entry)],
        "held": [html for it, html in batch if isinstance(it, Held)],
        "has_more": 0 < len(batch) < max(0, room.cursor - after) + len(held),
    }


def _earlier(work: Work, request: Request) -> dict[str, object]:
    shown = scene(work, glance(work, request.path_params["room_id"]))
    first, log = _before(work, request, shown, number_in(request, "before"))
    return {"first": first, "entries": log}


def _before(work: Work, request: Request, shown: Scene, before: int) -> tuple[int, list[Markup]]:
    """The batch that ends just before an id, and the id that it starts at."""
    last = min(before - 1, shown.room.cursor)
    entries = list(repository.entries(work, shown.room.but(cursor=last), max(0, last - BATCH_MESSAGES)))
    batch = _batch(request, shown, reversed(entries))
    return last + 1 - len(batch), [html for _, html in reversed(batch)]


def _batch(request: Request, shown: Scene, messages: Iterable[Message]) -> list[tuple[Message, Markup]]:
    batch, size, deadline = [], 0, time.thread_time() + BATCH_SECONDS
    for message in islice(messages, BATCH_MESSAGES):
        template = "held.html" if isinstance(message, Held) else "entry.html"
        html = Markup(AREA.fragment(request, template, scene=shown, message=message))
        batch.append((message, html))
        size += len(html.encode())
        if size > BATCH_BYTES or time.thread_time() > deadline:
            break
    return batch


def _parts(request: Request, shown: Scene) -> dict[str, Markup]:
    values = {"scene": shown, "room": shown.room, "round": round_of(shown.room)}
    return {name: Markup(AREA.fragment(request, f"live/{name}.html", **values)) for name in PARTS}
