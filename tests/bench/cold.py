"""From starting a process to its first tool result. The contenders take turns, so that drift hits all alike."""

import compileall
import json
import subprocess
import sys
import time
from statistics import median

from tests.bench.figures import compare, scratch_storage
from tests.harness.dynamo import fresh_table, moto_server
from tests.harness.environment import ROOT, UV, variables
from tests.harness.gateway import APP, Instance, api_event
from tests.harness.rpc import tool_call
from tests.harness.wire import HEADERS, Pipe

ROUNDS = 15
AWSLABS = ROOT / ".venv-bench"
ECHO = tool_call("echo", text="Should I quit my job tomorrow?")
START = tool_call(
    "start_debate", context="Should I quit my job tomorrow?", stakes="real", options=["quit tomorrow", "stay for now"]
)


def on_stdio(message, environment, module):
    began = time.perf_counter()
    with Pipe(environment, [sys.executable, "-m", module]) as server:
        assert not server.exchange(message)["result"].get("isError")
        return (time.perf_counter() - began) * 1000


def on_lambda(message, environment, handler):
    event = api_event("POST", "/mcp?token=t", HEADERS) | {"body": json.dumps(message), "isBase64Encoded": False}
    began = time.perf_counter()
    with Instance(environment, handler) as instance:
        assert not json.loads(instance.invoke(event)["body"])["result"].get("isError")
        return (time.perf_counter() - began) * 1000


def medians(*contenders):
    _, *rounds = [[contender() for contender in contenders] for _ in range(ROUNDS + 1)]
    return map(median, zip(*rounds, strict=True))


def main():
    # As an install would, whatever PYTHONDONTWRITEBYTECODE says.
    for package in ("core", "handler", "infra"):
        compileall.compile_dir(ROOT / package, quiet=1)

    def ours():
        with scratch_storage() as storage:
            return on_stdio(START, storage, "handler")

    compare("stdio on SQLite", *medians(ours, lambda: on_stdio(ECHO, {}, "tests.bench.floor")), "the floor", 1.1)

    install = ["pip", "install", "--quiet", "--compile-bytecode", "--no-deps", "--python", sys.executable]
    subprocess.run([UV, *install, "--target", AWSLABS, "awslabs.mcp-lambda-handler"], check=True)

    def ours_on_lambda():
        with fresh_table() as table:
            return on_lambda(START, variables(table=table, http_token="t"), APP)

    with moto_server():
        handler, floor, awslabs = medians(
            ours_on_lambda,
            lambda: on_lambda(ECHO, {}, "tests.bench.floor_lambda.handler"),
            lambda: on_lambda(ECHO, {"PYTHONPATH": str(AWSLABS)}, "tests.bench.floor_awslabs.handler"),
        )
    compare("Lambda on DynamoDB", handler, floor, "the floor with a boto3 client", 1.1)
    compare("Lambda on DynamoDB", handler, awslabs, "awslabs with a boto3 client")
