import json
import socket
from contextlib import contextmanager

import httpx2 as httpx
import pytest

from core.arena import repository
from handler import __version__
from tests.harness.assistant import connect
from tests.harness.http import running, serving, until
from tests.harness.rpc import request, tool_call, tool_result

LIST = request("tools/list")


@contextmanager
def http(world, **settings):
    with serving(world.services(**settings)) as url, httpx.Client(base_url=url) as client:
        yield client


@contextmanager
def raw(client, head, body=b""):
    """A connection that has sent a request's head, and only as much of a body as is given."""
    with socket.create_connection((client.base_url.host, client.base_url.port), timeout=60) as connection:
        connection.sendall(f"POST /mcp HTTP/1.1\r\nHost: localhost\r\n{head}\r\n\r\n".encode() + body)
        yield connection


@pytest.mark.parametrize("token", ["", "secret"])
def test_health_is_open_to_all_and_touches_no_storage(world, monkeypatch, token):
    with http(world, http_token=token) as client:
        monkeypatch.delattr("infra.sqlite.file.SqliteFile.connected")
        health = client.get("/health", headers={"host": "elsewhere.example"}).json()
    assert health == {"ok": True, "auth": bool(token), "version": __version__}


def test_the_connector_takes_posts_with_or_without_a_slash_or_an_accept_header(world):
    with http(world) as client:
        del client.headers["accept"]
        for path in ("/mcp", "/mcp/"):
            assert len(client.post(path, json=LIST).json()["result"]["tools"]) == 20
            refused = client.get(path, headers={"accept": "text/event-stream"})
            assert (refused.status_code, refused.headers["allow"]) == (405, "POST")


def test_the_token_comes_in_a_header_or_the_query_from_any_host(world):
    with http(world, http_token="s3cret") as client:
        client.headers.update({"host": "tunnel.example", "origin": "https://claude.example"})
        for offer in ({"headers": {"authorization": "bearer  s3cret"}}, {"params": {"token": "s3cret"}}):
            assert client.post("/mcp", json=LIST, **offer).status_code == 200
        wrong = [
            {},
            {"params": {"token": "s3cre😈"}},
            *({"headers": {"authorization": it}} for it in ("Bearer", "Basic s3cret")),
        ]
        for offer in wrong:
            refused = client.post("/mcp", json=LIST, **offer)
            assert (refused.status_code, refused.headers["www-authenticate"].split()[0]) == (401, "Bearer")


@pytest.mark.parametrize(("head", "status"), [("", b"401"), ("Authorization: Bearer s3cret\r\n", b"413")])
def test_the_token_and_the_size_are_checked_before_the_body_is_read(world, head, status):
    with http(world, http_token="s3cret") as client, raw(client, f"{head}Content-Length: 1048577") as connection:
        assert connection.recv(100).split()[1] == status


def test_a_body_with_no_declared_length_is_refused_at_the_limit(world):
    with http(world) as client:
        refused = client.post("/mcp", content=iter([b" " * 2**20, b" "]), headers={"content-type": "application/json"})
    assert (refused.status_code, "1 MiB" in refused.json()["message"]) == (413, True)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        *(
            ({"host": host}, 200)
            for host in ("localhost", "LOCALHOST:80", "[::1]:8000", "127.0.0.2", "nas.local:9", "b:1")
        ),
        *(({"host": host}, 421) for host in ("evil.example", "localhost.evil.example", "127.0.0.1@evil", "b:2", "")),
        *(({"origin": origin}, 200) for origin in ("http://localhost:6274", "https://nas.local")),
        *(({"origin": origin}, 403) for origin in ("https://evil.example", "null", "http://localhost.evil.example")),
    ],
)
def test_without_a_token_only_loopback_and_allowed_hosts_are_served(world, headers, status):
    with http(world, allowed_hosts="NAS.local, b:1") as client:
        assert client.post("/mcp", json=LIST, headers=headers).status_code == status


