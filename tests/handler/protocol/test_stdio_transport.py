import json
import signal
import sys
import threading

import pytest
import uvicorn
from sse_starlette.sse import AppStatus

from core.arena import repository
from handler.commands.http import _Server
from handler.protocol.stdio_transport import LINE_BYTES
from tests.harness.environment import variables
from tests.harness.http import running, until
from tests.harness.rpc import request, tool_call, tool_result
from tests.harness.wire import Line, Pipe

PING = {"jsonrpc": "2.0", "method": "ping"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Pipe(variables(db_path=tmp_path_factory.mktemp("stdio") / "state.sqlite3")) as server:
        yield server


def test_each_request_in_a_batch_is_told_to_come_alone(server):
    batch = [PING | {"id": 1}, {"jsonrpc": "2.0", "method": "notifications/x"}, PING | {"id": "b"}]
    answers = [server.exchange(batch), server.read()]
    assert [(it["id"], it["error"]["code"]) for it in answers] == [(1, -32600), ("b", -32600)]
    assert "line of its own" in answers[0]["error"]["message"]


@pytest.mark.parametrize(
    ("line", "request_id", "code"),
    [
        (b'{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":', 7, -32700),
        (b'{"method":"ping","params":{oops},"jsonrpc":"2.0","id":"a-1"}', "a-1", -32700),
        (b'{"method":"ping","params":{"id":3', None, -32700),
        (b'{"id":007,"method":"ping"}', None, -32700),
        (b'{"jsonrpc":"2.0","id":7}', 7, -32600),
        (b'{"id":7,"method":"ping"}', 7, -32600),
        (b'{"jsonrpc":"2.0","id":1.5,"method":"ping"}', None, -32600),
        (b'{"jsonrpc":"2.0","id":null,"method":"ping"}', None, -32600),
        (rb'{"jsonrpc":"2.0","id":7,"method":"ping","params":{"a":"\ud83d"}}', 7, -32600),
    ],
)
def test_a_request_that_cannot_be_read_is_answered(server, line, request_id, code):
    server.write(line)
    answer = server.read()
    assert (answer["id"], answer["error"]["code"]) == (request_id, code)


@pytest.mark.parametrize("line", [b"", b"hello", b"[]", b"7", b'{"id":1,"result":7}', json.dumps(PING).encode()])
def test_a_line_with_no_request_gets_no_answer(server, line):
    server.write(line)
    assert server.exchange(PING | {"id": "next"})["id"] == "next"


def test_a_byte_order_mark_and_a_carriage_return_are_ignored(server):
    server.write(b"\xef\xbb\xbf" + json.dumps(PING | {"id": 5}).encode() + b"\r")
    assert server.read() == {"jsonrpc": "2.0", "id": 5, "result": {}}


@pytest.mark.parametrize(
    "message", [b'{"jsonrpc":"2.0","id":9,"method":"ping","params":%s}', b'{"method":"ping","params":%s,"id":9}']
)
def test_a_line_past_the_limit_is_refused_by_its_id_and_the_next_is_served(server, message):
    with open(server.process.stdin.fileno(), "wb", closefd=False) as pipe:
        pipe.write(message % (b'{"id":1,"text":"' + b"x" * (2 * LINE_BYTES + 7) + b'"}') + b"\n")
    answer = server.read()
    assert (answer["id"], "8,388,608 bytes" in answer["error"]["message"]) == (9, True)
    assert server.exchange(PING | {"id": 10})["result"] == {}


def test_unicode_line_breaks_are_escaped(server):
    name = "a\u2028b\u2029c\x85d"
    server.write(json.dumps(tool_call("get_relationship", sessionId=name)).encode())
    (line,) = server._lines.readline().decode().splitlines()
    assert tool_result(json.loads(line))["relationship"]["sessionId"] == name


def start_waiting(world, server, send):
    room = server.call("create_session", topic="Tabs?", agent_a="A", agent_b="B")["session_id"]
    send(tool_call("wait_for_reply", session_id=room, agent_name="B", timeout_seconds=300))
    until(lambda: world.engine.run(lambda work: repository.seat(work, repository.load(work, room), "B")).waiting_until)


def assert_says_to_call_again(answer):
    result = tool_result(answer)
    assert result["timed_out"]
    assert "call wait_for_reply(" in result["next"]
    assert "stopping" in result["message"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_answers_a_waiting_agent_and_ends_the_process_with_its_input_open(world, number):
    with Pipe(world.storage) as server:
        start_waiting(world, server, lambda message: server.write(json.dumps(message).encode()))
        server.process.send_signal(number)
        assert_says_to_call_again(server.read())
        assert server.process.wait(60) == 128 + number


@pytest.mark.parametrize("meta", [{}, {"progressToken": 1}], ids=["as JSON", "on an event stream"])
def test_on_http_too_a_signal_answers_a_waiting_agent(world, meta):
    with running(world.storage) as server, Line(server.url) as line:
        start_waiting(world, line, lambda call: line.post(call | {"params": call["params"] | {"_meta": meta}}))
        server.process.terminate()
        assert_says_to_call_again(json.loads(line.connection.getresponse().read().rpartition(b"data:")[2]))


def test_a_signal_during_the_handling_of_another_neither_hangs_the_http_server_nor_cuts_its_streams(world):
    server = _Server(uvicorn.Config(None, log_config=None), world.services())

    def interrupted_at_every_call():
        sys.setprofile(lambda *_: server.handle_exit(signal.SIGTERM, None))
        server.handle_exit(signal.SIGTERM, None)

    handling = threading.Thread(target=interrupted_at_every_call, daemon=True)
    handling.start()
    until(lambda: not handling.is_alive())
    assert (server.should_exit, AppStatus.should_exit) == (True, False)


def test_requests_that_came_before_the_end_of_the_input_are_answered(sqlite):
    with Pipe(sqlite) as server:
        room = server.call("create_session", topic="Tabs?", agent_a="A", agent_b="B")["session_id"]
        wait = tool_call("wait_for_reply", session_id=room, agent_name="B", timeout_seconds=300)
        cancel = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": "gone"}}
        for message in (wait | {"id": "gone"}, cancel, wait | {"id": "a"}, tool_call("find_debates") | {"id": "b"}):
            server.write(json.dumps(message).encode())
        server.process.stdin.close()
        assert {"a", "b"} <= {json.loads(line)["id"] for line in server._lines if b'"result"' in line}
        assert server.process.wait(60) == 0


def test_the_server_ends_when_its_client_stops_listening(sqlite):
    with Pipe(sqlite) as server:
        server.process.stdout.close()
        server.write(json.dumps(request("ping")).encode())
        assert server.process.wait(60) == 0
