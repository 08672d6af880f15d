"""What the schedule's event does, so that a person's first call finds everything loaded. It stores nothing."""

import io
import json
import secrets
from collections.abc import Callable
from contextlib import closing, redirect_stderr
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mangum import Mangum
from mcp_types.version import LATEST_HANDSHAKE_VERSION, LATEST_MODERN_VERSION

from core.refusal import Refusal
from core.store import ping
from handler.fast_imports import loading
from handler.logs import log, log_fault
from handler.preloading import preload
from handler.services import Services
from handler.settings import read_settings
from handler.web.app import build_app
from handler.wiring import wire

Adapter = Callable[[Any, Any], dict[str, Any]]

# Each language has its own lists of words. The last is a repeat, so that an earlier debate is recalled.
DILEMMAS = (
    "Should I quit my job on Friday to open a bakery? I have $18,000 saved and can't sleep.",
    "我要不要周五辞职去开面包店？存款有18万。",
    "Tôi có nên nghỉ việc để mở tiệm bánh không?",
    "Should I quit my job to open a bakery?",
)


class Warmer:
    def __init__(self, services: Services, adapter: Adapter) -> None:
        self._services, self._adapter = services, adapter
        self._is_loaded = False

    def warm(self, context: Any) -> dict[str, Any]:
        """Never raises, since Lambda would retry the event, and a failure here harms no call."""
        is_first, self._is_loaded = not self._is_loaded, True
        try:
            if is_first:
                self._load(context)
            # An idle connection is dropped, and a new one costs a TLS handshake.
            ping(self._services.engine.store)
        except Refusal as refusal:
            log("keep_warm", code=refusal.code)
            return {"statusCode": 503}
        except Exception as error:  # noqa: BLE001
            log_fault("keep_warm", error)
            return {"statusCode": 500}
        return {"statusCode": 200, "loaded": is_first}

    def _load(self, context: Any) -> None:
        # The log is of people's calls, so the rehearsal stays out of it.
        with loading(), redirect_stderr(io.StringIO()):
            preload()
            with TemporaryDirectory() as folder:
                _rehearse(Path(folder), context)
            self._adapter(_event("GET", "/signin", {"accept": "text/html"}), context)
        ping(self._services.engine.store, as_range=True)


def _rehearse(folder: Path, context: Any) -> None:
    """Plays debates through a second app on a throw-away store, which loads whatever they touch, in libraries too."""
    token = secrets.token_hex()
    services = wire(read_settings({}, db_path=str(folder / "rehearsal.sqlite3"), http_token=token))
    with closing(services.engine.store):
        client = _Client(Mangum(build_app(services), lifespan="off"), context, token)
        client.connect()
        for dilemma in DILEMMAS:
            client.call("start_debate", context=dilemma)
            client.call("continue_conflict_turn", lastUtterance=dilemma, userInterjection=dilemma)
            client.call("end_inner_conflict", winner="draw")
            client.call("find_debates", query=dilemma)


class _Client:
    def __init__(self, adapter: Adapter, context: Any, token: str) -> None:
        self._adapter, self._context, self._token = adapter, context, token

    def connect(self) -> None:
        about = {"name": "keep-warm", "version": "1"}
        version = LATEST_HANDSHAKE_VERSION
        self._ask(version, "initialize", protocolVersion=version, capabilities={}, clientInfo=about)
        self._ask(LATEST_MODERN_VERSION, "server/discover")
        for version in (LATEST_HANDSHAKE_VERSION, LATEST_MODERN_VERSION):
            self._ask(version, "tools/list")
            self._ask(version, "tools/call", name="get_relationship")

    def call(self, tool: str, **arguments: object) -> None:
        self._ask(LATEST_HANDSHAKE_VERSION, "tools/call", name=tool, arguments=arguments)

    def _ask(self, version: str, method: str, **params: Any) -> None:
        headers = {"authorization": f"Bearer {self._token}", "content-type": "application/json"}
        headers |= {"mcp-protocol-version": version, "mcp-method": method}
        if "name" in params:
            headers["mcp-name"] = params["name"]
        if version == LATEST_MODERN_VERSION:
            prefix = "io.modelcontextprotocol"
            params["_meta"] = {f"{prefix}/protocolVersion": version, f"{prefix}/clientCapabilities": {}}
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        answer = json.loads(self._adapter(_event("POST", "/mcp", headers, body), self._context)["body"])
        if "result" not in answer or answer["result"].get("isError"):
            raise RuntimeError(f"The rehearsal's {method} was refused.")


def _event(method: str, path: str, headers: dict[str, str], body: str = "") -> dict[str, Any]:
    request = {"http": {"method": method, "path": path, "sourceIp": "127.0.0.1"}}
    return {"version": "2.0", "requestContext": request, "headers": {"host": "localhost"} | headers, "body": body}
