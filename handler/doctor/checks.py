"""The checks, in the order in which a client meets each part."""

import secrets
from collections.abc import Callable, Iterator
from typing import Literal

from mcp.shared.auth import OAuthMetadata, ProtectedResourceMetadata
from pydantic import BaseModel, Field

from handler.doctor.check_results import Fault, Finding, Mark
from handler.doctor.http_client import HttpClient, Reply

_PROXY = "A proxy in front must pass every path on."


class Health(BaseModel):
    ok: Literal[True]
    auth: bool
    version: str


class Started(BaseModel):
    id: str = Field(alias="conflictId")


class Done(BaseModel):
    finished: bool = True


class Examination:
    def __init__(self, line: HttpClient) -> None:
        self._line = line
        self._target = line.target
        self._needs_token = False
        self._tools: list[str] = []
        self._session = f"doctor-{secrets.token_hex(8)}"

    def findings(self) -> Iterator[tuple[str, Finding]]:
        yield "health", (health := _attempt(self._health))
        if health.mark is Mark.FAIL:
            return
        yield "access", _attempt(self._access)
        yield "discovery", _attempt(self._discovery)
        yield "sign-in", _attempt(self._sign_in)
        yield "tools", _attempt(self._list_tools)
        if "start_debate" in self._tools:
            yield from self._throw_away_debate()
        elif self._tools:
            yield "debate", Finding(Mark.SKIP, "BRAIN_FIGHT_TOOLS leaves out debate, so none was played.")
            yield "storage", _attempt(self._read_storage)

    def _health(self) -> Finding:
        reply = self._line.get("/health")
        health = reply.read(Health)
        if health is None:
            advice = "It is down, or failed to start: see its log." if reply.status >= 500 else "Check the address."
            raise Fault(f"{self._target.base}/health answered {reply}, and not as Brain Fight does. {advice}")
        self._needs_token = health.auth
        found = f"Brain Fight {health.version} at {self._target.base}."
        if self._target.base.startswith("http:") and not self._target.is_local:
            return Finding(Mark.WARN, f"{found} Plain http exposes the token, and hosted clients refuse it: use https.")
        return Finding(Mark.OK, found)

    def _access(self) -> Finding:
        reply = self._line.knock()
        if reply.status != (401 if self._needs_token else 200):
            advice = " Clients start to sign in only on a 401: check any proxy in front." if self._needs_token else ""
            raise Fault(f"A call without a token got {reply}.{advice}")
        if self._needs_token:
            _require_challenge(reply)
            return Finding(Mark.OK, "A call without a token is refused.")
        if not self._target.is_local:
            raise Fault(
                "The server has no token, so anyone who reaches it can read its debates. Start it with --token."
            )
        return Finding(Mark.WARN, "The server has no token. That is fine on loopback; set --token before sharing it.")

    def _discovery(self) -> Finding:
        if not self._needs_token:
            return Finding(Mark.SKIP, "OAuth is off, because the server has no token.")
        for path in ("/.well-known/oauth-protected-resource/mcp", "/.well-known/oauth-protected-resource"):
            reply = self._line.get(path)
            resource = reply.read(ProtectedResourceMetadata)
            if resource is None:
                raise Fault(f"{path} answered {reply} and no metadata. {_PROXY}")
            self._expect({"/mcp": resource.resource, "": resource.authorization_servers[0]})
        reply = self._line.get(path := "/.well-known/oauth-authorization-server")
        server = reply.read(OAuthMetadata)
        if server is None:
            raise Fault(f"{path} answered {reply} and no metadata. {_PROXY}")
        self._expect({"": server.issuer, "/authorize": server.authorization_endpoint})
        self._expect({"/token": server.token_endpoint, "/register": server.registration_endpoint})
        return Finding(Mark.OK, f"OAuth clients can find their way from {self._target.connector}.")

    def _expect(self, addresses: dict[str, object]) -> None:
        base = self._target.base
        for path, address in addresses.items():
            if str(address) != base + path:
                raise Fault(
                    f"The server gives {address} for {base}{path}, so OAuth will fail at this address. "
                    f"Set BRAIN_FIGHT_PUBLIC_URL to {base}, or use the address that the server gives."
                )

    def _sign_in(self) -> Finding:
        reply = self._line.get("/signin")
        if reply.status != 200:
            raise Fault(f"/signin answered {reply}, so the pages are closed and no OAuth client can be approved.")
        return Finding(Mark.OK, "The sign-in page is served.")

    def _list_tools(self) -> Finding:
        if self._needs_token and self._target.token is None:
            raise Fault("No token was given, so nothing more can be checked. Pass --token, or a URL with ?token=.")
        self._tools = self._line.tool_names()
        return Finding(Mark.OK, f"{len(self._tools)} tools are listed.")

    def _throw_away_debate(self) -> Iterator[tuple[str, Finding]]:
        # Even a start that failed, or that Ctrl-C cut short, may have been stored.
        try:
            played = _attempt(self._play)
        finally:
            deleted = _attempt(self._delete)
        yield "debate", played
        yield "clean-up", deleted

    def _play(self) -> Finding:
        debate = self._line.call(Started, "start_debate", context="Should I paint the door?", sessionId=self._session)
        self._line.call(Started, "continue_conflict_turn", conflictId=debate.id, afterTurn=1, lastUtterance="Paint it.")
        self._line.call(Started, "end_inner_conflict", conflictId=debate.id, winner="draw")
        return Finding(Mark.OK, "A throw-away debate was started, continued and settled.")

    def _delete(self) -> Finding:
        advice = f"If session {self._session} is left behind, reset_relationship deletes it."
        try:
            done = self._line.call(Done, "reset_relationship", sessionId=self._session, confirm=True)
        except Fault as fault:
            raise Fault(f"{advice} {fault}") from None
        return Finding(Mark.OK, "Its session was deleted.") if done.finished else Finding(Mark.WARN, advice)

    def _read_storage(self) -> Finding:
        if "find_debates" in self._tools:
            self._line.call(Done, "find_debates", sessionId=self._session)
        else:
            self._line.call(Done, "list_sessions")
        return Finding(Mark.OK, "It can be read. Writing was not tried.")


def _require_challenge(reply: Reply) -> None:
    if "resource_metadata=" in reply.headers.get("www-authenticate", ""):
        return
    renamed = next((name for name in reply.headers if name.endswith("-www-authenticate")), None)
    if renamed:
        raise Fault(
            f"The 401's WWW-Authenticate header arrives as {renamed}, where OAuth clients do not look. Lambda function "
            "URLs and REST APIs rename it: use an HTTP API, or have the proxy in front restore the name."
        )
    raise Fault(
        "The 401 has no WWW-Authenticate header with resource_metadata, from which OAuth clients start to sign in. "
        "A proxy in front must pass it on unchanged."
    )


def _attempt(check: Callable[[], Finding]) -> Finding:
    try:
        return check()
    except Fault as fault:
        return Finding(Mark.FAIL, str(fault))
