"""Which address the server is known by, which it will answer to, and who is calling."""

import re

from starlette.requests import HTTPConnection

from core.access.ip_addresses import is_loopback
from core.access.server_identity import ServerIdentity
from handler.settings import Settings

_AUTHORITY = re.compile(r"([a-z0-9._-]+|\[[0-9a-f:.]+\])(:[0-9]{1,5})?")


def base_url(request: HTTPConnection, settings: Settings) -> str:
    """The origin that the client used, with no slash at the end."""
    host = request.headers.get("host", "").lower()
    if settings.public_url or not _AUTHORITY.fullmatch(host):
        return settings.public_url or local_url(settings)
    # A tunnel or proxy ends TLS, and says so.
    is_secure = "https" in (request.scope["scheme"], request.headers.get("x-forwarded-proto"))
    return f"https://{host.removesuffix(':443')}" if is_secure else f"http://{host.removesuffix(':80')}"


def is_local(request: HTTPConnection, settings: Settings) -> bool:
    """Whether the addresses that a page hands out work only on this machine."""
    return not settings.public_url and is_loopback(request.url.hostname or "")


def identity_of(request: HTTPConnection, settings: Settings) -> ServerIdentity:
    return ServerIdentity.at(base_url(request, settings), settings.token_hash, settings.moderator_hash)


def local_url(settings: Settings) -> str:
    host = settings.http_host.strip("[]")
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://{f'[{host}]' if ':' in host else host}:{settings.http_port}"


def peer_of(request: HTTPConnection) -> str:
    """The peer, or on Lambda the gateway's word for it. A forwarding header is whatever the client says it is."""
    return request.client.host if request.client else ""


def is_allowed(authority: str, settings: Settings) -> bool:
    """Whether a `host[:port]` is loopback, or an allowed host given with or without its port."""
    match = _AUTHORITY.fullmatch(authority.lower())
    return match is not None and (is_loopback(match[1]) or not {match[0], match[1]}.isdisjoint(settings.allowed_hosts))
