import json

import httpx2

from tests.harness.http import serving
from tests.harness.rpc import tool_call, tool_result
from tests.harness.wire import HEADERS


def test_an_event_stream_holds_no_unicode_line_break(world):
    name = "a\u2028b\u2029c\x85d"
    call = tool_call("get_relationship", sessionId=name)
    call["params"]["_meta"] = {"progressToken": 1}
    with serving(world.services()) as url:
        answer = httpx2.post(f"{url}/mcp", json=call, headers=HEADERS)
    (data,) = (line.removeprefix("data:") for line in answer.text.splitlines() if line.startswith("data:"))
    assert tool_result(json.loads(data))["relationship"]["sessionId"] == name
