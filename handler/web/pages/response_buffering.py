"""Runs an app and holds its response back, to be stored or changed before it is sent."""

import anyio
from pydantic import ConfigDict
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from core.base_model import Model


class BufferedResponse(Model):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    status: int
    headers: list[tuple[bytes, bytes]]
    body: bytes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await send({"type": "http.response.start", "status": self.status, "headers": list(self.headers)})
        await send({"type": "http.response.body", "body": self.body})


async def buffered(app: ASGIApp, scope: Scope, body: bytes = b"") -> BufferedResponse:
    messages: list[Message] = []

    async def hold(message: Message) -> None:
        messages.append(message)

    await app(scope, replay(body), hold)
    start, *parts = messages
    content = b"".join(part.get("body", b"") for part in parts)
    return BufferedResponse(status=start["status"], headers=start["headers"], body=content)


def replay(body: bytes) -> Receive:
    """Gives a body that has already been read to the next reader."""
    unread = [body]

    async def receive() -> Message:
        if not unread:
            await anyio.sleep_forever()
        return {"type": "http.request", "body": unread.pop()}

    return receive
