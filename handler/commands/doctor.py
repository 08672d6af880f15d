"""Check a running deployment as a client would, one line a check."""

import re
import sys
from argparse import Namespace
from urllib.parse import quote_plus

import httpx2

from core.refusal import Refusal
from handler.doctor.check_results import Mark
from handler.doctor.checks import Examination
from handler.doctor.http_client import HttpClient
from handler.doctor.target_url import Target, read_target
from handler.settings import Settings

MAX_LINE = 500


def run(settings: Settings, options: Namespace) -> None:
    target = read_target(options.url, options.http_token and settings.http_token, settings.http_token)
    has_failed = False
    with _client(target) as http:
        for check, finding in Examination(HttpClient(http, target)).findings():
            print(f"{finding.mark:<4}  {check:<9}  {_printable(finding.text, target.token)}", flush=True)
            has_failed |= finding.mark is Mark.FAIL
    if has_failed:
        sys.exit(1)


def _client(target: Target) -> httpx2.Client:
    try:
        # A proxy from the environment cannot reach this machine's loopback.
        return httpx2.Client(headers={"accept": "application/json, text/event-stream"}, trust_env=not target.is_local)
    except (ImportError, OSError, ValueError, httpx2.InvalidURL):
        raise Refusal("bad_setting", "HTTPS_PROXY, ALL_PROXY or SSL_CERT_FILE cannot be used; unset it.") from None


def _printable(text: str, token: str | None) -> str:
    """A finding may quote the server, which could echo the token or try to drive the terminal."""
    for spelling in (token, quote_plus(token)) if token else ():
        # A very short token would otherwise be found inside ordinary words.
        edge = r"\b" if len(spelling) < 8 and spelling.isalnum() else ""
        text = re.sub(edge + re.escape(spelling) + edge, "***", text)
    return "".join(character if character.isprintable() else " " for character in text[:MAX_LINE])
