"""Serve MCP and the pages over HTTP."""

import os
import socket
import sys
from argparse import Namespace
from contextlib import closing

import uvicorn
from sse_starlette.sse import AppStatus

from core.access import people
from core.access.ip_addresses import is_loopback
from core.access.sign_ins import generate_key
from core.refusal import Refusal
from handler.logs import start_logging
from handler.services import Services
from handler.settings import Settings
from handler.web.address import local_url
from handler.web.app import build_app
from handler.wiring import wire_server


def run(settings: Settings, options: Namespace) -> None:
    start_logging()
    with _listen(settings.http_host, settings.http_port) as listener:
        services = wire_server(settings.model_copy(update={"http_port": listener.getsockname()[1]}))
        with closing(services.engine.store):
            _announce(services)
            config = uvicorn.Config(
                build_app(services),
                ws="none",
                log_config=None,
                access_log=False,
                # Otherwise any client on loopback, or behind a tunnel, could name its own address to the rate limit.
                proxy_headers=False,
                # A page that is watching a room would otherwise hold up Ctrl-C for as long as it waits.
                timeout_graceful_shutdown=2,
            )
            _Server(config, services).run(sockets=[listener])


class _Server(uvicorn.Server):
    """Tells waiting agents that it is stopping, so that they get an answer before their connections close."""

    def __init__(self, config: uvicorn.Config, services: Services) -> None:
        super().__init__(config)
        self._stopping = services.stopping
        # Otherwise the signal cuts every event stream, and with it the answer to a wait that reports progress.
        AppStatus.disable_automatic_graceful_drain()  # type: ignore[no-untyped-call]

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Not in the signal's handler: setting takes a lock, which a second signal would wait on for ever.
        self._stopping.set()
        await super().shutdown(sockets)


def _listen(host: str, port: int) -> socket.socket:
    try:
        family, _, _, _, address = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        is_unknown = not isinstance(error, OSError) or isinstance(error, socket.gaierror)
        cause = "no such host" if is_unknown else os.strerror(getattr(error, "errno", 0)).lower()
        raise Refusal(
            "bad_setting", f"Cannot listen on {host}:{port} ({cause}); choose another --host or --port."
        ) from None
    # asyncio sets this only on sockets that it made itself. Without it a small response can sit for 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _announce(services: Services) -> None:
    settings = services.settings
    address = settings.public_url or local_url(settings)
    lines = [f"Connector URL: {address}/mcp"]
    if settings.moderator_hash:
        lines.append(f"Pages:         {address}/")
    else:
        key = services.engine.run(generate_key)
        lines.append(f"Pages:         {address}/signin?key={key}")
        lines.append(f"Moderator key: {key} (new at each start; keep it and the link from your agents)")
    if not settings.token_hash and not is_loopback(settings.http_host):
        lines.append("Warning: anyone who can reach this address can use it and read its debates. Set --token.")
    elif not settings.token_hash and services.engine.run(people.everyone):
        lines.append("Warning: this server has several people, and without --token any of them can act as the owner.")
    print(*lines, sep="\n", file=sys.stderr, flush=True)
