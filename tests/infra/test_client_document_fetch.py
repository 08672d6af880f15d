"""Against a server of the test's own on loopback, which is the only address that the stand-in resolver ever gives."""

import gzip
import ssl
import threading
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import anyio
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from core.access import client_documents
from core.refusal import Refusal
from infra.client_document_fetch import DocumentFetcher, _resolve

HOST, LOOPBACK = "client.test", "127.0.0.1"
ANSWERS = {
    "/client.json?v=1": (200, {}, b"{}"),
    "/moved": (302, {"location": "/client.json?v=1"}, b""),
    "/gone": (404, {}, b""),
    "/large": (200, {}, b" " * 16_385),
    "/zipped": (200, {"content-encoding": "gzip"}, gzip.compress(b" " * 1_000_000)),
}


class Publisher(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append((self.path, self.headers["host"]))
        if self.path == "/silent":
            self.rfile.read()
            return
        status, headers, body = ANSWERS[self.path]
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    connections = 0

    def get_request(self):
        self.connections += 1
        return super().get_request()


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string(f"CN={HOST}")
    unsigned = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    signed = unsigned.add_extension(x509.SubjectAlternativeName([x509.DNSName(HOST)]), False).sign(key, hashes.SHA256())
    path, pem = tmp_path_factory.mktemp("tls") / "own.pem", serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(private + signed.public_bytes(pem))
    return path


@pytest.fixture
def server(certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    with Server((LOOPBACK, 0), Publisher) as server:
        server.socket, server.asked = context.wrap_socket(server.socket, server_side=True), []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def fetch(server, certificate):
    """Unless told otherwise, the guard lets the test's own server through."""

    async def fetch(path, host=HOST, answers=(LOOPBACK,), **changes):
        async def resolve(name):
            fetch.looked_up.append(name)
            return list(answers)

        trust = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        trust.load_verify_locations(certificate)
        fetcher = DocumentFetcher(resolve, **{"may_reach": LOOPBACK.__eq__, "verify": trust} | changes)
        return await fetcher(f"https://{host}:{server.server_port}{path}")

    fetch.looked_up = []
    return fetch


async def test_the_document_comes_from_the_address_that_was_checked_under_the_clients_own_name(server, fetch):
    assert await fetch("/client.json?v=1") == b"{}"
    assert fetch.looked_up == [HOST]
    assert server.asked == [("/client.json?v=1", f"{HOST}:{server.server_port}")]


async def test_a_proxy_in_the_environment_is_not_used(server, fetch, monkeypatch):
    monkeypatch.setenv("https_proxy", f"http://{LOOPBACK}:{server.server_port}")
    monkeypatch.setenv("no_proxy", "")
    assert await fetch("/client.json?v=1") == b"{}"


@pytest.mark.parametrize("host", [HOST, LOOPBACK])
async def test_a_name_that_leads_to_this_machine_is_refused_before_any_connection(server, fetch, host):
    with pytest.raises(Refusal, match="not at a public address"):
        await fetch("/client.json?v=1", host, may_reach=DocumentFetcher().may_reach)
    assert server.connections == 0


async def test_one_address_that_is_not_allowed_spoils_the_rest(server, fetch):
    verdicts = iter([True, False])
    with pytest.raises(Refusal, match="not at a public address"):
        await fetch("/client.json?v=1", answers=[LOOPBACK] * 2, may_reach=lambda _: next(verdicts))
    assert server.connections == 0


async def test_a_certificate_for_another_name_is_refused_at_each_address(server, fetch):
    with pytest.raises(Refusal, match="no secure connection"):
        await fetch("/client.json?v=1", "other.test", answers=[LOOPBACK] * 2)
    assert (server.connections, server.asked) == (2, [])


async def test_a_certificate_that_nobody_vouches_for_is_refused(server, fetch):
    with pytest.raises(Refusal, match="no secure connection"):
        await fetch("/client.json?v=1", verify=DocumentFetcher().verify)
    assert server.asked == []


@pytest.mark.parametrize(("path", "cause"), [("/moved", "HTTP 302"), ("/gone", "HTTP 404"), ("/large", "16,384 bytes")])
async def test_a_redirect_a_missing_document_and_a_large_one_are_refused_by_cause(server, fetch, path, cause):
    with pytest.raises(Refusal, match=cause):
        await fetch(path)
    assert len(server.asked) == 1


async def test_a_compressed_answer_is_never_unpacked(fetch):
    assert await fetch("/zipped") == ANSWERS["/zipped"][2]


async def test_a_server_that_never_answers_is_given_up(fetch, monkeypatch):
    monkeypatch.setattr(client_documents, "FETCH_SECONDS", 0.1)
    with pytest.raises(Refusal, match="did not answer"):
        await fetch("/silent")


async def test_each_address_is_tried_once_and_ipv4_first(monkeypatch):
    async def answers(*_, **__):
        return [(0, 0, 0, "", (address, 0)) for address in ("::1", LOOPBACK, LOOPBACK)]

    monkeypatch.setattr(anyio, "getaddrinfo", answers)
    assert await _resolve(HOST) == [LOOPBACK, "::1"]
