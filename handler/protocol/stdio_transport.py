"""JSON-RPC on standard input and output, a message to a line.

The SDK's transport reads a line of any length, is silent on a batch, drops the answers that are still to come when the
input ends, and cannot be interrupted while the input is open.
"""

import asyncio
import json
import re
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, BinaryIO

import anyio
import mcp_types as types
from anyio.abc import ObjectReceiveStream, ObjectSendStream
from mcp.server import Server
from mcp.shared.message import SessionMessage

from handler.protocol.line_breaks import escape_line_breaks

# Well past any argument's limit, so that a text which is too long is still refused by name.
LINE_BYTES = 8 * 1024 * 1024
# How long the calls in hand may take to finish, once the input has ended.
GRACE_SECONDS = 10

_EDGE_BYTES = 1024
_ID = rb'\s*"id"\s*:\s*(-?\d{1,18}(?![\d.])|"[ !#-\[\]-~]*")\s*'
_OTHER = rb'\s*"(?:jsonrpc|method)"\s*:\s*"[^"]*"\s*'
_LEADING_ID = re.compile(rb"\s*\{(?:%s,)*%s" % (_OTHER, _ID))
_TRAILING_ID = re.compile(rb",%s(?:,%s)*\}\s*\Z" % (_ID, _OTHER))


@dataclass(frozen=True)
class _TooLong:
    head: bytes
    tail: bytes


class StdioTransport(ObjectReceiveStream[SessionMessage], ObjectSendStream[SessionMessage]):
    """Both of the server's streams, so that no message waits for a task to pass it on.

    `stopping` is set once no more input will be read.
    """

    def __init__(self, source: BinaryIO, sink: BinaryIO, stopping: threading.Event) -> None:
        self._source, self._sink, self._stopping = source, sink, stopping
        self._loop = asyncio.get_running_loop()
        self._lines: asyncio.Queue[bytes | _TooLong | None] = asyncio.Queue()
        self._unanswered: set[str] = set()

    def stop(self) -> None:
        """Act as if the input had ended. Any thread or signal handler may call this."""
        self._hand_over(None)

    async def serve(self, server: Server) -> None:
        # A daemon, because a read cannot be cancelled and must not keep the process alive.
        threading.Thread(target=self._read, daemon=True).start()
        await server.run(self, self, server.create_initialization_options())

    async def receive(self) -> SessionMessage:
        while (line := await self._lines.get()) is not None:
            if message := self._message_in(line):
                self._expect_answer(message)
                return SessionMessage(message)
        self._lines.put_nowait(None)  # The SDK reads again if the input ended before any request.
        self._stopping.set()
        with anyio.move_on_after(GRACE_SECONDS):
            while self._unanswered:  # noqa: ASYNC110 - once in a process's life, so not worth an event
                await anyio.sleep(0.01)
        raise anyio.EndOfStream

    async def send(self, item: SessionMessage) -> None:
        self._write(item.message.model_dump_json(by_alias=True, exclude_unset=True))
        if isinstance(item.message, types.JSONRPCResponse | types.JSONRPCError):
            self._unanswered.discard(str(item.message.id))

    async def aclose(self) -> None:
        """The files belong to the caller."""

    def _read(self) -> None:
        with suppress(OSError):
            for line in _lines_of(self._source):
                self._hand_over(line)
        self.stop()

    def _hand_over(self, line: bytes | _TooLong | None) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._lines.put_nowait, line)

    def _expect_answer(self, message: types.JSONRPCMessage) -> None:
        # A subscription is answered only when it ends, and a cancelled request never is.
        if isinstance(message, types.JSONRPCRequest) and message.method != "subscriptions/listen":
            self._unanswered.add(str(message.id))
        elif isinstance(message, types.JSONRPCNotification) and message.method == "notifications/cancelled":
            self._unanswered.discard(str((message.params or {}).get("requestId")))

    def _message_in(self, line: bytes | _TooLong) -> types.JSONRPCMessage | None:
        """The message, or None after answering whatever request the line held instead."""
        if isinstance(line, bytes):
            text = line.decode("utf-8-sig", "replace")
            with suppress(ValueError):
                message = types.jsonrpc_message_adapter.validate_json(text, by_name=False)
                # A request with an id that is not allowed is read as a notification.
                if not isinstance(message, types.JSONRPCNotification) or message.method.startswith("notifications/"):
                    return message
        for refusal in _refusals_of(line):
            self._write(json.dumps(refusal))
        return None

    def _write(self, message: str) -> None:
        # Not in a thread: while the client is not reading, nothing else could be answered either.
        try:
            self._sink.write(escape_line_breaks(message.encode()) + b"\n")
            self._sink.flush()
        except OSError:
            self.stop()


def _lines_of(source: BinaryIO) -> Iterator[bytes | _TooLong]:
    while line := source.readline(LINE_BYTES + 1):
        if len(line) <= LINE_BYTES or line.endswith(b"\n"):
            yield line
            continue
        head, tail = line[:_EDGE_BYTES], line[-_EDGE_BYTES:]
        while not tail.endswith(b"\n") and (line := source.readline(LINE_BYTES)):
            tail = (tail + line[-_EDGE_BYTES:])[-_EDGE_BYTES:]
        yield _TooLong(head, tail)


def _refusals_of(line: bytes | _TooLong) -> list[dict[str, Any]]:
    """An answer to each request in a line that is no message."""
    if isinstance(line, _TooLong):
        too_long = f"A line may hold {LINE_BYTES:,} bytes, and this one was not read. Send less."
        return [_error(_id_at_edge(line.head, line.tail), types.INVALID_REQUEST, too_long)]
    try:
        sent = json.loads(line.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        if b'"method"' not in line:
            return []
        request_id = _id_at_edge(line[:_EDGE_BYTES], line[-_EDGE_BYTES:])
        return [_error(request_id, types.PARSE_ERROR, "This line is not JSON. Send one whole message on each line.")]
    if isinstance(sent, list):
        no_batches = "MCP has no batches, so nothing was done. Send each request on a line of its own."
        return [_error(it["id"], types.INVALID_REQUEST, no_batches) for it in sent if _is_request(it)]
    if _is_request(sent):
        shape = 'A request has jsonrpc "2.0", a text or whole-number id, a method and object params, in valid Unicode.'
        return [_error(sent["id"], types.INVALID_REQUEST, shape)]
    return []


def _is_request(sent: object) -> bool:
    return isinstance(sent, dict) and "id" in sent and "result" not in sent and "error" not in sent


def _id_at_edge(head: bytes, tail: bytes) -> object:
    """Clients write the id before the parameters or after them, so it can be found without reading those."""
    found = _LEADING_ID.match(head) or _TRAILING_ID.search(tail)
    with suppress(ValueError):
        return found and json.loads(found[1])
    return None


def _error(request_id: object, code: int, message: str) -> dict[str, Any]:
    request_id = request_id if type(request_id) in (int, str) else None
    return {"jsonrpc": "2.0", "id": request_id, "error": {"code": code, "message": message}}
