"""What the server costs in a model's context."""

import json

from tests.bench.figures import limit, scratch_storage
from tests.harness.assistant import SEED
from tests.harness.environment import variables
from tests.harness.rpc import request
from tests.harness.wire import Pipe, play


def size(value):
    return len(json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode())


def main():
    with scratch_storage() as storage:
        for groups, target in (("debate", 8_000), ("all", 15_000)):
            with Pipe(storage | variables(tools=groups)) as server:
                listed = server.exchange(request("tools/list"))["result"]
            limit(f"tools/list, {len(listed['tools'])} tools", size(listed), target, "bytes")
        with Pipe(storage) as server:
            for history in ("no history", "a recalled outcome"):
                results = list(play(server.call, seed=SEED, stakes="real", options=["Quit", "Stay", "Go part-time"]))
                limit(f"a four-turn debate with a seed, options and {history}", sum(map(size, results)), 5_000, "bytes")
                report = {"actualChoice": "devil", "sentiment": "good", "outcomeNote": "Opened in March and sold out"}
                server.call("record_decision_outcome", conflictId=results[0]["conflictId"], **report)
