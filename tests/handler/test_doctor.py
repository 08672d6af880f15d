import json
import socket
import subprocess
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2
import pytest

from handler.cli import main
from handler.doctor import target_url
from tests.harness.environment import COMMAND, variables
from tests.harness.gateway import gateway
from tests.harness.http import serving

TOKEN = "s3cret-connector-token"
CHECKS = ["health", "access", "discovery", "sign-in", "tools", "debate", "clean-up"]


@dataclass
class Report:
    status: int
    marks: dict
    texts: dict

    @property
    def failed(self):
        return [check for check, mark in self.marks.items() if mark == "FAIL"]


@pytest.fixture
def doctor(capsys):
    def run(*arguments):
        status = 0
        try:
            main(["doctor", *arguments])
        except SystemExit as stop:
            status = stop.code
        output = capsys.readouterr()
        assert TOKEN not in output.out + output.err + str(status)
        lines = [line.split(maxsplit=2) for line in output.out.splitlines()]
        report = Report(status, {check: mark for mark, check, _ in lines}, {check: text for _, check, text in lines})
        assert bool(status) == bool(report.failed or not lines)
        return report

    return run


@pytest.fixture
def url(world):
    with serving(world.services(http_token=TOKEN)) as url:
        yield url


@contextmanager
def front(answer, behind=None):
    """A server that gives `answer(path, body)` as (status, headers, body), or else passes the request on."""

    class Front(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            status, headers, content = answer(self.path, body) or self.passed_on(body)
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(content)

        def passed_on(self, body):
            response = http.request(self.command, behind + self.path, headers=dict(self.headers), content=body)
            challenge = {name: value for name, value in response.headers.items() if name == "www-authenticate"}
            return response.status_code, challenge, response.content

        do_POST = do_GET  # noqa: N815

        def log_message(self, *_):
            pass

    with httpx2.Client(timeout=60) as http, ThreadingHTTPServer(("127.0.0.1", 0), Front) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.both_stores
async def test_a_healthy_server_passes_every_check_and_is_left_as_it_was(world, assistant, url, doctor):
    await assistant.settle()
    await assistant.start()
    before = world.dump()
    assert doctor(url, "--token", TOKEN).marks == dict.fromkeys(CHECKS, "ok")
    assert world.dump() == before


def test_the_command_passes_against_lambda(dynamodb):
    with gateway(dynamodb | variables(http_token=TOKEN, moderator_key="key"), instances=1) as api:
        done = subprocess.run([COMMAND, "doctor", f"{api.url}/mcp?token={TOKEN}"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert [line.split()[:2] for line in done.stdout.splitlines()] == [["ok", check] for check in CHECKS]


def test_the_url_and_the_token_are_taken_however_they_are_given(url, doctor, monkeypatch):
    monkeypatch.setenv("BRAIN_FIGHT_HTTP_TOKEN", "the token of another server")
    assert doctor(f"{url}/mcp/?token={TOKEN}").status == 0
    assert doctor(f" {url}/mcp?token=stale ", "--token", TOKEN).status == 0
    monkeypatch.setenv("BRAIN_FIGHT_HTTP_TOKEN", TOKEN)
    assert doctor(url.removeprefix("http://") + "/").status == 0


def test_a_bare_host_name_means_https_and_its_user_name_is_dropped():
    assert (
        target_url.read_target("me:pw@Debates.example:443/mcp", None, None).connector == "https://debates.example/mcp"
    )


@pytest.mark.parametrize("text", ["", "ftp://127.0.0.1", "http://", f"http://[::1/mcp?token={TOKEN}", "two words"])
def test_what_is_not_a_url_gets_one_sentence(doctor, text):
    assert "URL must be an http or https address" in doctor(text).status


@pytest.mark.parametrize(
    ("flags", "advice"),
    [([], "Pass --token"), (["--token", "wrong"], "The token was refused"), (["--token", "“x”"], "Copy it again")],
)
def test_a_missing_or_wrong_token_fails_only_what_needs_it(url, doctor, flags, advice):
    report = doctor(url, *flags)
    assert (report.failed, advice in report.texts["tools"]) == (["tools"], True)


def test_an_unreachable_host_is_named(doctor):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{reserved.getsockname()[1]}"
        report = doctor(f"{url}/mcp?token={TOKEN}")
    assert report.marks == {"health": "FAIL"}
    assert report.texts["health"].startswith(f"No answer from {url}/health")


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        ((200, {}, b"<html>Hello</html>"), "not as Brain Fight does"),
        ((200, {}, b'{"ok": true}'), "not as Brain Fight does"),
        ((200, {}, b"\xff" * 1_000_001), "not as Brain Fight does"),
        ((404, {}, b"[]"), "Check the address"),
        ((500, {}, b'{"message": "Internal Server Error"}'), "see its log"),
        ((302, {"location": "/login?next=/health"}, b""), "redirects to /login."),
        ((200, {"content-encoding": "gzip"}, b"not gzip"), "No answer"),
        ((403, {}, json.dumps({"error": "no", "message": f"{TOKEN}\n\x1b[2J"}).encode()), "no: ***  [2J"),
    ],
    ids=["page", "other health", "huge", "missing", "down", "redirect", "garbled", "echo"],
)
def test_another_kind_of_server_is_recognised_and_never_sent_the_token(doctor, answer, advice):
    asked = []
    with front(lambda path, body: asked.append(path) or answer) as url:
        report = doctor(f"{url}?token={TOKEN}")
    assert (report.marks, asked) == ({"health": "FAIL"}, ["/health"])
    assert advice in report.texts["health"]


def test_a_server_with_no_token_is_a_warning_on_loopback_and_a_failure_elsewhere(world, doctor, monkeypatch):
    with serving(world.services()) as url:
        local = doctor(url)
        monkeypatch.setattr("handler.doctor.target_url.is_loopback", lambda host: False)
        remote = doctor(url)
    assert local.marks == dict.fromkeys(CHECKS, "ok") | {"access": "warn", "discovery": "skip"}
    assert (remote.failed, remote.marks["health"]) == (["access"], "warn")
    assert "Start it with --token" in remote.texts["access"]


def test_an_unusable_proxy_setting_gets_one_sentence_and_is_ignored_for_loopback(url, doctor, monkeypatch):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name)
    monkeypatch.setenv("all_proxy", "nonsense://127.0.0.1:1")
    assert doctor(url, "--token", TOKEN).status == 0
    monkeypatch.setattr("handler.doctor.target_url.is_loopback", lambda host: False)
    assert "ALL_PROXY" in doctor(url, "--token", TOKEN).status


