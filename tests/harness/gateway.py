"""API Gateway's part, on loopback: HTTP in, version 2 events out, to Lambda instances in separate processes."""

import base64
import json
import os
import queue
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

from tests.harness.environment import ROOT
from tests.harness.fork_server import quickly

APP = "handler.lambda_app.handler"
RETENTION = "handler.lambda_retention.handler"
HOST = "example.execute-api.us-east-1.amazonaws.com"


def api_event(method, target, headers=None, body=b""):
    path, _, query = target.partition("?")
    headers = {"host": HOST, "x-forwarded-proto": "https"} | {
        name.lower(): value for name, value in (headers or {}).items()
    }
    cookies = headers.pop("cookie", None)
    return {
        "version": "2.0",
        "routeKey": "$default",
        "rawPath": path,
        "rawQueryString": query,
        "headers": headers,
        **({"cookies": cookies.split("; ")} if cookies else {}),
        "requestContext": {
            "domainName": headers["host"],
            "http": {"method": method, "path": unquote(path), "protocol": "HTTP/1.1", "sourceIp": "192.0.2.1"},
            "requestId": "request",
            "stage": "$default",
            "timeEpoch": int(time.time() * 1000),
        },
        "body": base64.b64encode(body).decode(),
        "isBase64Encoded": True,
    }


class Instance:
    def __init__(self, environment, handler=APP, errors=subprocess.DEVNULL):
        self.invocations = 0
        main = ("tests.harness.lambda_main", handler)
        # Any other handler may be there to see what gets imported, so it is not forked.
        self.process = subprocess.Popen(
            quickly(*main) if handler in (APP, RETENTION) else [sys.executable, "-m", *main],
            env=os.environ | environment,
            cwd=ROOT,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            text=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.process.__exit__(*failure)

    def invoke(self, event, milliseconds=29_000):
        self.invocations += 1
        print(json.dumps([event, milliseconds]), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())


class Gateway(ThreadingHTTPServer):
    """Gives each request to the instance that has been idle longest, so successive calls go to different ones."""

    daemon_threads = True

    def __init__(self, instances):
        super().__init__(("127.0.0.1", 0), _Proxy)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.instances = instances
        self._idle = queue.Queue()
        for instance in instances:
            self._idle.put(instance)

    def invoke(self, event):
        instance = self._idle.get()
        try:
            return instance.invoke(event)
        finally:
            self._idle.put(instance)


class _Proxy(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def forward(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        answer = self.server.invoke(
            api_event(self.command, self.path, {**self.headers, "x-forwarded-proto": "http"}, body)
        )
        content = (base64.b64decode if answer.get("isBase64Encoded") else str.encode)(answer.get("body", ""))
        self.send_response(answer["statusCode"])
        headers = answer.get("headers", {}) | {"content-length": str(len(content))}
        for name, value in (*headers.items(), *(("set-cookie", cookie) for cookie in answer.get("cookies", []))):
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_DELETE = do_OPTIONS = forward  # noqa: N815

    def log_message(self, *_):
        pass


@contextmanager
def gateway(environment, instances=2, handler=APP):
    with ExitStack() as stack:
        server = stack.enter_context(
            Gateway([stack.enter_context(Instance(environment, handler)) for _ in range(instances)])
        )
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        stack.callback(server.shutdown)
        yield server
