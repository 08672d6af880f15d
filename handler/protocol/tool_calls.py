"""Serves `tools/list` and `tools/call`."""

import inspect
import secrets
import time
from functools import partial
from typing import Any, cast

import anyio.to_thread
import mcp_types as types
from mcp import MCPError
from mcp.server import ServerRequestContext
from pydantic_core import to_json
from starlette.requests import Request

from core.refusal import Refusal
from core.text.excerpt import excerpt
from handler.caller import caller_services, confirm_caller, is_guest
from handler.logs import log, log_fault
from handler.protocol.card import CARD_URI
from handler.services import Services
from handler.tools import debate_views
from handler.tools.call_context import ALLOWANCE, Call, Transport
from handler.tools.catalog import GUEST_TOOLS, tools_in
from handler.tools.tool import Effect, Result, Tool
from handler.web.address import base_url, local_url

Context = ServerRequestContext[Any, Request]

# What a function keeps in hand to finish its last storage call and answer.
LAMBDA_MARGIN_MS = 2_500

# The protocol takes a tool to be destructive, not idempotent and open-world unless it says otherwise.
_HINTS: dict[Effect, dict[str, Any]] = {
    Effect.READS: {"read_only_hint": True},
    Effect.ADDS: {"read_only_hint": False, "destructive_hint": False},
    Effect.ADDS_ONCE: {"read_only_hint": False, "destructive_hint": False, "idempotent_hint": True},
    Effect.DESTROYS: {"read_only_hint": False, "destructive_hint": True, "idempotent_hint": True},
}


class Calls:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._tools = tools_in(services.settings.tools)

    async def list_tools(self, context: Context, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_listing(tool) for tool in self._tools_for(context).values()])

    async def call_tool(self, context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        tools = self._tools_for(context)
        tool = tools.get(params.name)
        if tool is None:
            message = f"No tool is named {excerpt(params.name, 60)!r}. There are: {', '.join(tools)}."
            raise MCPError(types.INVALID_PARAMS, message)
        invocation = context.request.scope.get("aws.context") if context.request else None
        request_id = invocation.aws_request_id if invocation else secrets.token_hex(8)
        began, code = time.perf_counter(), "ok"
        try:
            result = await _run(tool, self._call(context, invocation), params.arguments or {})
        except Refusal as refusal:
            code, result = refusal.code, _refused(refusal)
        except Exception as error:  # noqa: BLE001 - the SDK would send the exception's own text to the client
            log_fault("fault", error, tool=tool.name, request_id=request_id)
            code = "internal_error"
            result = _refused(Refusal(code, f"The server failed on this call (request {request_id}). Try once more."))
        # Not on stdio, where a client that never reads standard error would block the server once the pipe filled.
        if context.request:
            milliseconds = round((time.perf_counter() - began) * 1000, 1)
            log("call", tool=tool.name, ms=milliseconds, code=code, request_id=request_id)
        return types.CallToolResult(content=[types.TextContent(text=to_json(result).decode())], is_error=code != "ok")

    def _tools_for(self, context: Context) -> dict[str, Tool]:
        if is_guest(context):
            return {name: tool for name, tool in self._tools.items() if name in GUEST_TOOLS}
        return self._tools

    def _call(self, context: Context, invocation: Any) -> Call:
        services, request = caller_services(context.request, self._services), context.request
        allowance = ALLOWANCE
        if invocation:
            allowance = min(allowance, invocation.get_remaining_time_in_millis() - LAMBDA_MARGIN_MS)
        return Call(
            services,
            Transport.LAMBDA if invocation else Transport.HTTP if request else Transport.STDIO,
            deadline=services.engine.clock() + allowance,
            address=partial(_address, services, request),
            report_progress=context.session.report_progress,
            confirm_caller=partial(confirm_caller, request),
        )


async def _run(tool: Tool, call: Call, arguments: dict[str, Any]) -> Result:
    function = partial(tool.function, call, **tool.parse(arguments))
    if inspect.iscoroutinefunction(tool.function):
        return cast(Result, await function())
    run = anyio.to_thread.run_sync if tool.is_slow else call.services.briefly
    return cast(Result, await run(function))


def _address(services: Services, request: Request | None) -> str:
    settings = services.settings
    return base_url(request, settings) if request else settings.public_url or local_url(settings)


def _refused(refusal: Refusal) -> Result:
    details: dict[str, Any] = dict(refusal.details)
    others = debate_views.still_open(details.pop("still_open", {}))
    return {"ok": False, "error": refusal.code, "message": refusal.message, **details, **others}


def _listing(tool: Tool) -> types.Tool:
    return types.Tool(
        name=tool.name,
        title=tool.title,
        description=tool.description,
        input_schema=tool.schema,
        annotations=types.ToolAnnotations(**_HINTS[tool.effect], open_world_hint=False),
        _meta={"ui": {"resourceUri": CARD_URI}} if tool.has_card else None,
    )
