"""A client's request to be let in. It is read from the query each time, so showing it stores nothing."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urlencode

from core.access import client_documents, clients, redirect_rules
from core.access.clients import Client
from core.access.server_identity import ServerIdentity
from core.refusal import Refusal
from core.unit_of_work import Work

MAX_STATE = 4_000

_S256 = re.compile(r"([A-Za-z0-9_-]{43})=?")


@dataclass(frozen=True)
class Authorization:
    """For a known client and one of its own redirects, or for one whose document has yet to be read."""

    realm: ServerIdentity
    client: Client
    redirect_uri: str
    parameters: Mapping[str, str]

    @property
    def is_safe_unasked(self) -> bool:
        """Whether the browser may be sent back with no click. If anyone's could, this would be an open redirect."""
        return self.client.is_approved or redirect_rules.is_local(self.redirect_uri)

    @property
    def needs_document(self) -> bool:
        return client_documents.is_address(self.client.id)

    def code_challenge(self) -> str:
        """Checks the rest of the request too. Scopes are ignored: there is one level of access."""
        if self.parameters.get("response_type") != "code":
            raise Refusal("unsupported_response_type", "response_type must be code.")
        challenge = _S256.fullmatch(self.parameters.get("code_challenge", ""))
        if challenge is None or self.parameters.get("code_challenge_method") != "S256":
            raise Refusal("invalid_request", "PKCE is required: send a code_challenge with code_challenge_method=S256.")
        self.realm.check_target(self.parameters.get("resource"))
        return challenge[1]

    def reply(self, **answer: str) -> str:
        state = {"state": self.parameters["state"]} if "state" in self.parameters else {}
        query = urlencode(answer | state | {"iss": self.realm.issuer})
        return f"{self.redirect_uri}{'&' if '?' in self.redirect_uri else '?'}{query}"


def read_authorization(work: Work, realm: ServerIdentity, parameters: Mapping[str, str]) -> Authorization:
    client_id = parameters.get("client_id", "")
    client = _as_claimed(parameters) if client_documents.is_address(client_id) else clients.find(work, client_id)
    redirect_uri = redirect_rules.chosen(parameters.get("redirect_uri"), client.redirect_uris)
    if redirect_uri is None:
        raise Refusal("invalid_redirect_uri", "The redirect_uri is not one that this client registered.")
    if len(parameters.get("state", "")) > MAX_STATE:
        raise Refusal("invalid_request", f"state holds at most {MAX_STATE:,} characters.")
    return Authorization(realm, client, redirect_uri, parameters)


def _as_claimed(parameters: Mapping[str, str]) -> Client:
    """Never stored. Until its document is read, a client has only its publisher's host for a name."""
    name = client_documents.publisher(parameters["client_id"])
    uri = redirect_rules.safe(parameters.get("redirect_uri", ""))
    return Client(id=parameters["client_id"], name=name, redirect_uris=(uri,), expires_at=0)
