"""What the pages for people, guests and watchers share."""

import anyio.to_thread
from starlette.requests import Request
from starlette.responses import Response

from core.access import byte_cap, person_removal
from core.clock import SECOND
from handler.web.address import base_url, is_local
from handler.web.pages.rendering import Area, services_of

AREA = Area("people")

# Retention erases whatever of a very large space this leaves.
PURGE_TIME = 10 * SECOND


def render(request: Request, template: str, /, **values: object) -> Response:
    services = services_of(request)
    common = {
        "address": base_url(request, services.settings),
        "is_local": is_local(request, services.settings),
        "has_token": services.settings.token_hash is not None,
        "cap": services.settings.space_bytes,
        "megabytes": _megabytes,
    }
    return AREA.render(request, template, status_code=200, headers=None, **common, **values)


async def remove_person(request: Request, person_id: str) -> None:
    engine = services_of(request).engine
    await anyio.to_thread.run_sync(
        lambda: person_removal.remove(engine, person_id, deadline=engine.clock() + PURGE_TIME)
    )


def _megabytes(size: int) -> str:
    return f"{size / byte_cap.MEGABYTE:,.1f}".removesuffix(".0")