@pytest.mark.parametrize(
    ("settings", "headers", "address"),
    [
        ({}, {"host": "Tunnel.example:443", "x-forwarded-proto": "https"}, "https://tunnel.example"),
        ({"public_url": "https://debates.example"}, {}, "https://debates.example"),
        ({"http_host": "::"}, {"host": 'a"><script>'}, "http://[::1]:8000"),
    ],
)
def test_a_rooms_page_is_at_the_address_that_the_client_knows(world, settings, headers, address):
    with http(world, http_token="t", **settings) as client:
        opened = client.post(
            "/mcp?token=t", json=tool_call("create_session", topic="T", agent_a="A", agent_b="B"), headers=headers
        )
    assert tool_result(opened.json())["page"].startswith(f"{address}/rooms/")


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_long_wait_reports_progress(world, assistant, mode):
    room, reports = await assistant.open_room(), []

    async def on_progress(progress, total, message):
        reports.append(total)
        if len(reports) == 1:
            await assistant.say(room, "Claude", "Spaces")

    with serving(world.services()) as url:
        async with connect(f"{url}/mcp", mode=mode) as codex:
            arguments = {"session_id": room, "agent_name": "Codex", "timeout_seconds": 4}
            woken = await codex.client.call_tool("wait_for_reply", arguments, progress_callback=on_progress)
    assert (reports[0], "Spaces" in woken.content[0].text) == (4, True)


async def test_a_wait_does_not_outlive_its_client_and_counts_nothing_as_given(world, assistant):
    room = await assistant.open_room()
    body = json.dumps(tool_call("wait_for_reply", session_id=room, agent_name="Codex", timeout_seconds=9_999)).encode()

    def seat():
        return world.engine.run(lambda work: repository.seat(work, repository.load(work, room), "Codex"))

    with http(world) as client:
        with raw(client, f"Content-Type: application/json\r\nContent-Length: {len(body)}", body):
            assert until(lambda: seat().waiting_until) <= world.clock() + 300_000
        until(lambda: not seat().waiting_until)
    assert seat().given is None


def test_a_fault_shows_no_detail_to_the_client(world, monkeypatch):
    def fail(*_):
        raise KeyError("private detail")

    with http(world) as client:
        monkeypatch.setattr("handler.tools.debate_views.standing", fail)
        in_a_tool = client.post("/mcp", json=tool_call("get_relationship"))
        monkeypatch.setattr("handler.web.mcp_endpoint.challenge", fail)
        in_the_app = client.post("/mcp", json=LIST)
    assert (tool_result(in_a_tool.json())["error"], in_the_app.json()["error"]) == ("internal_error",) * 2
    assert "private" not in in_a_tool.text + in_the_app.text


def test_logs_have_a_line_for_each_call_and_nothing_that_anyone_wrote(sqlite):
    with running(sqlite, "--token", "PRIVATE-token") as server, httpx.Client(base_url=server.url) as client:
        for body in (
            tool_call("start_debate", context="PRIVATE worry", sessionId="PRIVATE"),
            tool_call("start_debate", context="PRIVATE", domain="PRIVATE"),
            tool_call("PRIVATE"),
            request("PRIVATE"),
            {"jsonrpc": "PRIVATE", "id": "PRIVATE"},
        ):
            client.post("/mcp?token=PRIVATE-token", json=body)
        client.post("/mcp?token=PRIVATE-guess")
        client.get("/PRIVATE?PRIVATE", headers={"host": "PRIVATE"})
        lines = [json.loads(line) for line in server.output.splitlines() if line.startswith("{")]
        assert "PRIVATE" not in server.output
    calls = [line for line in lines if line["event"] == "call"]
    assert [(line["tool"], line["code"]) for line in calls] == [
        ("start_debate", "ok"),
        ("start_debate", "invalid_argument"),
    ]
    assert all(line["ms"] >= 0 and line["request_id"] and line["time"] for line in calls)
