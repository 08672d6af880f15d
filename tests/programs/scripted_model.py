"""A stand-in for the three vendors' model APIs. A script decides each answer.

A script takes an `Asked`, and returns the text to say, a `Use` of a tool, or a `Failure`.
"""

import json
import threading
import uuid
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Asked:
    program: str  # claude, codex or gemini
    body: dict
    prompts: list[str] = field(default_factory=list)  # the user's texts, and what the program adds to them
    said: list[str] = field(default_factory=list)  # the model's earlier texts, in a resumed conversation
    results: list[str] = field(default_factory=list)  # of tools, oldest first
    tools: dict[str, dict] = field(default_factory=dict)  # schemas, by the names that the program gave them

    def full_name(self, tool):
        """Each program prefixes an MCP server's tools in its own way."""
        return next((name for name in self.tools if name == tool or name.endswith((f"_{tool}", f".{tool}"))), tool)


@dataclass
class Use:
    tool: str
    arguments: dict


@dataclass
class Failure:
    status: int
    message: str


def _texts(content):
    return [content] if isinstance(content, str) else [part["text"] for part in content if "text" in part]


def _new_id(prefix):
    return f"{prefix}_{uuid.uuid4().hex}"


def _read_claude(body):
    asked = Asked("claude", body, tools={tool["name"]: tool.get("input_schema") for tool in body.get("tools", ())})
    for message in body["messages"]:
        content = message["content"]
        (asked.said if message["role"] == "assistant" else asked.prompts).extend(_texts(content))
        if isinstance(content, list):
            asked.results += ["".join(_texts(it["content"])) for it in content if it["type"] == "tool_result"]
    return asked


def _write_claude(asked, answer):
    if isinstance(answer, Use):
        block = {"type": "tool_use", "id": _new_id("toolu"), "name": asked.full_name(answer.tool), "input": {}}
        delta, stop = {"type": "input_json_delta", "partial_json": json.dumps(answer.arguments)}, "tool_use"
    else:
        block, delta, stop = {"type": "text", "text": ""}, {"type": "text_delta", "text": answer}, "end_turn"
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": _new_id("msg"), "type": "message", "role": "assistant", "model": asked.body["model"]}
    return [
        {"type": "message_start", "message": message | {"content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
        {"type": "message_stop"},
    ]


def _read_codex(body):
    asked = Asked("codex", body)
    for tool in body.get("tools", ()):
        if tool["type"] == "namespace":
            asked.tools |= {f"{tool['name']}.{it['name']}": it.get("parameters") for it in tool["tools"]}
        else:
            asked.tools[tool.get("name", tool["type"])] = tool.get("parameters")
    for item in body["input"]:
        if item.get("type") == "function_call_output":
            asked.results.append("".join(_texts(item["output"])))
        elif item.get("role") in ("user", "assistant"):
            (asked.said if item["role"] == "assistant" else asked.prompts).extend(_texts(item["content"]))
    return asked


def _write_codex(asked, answer):
    if isinstance(answer, Use):
        namespace, _, name = asked.full_name(answer.tool).rpartition(".")
        item = {"type": "function_call", "call_id": _new_id("call"), "arguments": json.dumps(answer.arguments)}
        item |= {"name": name, "namespace": namespace or None}
    else:
        content = [{"type": "output_text", "text": answer}]
        item = {"type": "message", "id": _new_id("msg"), "role": "assistant", "content": content}
    response = {"id": _new_id("resp")}
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": response},
    ]


def _read_gemini(body):
    declared = [it for tool in body.get("tools", ()) for it in tool.get("functionDeclarations", ())]
    asked = Asked("gemini", body, tools={it["name"]: it.get("parametersJsonSchema") for it in declared})
    for message in body["contents"]:
        (asked.said if message["role"] == "model" else asked.prompts).extend(_texts(message["parts"]))
        responses = [part["functionResponse"]["response"] for part in message["parts"] if "functionResponse" in part]
        asked.results += [response.get("output") or response["error"] for response in responses]
    return asked


def _write_gemini(asked, answer):
    part = {"text": answer}
    if isinstance(answer, Use):
        part = {"functionCall": {"name": asked.full_name(answer.tool), "args": answer.arguments}}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    return [{"candidates": [candidate], "usageMetadata": {"promptTokenCount": 1, "totalTokenCount": 2}}]


_APIS = {
    "/v1/messages": (_read_claude, _write_claude),
    "/v1/responses": (_read_codex, _write_codex),
    ":streamGenerateContent": (_read_gemini, _write_gemini),
}


def _event(data):
    name = f"event: {data['type']}\n" if "type" in data else ""
    return f"{name}data: {json.dumps(data)}\n\n"


@contextmanager
def serving_model(listener, script, history):
    """The model's base URL. Each request is added to `history`, and a script's exception is raised on leaving."""
    errors = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body, path = self.rfile.read(int(self.headers["content-length"])), self.path.partition("?")[0]
            api = next((api for ending, api in _APIS.items() if path.endswith(ending)), None)
            if api is None:
                return self.fail(Failure(404, "The scripted model has no such route."))
            read, write = api
            try:
                history.append(asked := read(json.loads(body)))
                answer = script(asked)
            except Exception as error:  # noqa: BLE001 - raised again in the test's own thread
                errors.append(error)
                answer = Failure(400, "The script failed.")
            if isinstance(answer, Failure):
                return self.fail(answer)
            return self.answer(200, "text/event-stream", "".join(map(_event, write(asked, answer))))

        def fail(self, failure):
            error = {"type": "error", "code": failure.status, "message": failure.message}
            self.answer(failure.status, "application/json", json.dumps({"type": "error", "error": error}))

        def answer(self, status, kind, text):
            self.send_response(status)
            self.send_header("content-type", kind)
            self.send_header("content-length", str(len(text.encode())))
            self.end_headers()
            self.wfile.write(text.encode())

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(listener.getsockname(), Handler, bind_and_activate=False)
    server.socket.close()
    server.socket = listener
    threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
    finally:
        server.shutdown()
        if errors:
            raise errors[0]