@pytest.mark.parametrize(
    ("settings", "check", "advice"),
    [({}, "access", "BRAIN_FIGHT_HTTP_TOKEN_SHA256"), ({"http_token": TOKEN}, "sign-in", "MODERATOR_KEY_SHA256")],
)
def test_a_secret_that_is_missing_on_lambda_is_named(dynamodb, doctor, settings, check, advice):
    with gateway(dynamodb | variables(**settings), instances=1) as api:
        report = doctor(api.url, "--token", TOKEN)
    assert (report.failed[0], advice in report.texts[check]) == (check, True)


def test_a_wrong_public_url_is_named_with_the_right_value(world, doctor):
    with serving(world.services(http_token=TOKEN, public_url="https://old.example")) as url:
        report = doctor(url, "--token", TOKEN)
    assert report.failed == ["discovery"]
    assert "https://old.example/mcp" in report.texts["discovery"]
    assert f"Set BRAIN_FIGHT_PUBLIC_URL to {url}," in report.texts["discovery"]


@pytest.mark.parametrize(("tools", "check"), [("all", "debate"), ("journal", "storage"), ("arena", "storage")])
def test_broken_storage_is_named(world, moto, doctor, tools, check):
    with serving(world.services(http_token=TOKEN, table="no-such-table", tools=tools)) as url:
        report = doctor(url, "--token", TOKEN)
    assert report.failed[0] == check
    assert "table that BRAIN_FIGHT_TABLE names does not exist" in report.texts[check]


@pytest.mark.parametrize("tools", ["journal", "arena"])
def test_without_the_debate_tools_storage_is_only_read(world, doctor, tools):
    with serving(world.services(http_token=TOKEN, tools=tools)) as url:
        report = doctor(url, "--token", TOKEN)
    assert (report.status, report.marks["debate"], report.marks["storage"]) == (0, "skip", "ok")
    assert world.dump() == {}


@pytest.mark.parametrize(
    ("blocked", "check"),
    [
        ("oauth-protected-resource", "discovery"),
        ("oauth-authorization-server", "discovery"),
        ("ping", "access"),
        ("tools/list", "tools"),
        ("end_inner_conflict", "debate"),
    ],
)
def test_a_proxy_that_blocks_one_step_fails_that_check_and_nothing_is_left(world, url, doctor, blocked, check):
    with front(lambda path, body: blocked in f"{path}{body}" and (403, {}, b"Blocked"), url) as proxy:
        report = doctor(proxy, "--token", TOKEN)
    assert (report.failed, "HTTP 403" in report.texts[check]) == ([check], True)
    assert world.dump() == {}


def test_a_session_that_could_not_be_deleted_is_named(world, url, doctor):
    with front(lambda path, body: b"reset_relationship" in body and (502, {}, b""), url) as proxy:
        report = doctor(proxy, "--token", TOKEN)
    (session,) = [word for word in report.texts["clean-up"].split() if word.startswith("doctor-")]
    assert (report.failed, session in repr(world.dump())) == (["clean-up"], True)


@pytest.mark.parametrize(
    ("headers", "words"),
    [
        ({"x-amzn-Remapped-WWW-Authenticate": 'Bearer resource_metadata="x"'}, "arrives as x-amzn-remapped-www"),
        ({"WWW-Authenticate": 'Basic realm="proxy"'}, "no WWW-Authenticate header with resource_metadata"),
        ({}, "no WWW-Authenticate header"),
    ],
)
def test_a_proxy_that_renames_or_drops_the_challenge_is_named(doctor, url, headers, words):
    with front(lambda path, body: (401, headers, b"{}") if b'"ping"' in body else None, behind=url) as proxy:
        report = doctor(proxy, "--token", TOKEN)
    assert report.failed == ["access"]
    assert words in report.texts["access"]
