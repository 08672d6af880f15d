"""A client's request to be let in. It is read from the query each time, so showing it stores nothing."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urlencode

from core.access import clients, redirect_rules
from core.access.clients import Client
from core.access.server_identity import ServerIdentity
from core.refusal import Refusal
from core.unit_of_work import Work

MAX_STATE = 4_000

_S256 = re.compile(r"([A-Za-z0-9_-]{43})=?")


@dataclass(frozen=True)
class Authorization:
    """Only ever made for a known client and one of its own redirects."""

    realm: ServerIdentity
    client: Client
    redirect_uri: str
    parameters: Mapping[str, str]

    @property
    def is_safe_unasked(self) -> bool:
        """Whether the browser may be sent back with no click. If anyone's could, this would be an open redirect."""
        return self.client.is_approved or redirect_rules.is_local(self.redirect_uri)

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
    client = clients.find(work, parameters.get("client_id", ""))
    redirect_uri = redirect_rules.chosen(parameters.get("redirect_uri"), client.redirect_uris)
    if redirect_uri is None:
        raise Refusal("invalid_redirect_uri", "The redirect_uri is not one that this client registered.")
    if len(parameters.get("state", "")) > MAX_STATE:
        raise Refusal("invalid_request", f"state holds at most {MAX_STATE:,} characters.")
    return Authorization(realm, client, redirect_uri, parameters)
