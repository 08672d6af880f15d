"""`/mcp`: stateless Streamable HTTP."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext

import anyio
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.requests import ClientDisconnect, Request
from starlette.types import Message, Receive, Scope, Send

from handler.protocol.line_breaks import escape_line_breaks
from handler.protocol.server import build_server
from handler.services import Services
from handler.web.bearer import challenge
from handler.web.errors import error_response
from handler.web.pages.response_buffering import replay


class Connector:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._server = build_server(services)
        self._standing: StreamableHTTPSessionManager | None = None

    @asynccontextmanager
    async def lifespan(self, app: object) -> AsyncIterator[None]:
        """Keeps one manager running for plain JSON answers, which saves starting one for each."""
        self._standing = StreamableHTTPSessionManager(self._server, stateless=True, json_response=True)
        async with self._standing.run():
            yield

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        rejection = await challenge(request, self._services)
        if rejection is None and request.method != "POST":
            rejection = error_response(
                405, "method_not_allowed", "This is an MCP endpoint: POST to it.", {"Allow": "POST"}
            )
        if rejection:
            return await rejection(scope, receive, send)
        body = await request.body()
        if b"wait" not in body:
            return await self._serve(request, body, send)
        # Not every path through the SDK notices that its client has gone, and a wait must not outlive its client.
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(_cancel_on_disconnect, receive, tasks.cancel_scope)
            await self._serve(request, body, send)
            tasks.cancel_scope.cancel()
            return None
        raise ClientDisconnect

    async def _serve(self, request: Request, body: bytes, send: Send) -> None:
        # A stream is worth its cost only to carry progress, and API Gateway cannot pass one on.
        accepts_stream = "text/event-stream" in request.headers.get("accept", "")
        streams = accepts_stream and b'"progressToken"' in body and "aws.context" not in request.scope
        headers = [(name, value) for name, value in request.scope["headers"] if name != b"accept"]
        scope = {**request.scope, "headers": [*headers, (b"accept", b"application/json, text/event-stream")]}
        # A manager runs only once and Lambda has no lifespan to run it in, so there each request gets its own.
        standing = None if streams else self._standing
        manager = standing or StreamableHTTPSessionManager(self._server, stateless=True, json_response=not streams)
        async with nullcontext() if standing else manager.run():
            await manager.handle_request(scope, replay(body), _escaping(send) if streams else send)


def _escaping(send: Send) -> Send:
    is_stream = False

    async def escaped(message: Message) -> None:
        nonlocal is_stream
        if "headers" in message:
            # A refusal comes as plain JSON, whose length has been declared.
            is_stream = b"text/event-stream" in dict(message["headers"]).get(b"content-type", b"")
        elif is_stream:
            message = {**message, "body": escape_line_breaks(message.get("body", b""))}
        await send(message)

    return escaped


async def _cancel_on_disconnect(receive: Receive, work: anyio.CancelScope) -> None:
    await receive()  # the body has been read, so the only message left is the disconnect
    work.cancel()
