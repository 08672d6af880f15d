"""Serves the room's page on loopback while a command runs."""

import secrets
import select
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from threading import Event, Thread
from typing import TYPE_CHECKING

from core.refusal import Refusal
from handler.services import Services

if TYPE_CHECKING:
    from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HOST = "127.0.0.1"
_POLL_SECONDS = 0.05
# An open page asks for news every second or so, and should get to show how the room ended.
LINGER_SECONDS = 2.5


@contextmanager
def serving_page(services: Services, room_id: str) -> Iterator[str]:
    """Gives a link that signs in. Its key lasts for this run, and leaves any running server's key as it is."""
    try:
        listener = socket.create_server((_HOST, 0))
    except OSError as error:
        raise Refusal("bad_setting", f"The page cannot be served ({error.strerror}). Add --no-page.") from None
    port, key = listener.getsockname()[1], secrets.token_hex(16)
    local = {"http_host": _HOST, "http_port": port, "public_url": None, "allowed_hosts": (), "moderator_key": key}
    settings = services.settings.model_copy(update=local | {"http_token": None, "http_token_sha256": None})
    is_opened, is_over = Event(), Event()
    thread = Thread(
        target=_serve, args=(replace(services, settings=settings), listener, is_opened, is_over), daemon=True
    )
    with listener:
        thread.start()
        try:
            yield f"http://{_HOST}:{port}/signin?key={key}&next=/rooms/{room_id}?follow"
            if is_opened.is_set():
                time.sleep(LINGER_SECONDS)
        finally:
            is_over.set()
            thread.join()


def _serve(services: Services, listener: socket.socket, is_opened: Event, is_over: Event) -> None:
    # Most runs never open the page, and are spared loading it.
    while not select.select([listener], [], [], _POLL_SECONDS)[0]:
        if is_over.is_set():
            return
    is_opened.set()
    import uvicorn

    from handler.web.page_routes import build_site
    from handler.web.request_guard import Guard

    class Server(uvicorn.Server):
        async def on_tick(self, counter: int) -> bool:
            return await super().on_tick(counter) or is_over.is_set()

    app = Guard(_signing_in_by_link(build_site(services)), services.settings)
    config = uvicorn.Config(
        app,
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        timeout_graceful_shutdown=1,
    )
    Server(config).run(sockets=[listener])


def _signing_in_by_link(site: "ASGIApp") -> "ASGIApp":
    """The site takes a configured key only from its form, to keep it out of histories. This one dies with the run."""

    async def app(scope: "Scope", receive: "Receive", send: "Send") -> None:
        query = scope["query_string"]
        if (scope["method"], scope["path"]) != ("GET", "/signin") or not query.startswith(b"key="):
            return await site(scope, receive, send)

        async def as_form() -> "Message":
            return {"type": "http.request", "body": query}

        headers = [*scope["headers"], (b"content-type", b"application/x-www-form-urlencoded")]
        return await site({**scope, "method": "POST", "query_string": b"", "headers": headers}, as_form, send)

    return app
