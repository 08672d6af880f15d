"""The headers that keep a page to itself."""

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send


def content_policy(form_action: str | None = "'self'") -> str:
    """No inline script or style, and nothing from another origin."""
    policy = (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; frame-ancestors 'none'"
    )
    return f"{policy}; form-action {form_action}" if form_action else policy


_DEFAULTS = {
    "content-security-policy": content_policy(),
    "x-content-type-options": "nosniff",
    # `no-referrer` would also blank the Origin header, by which a write is known to be our own.
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
}


class SafeHeaders:
    """A response that sets one of these headers keeps its own value."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _DEFAULTS.items():
                    headers.setdefault(name, value)
            await send(message)

        await self._app(scope, receive, sending)
