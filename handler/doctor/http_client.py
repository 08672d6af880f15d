"""Requests to the deployment. They go to no other address, and whatever goes wrong is a Fault.

MCP is spoken by hand, because the SDK's client hides the HTTP status and body that say what is wrong.
"""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

import httpx2
from mcp_types import CallToolResult, InitializeResult, ListToolsResult, TextContent
from pydantic import BaseModel, ValidationError

from handler import __version__
from handler.doctor.check_results import Fault
from handler.doctor.target_url import Target

M = TypeVar("M", bound=BaseModel)

PATIENCE_SECONDS = 30  # API Gateway's own limit
MAX_BYTES = 1_000_000
PROTOCOL = "2025-06-18"

_UNREACHABLE = "Check the address, and that the server is running or the stack is deployed."
_SEE_LOG = "The server's log says more."


class Failure(BaseModel):
    """How Brain Fight refuses."""

    error: str
    message: str

    def __str__(self) -> str:
        is_storage = self.error.startswith("storage_")
        advice = " Check BRAIN_FIGHT_TABLE and the function's role, or BRAIN_FIGHT_DB_PATH." if is_storage else ""
        return f"{self.error}: {self.message}{advice}"


class _Envelope(BaseModel):
    result: dict[str, Any]


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes
    headers: Mapping[str, str] = field(default_factory=dict)

    def read(self, kind: type[M]) -> M | None:
        try:
            return kind.model_validate_json(self.body)
        except ValidationError:
            return None

    def __str__(self) -> str:
        failure = self.read(Failure)
        return f"HTTP {self.status} ({failure})" if failure else f"HTTP {self.status}"


class HttpClient:
    def __init__(self, http: httpx2.Client, target: Target) -> None:
        self.target = target
        self._http = http

    def get(self, path: str) -> Reply:
        return self._send("GET", self.target.base + path)

    def knock(self) -> Reply:
        """What a client with no token gets."""
        return self._send("POST", self.target.connector, json={"jsonrpc": "2.0", "id": 1, "method": "ping"})

    def tool_names(self) -> list[str]:
        client = {"name": "brain-fight-doctor", "version": __version__}
        self._ask(InitializeResult, "initialize", protocolVersion=PROTOCOL, capabilities={}, clientInfo=client)
        return [tool.name for tool in self._ask(ListToolsResult, "tools/list").tools]

    def call(self, kind: type[M], tool: str, **arguments: object) -> M:
        result = self._ask(CallToolResult, "tools/call", name=tool, arguments=arguments)
        reply = Reply(200, "".join(block.text for block in result.content if isinstance(block, TextContent)).encode())
        answer = None if result.is_error else reply.read(kind)
        if answer is None:
            raise Fault(f"{tool} answered {reply.read(Failure) or f'in a way that is not understood. {_SEE_LOG}'}")
        return answer

    def _ask(self, kind: type[M], method: str, **params: object) -> M:
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        reply = self._send("POST", self.target.connector, json=message, **self._credentials())
        if reply.status == 401:
            raise Fault("The token was refused. Give the connector token, not its hash or the moderator key.")
        envelope = reply.read(_Envelope)
        try:
            return kind.model_validate(envelope and envelope.result)
        except ValidationError:
            raise Fault(f"{method} got {reply} and no MCP result. {_SEE_LOG}") from None

    def _credentials(self) -> dict[str, Any]:
        """The token travels the way that it was given, since a proxy may drop one and keep the other."""
        token, headers = self.target.token, {"mcp-protocol-version": PROTOCOL}
        if token is None or self.target.is_token_in_url:
            return {"headers": headers, "params": {"token": token} if token else None}
        if not (token.isascii() and token.isprintable()):
            raise Fault("The token has characters that a header cannot carry. Copy it again, or give it as ?token=.")
        return {"headers": headers | {"authorization": f"Bearer {token}"}}

    def _send(self, method: str, url: str, **options: Any) -> Reply:
        body, give_up = b"", time.monotonic() + PATIENCE_SECONDS
        try:
            with self._http.stream(method, url, timeout=PATIENCE_SECONDS, **options) as response:
                if response.has_redirect_location:
                    elsewhere = response.headers["location"].partition("?")[0]
                    raise Fault(f"{url} redirects to {elsewhere}. Use the final address, with no sign-in in front.")
                # Something else at this address may never stop sending.
                for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > MAX_BYTES or time.monotonic() > give_up:
                        break
                return Reply(response.status_code, body, response.headers)
        except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
            raise Fault(f"No answer from {url} ({str(error) or type(error).__name__}). {_UNREACHABLE}") from None
