"""From an approval to a code, from the code to tokens, and from those to the next."""

import base64
import hashlib
import hmac
from typing import NamedTuple

from core.access import clients, grants, lifetimes, secret_making
from core.access.clients import Caller, Client
from core.access.grants import Grant, Pair
from core.access.secret_making import TokenType, matches_hash, sha256
from core.access.server_identity import ServerIdentity
from core.clock import MINUTE, SECOND
from core.refusal import Refusal
from core.unit_of_work import Work

PAIRS_KEPT = 10


class Tokens(NamedTuple):
    access: str
    refresh: str
    seconds_left: int = lifetimes.ACCESS_TOKEN // SECOND


def approve(work: Work, realm: ServerIdentity, client_id: str, redirect_uri: str, code_challenge: str) -> str:
    """Gives the code, for a grant into the space that `realm` is for."""
    client, grant_id = clients.find(work, client_id), realm.person_id + secret_making.new_id()
    code = secret_making.token_text(TokenType.CODE, grant_id, secret_making.new_secret())
    clients.keep(work, client)
    work.put(
        Grant(
            id=grant_id,
            client_id=client.id,
            client_name=client.name,
            redirect_uri=redirect_uri,
            resource=realm.resource,
            seal=realm.seal(grant_id),
            code_hash=sha256(code),
            code_challenge=code_challenge,
            approved_at=work.now,
        )
    )
    return code


def redeem(
    work: Work, realm: ServerIdentity, caller: Caller, code: str, verifier: str, redirect_uri: str | None
) -> Tokens | None:
    """None if the code was replayed, which ends the grant. That is not raised, because it must be committed."""
    grant = _held_by(clients.authenticate(work, caller), grants.named_by(work, realm, code, TokenType.CODE))
    if grant is None or not matches_hash(code, grant.code_hash):
        raise Refusal("invalid_grant", "The code is unknown or has expired. Authorize again.")
    if not hmac.compare_digest(_challenge(verifier), grant.code_challenge):
        raise Refusal("invalid_grant", "The code_verifier does not match the code_challenge.")
    if redirect_uri not in (None, grant.redirect_uri):
        raise Refusal("invalid_grant", "The redirect_uri is not the one that the code was sent to.")
    if not grant.pairs:
        return _issue(work, realm, grant, code)
    if work.now < grant.pairs[0].issued_at + lifetimes.GRACE:
        raise Refusal("invalid_grant", "The code has already been used.")
    work.delete(grant.key)
    return None


def refresh(work: Work, realm: ServerIdentity, caller: Caller, token: str) -> Tokens | None:
    """The previous token gives the current ones again, since a second window may still hold it.

    None if an older one was replayed after its grace: one of its two holders stole it, so the grant ends.
    """
    client = clients.authenticate(work, caller)
    grant = _held_by(client, grants.named_by(work, realm, token, TokenType.REFRESH))
    matches = [matches_hash(token, pair.refresh_hash) for pair in grant.pairs] if grant else []
    if grant is None or not any(matches):
        raise Refusal("invalid_grant", "The refresh token is unknown, expired or revoked. Authorize again.")
    later = grant.pairs[matches.index(True) + 1 :]
    if not later:
        clients.keep(work, client)
        return _issue(work, realm, grant, token)
    if len(later) > 1 and work.now >= later[0].issued_at + lifetimes.GRACE:
        work.delete(grant.key)
        return None
    for pair in later:
        issued = _successors(realm, grant, token, pair.salt)
        token = issued.refresh
    if grant.renewed_at + lifetimes.ACCESS_TOKEN - work.now < MINUTE:
        # The access token starts its hour again, or this refresh would bring one that is refused.
        work.put(grant.but(pairs=(*grant.pairs[:-1], later[-1].but(issued_at=work.now))))
        return issued
    return issued._replace(seconds_left=(grant.renewed_at + lifetimes.ACCESS_TOKEN - work.now) // SECOND)


def revoke(work: Work, realm: ServerIdentity, caller: Caller, token: str) -> None:
    grant = _held_by(
        clients.authenticate(work, caller), grants.named_by(work, realm, token, TokenType.ACCESS, TokenType.REFRESH)
    )
    if grant and any(matches_hash(token, it.access_hash) or matches_hash(token, it.refresh_hash) for it in grant.pairs):
        work.delete(grant.key)


def _held_by(client: Client, grant: Grant | None) -> Grant | None:
    return grant if grant and grant.client_id == client.id else None


def _issue(work: Work, realm: ServerIdentity, grant: Grant, spent: str) -> Tokens:
    salt = secret_making.new_secret()
    issued = _successors(realm, grant, spent, salt)
    pair = Pair(access_hash=sha256(issued.access), refresh_hash=sha256(issued.refresh), salt=salt, issued_at=work.now)
    work.put(grant.but(pairs=(*grant.pairs, pair)[-PAIRS_KEPT:]))
    return issued


def _successors(realm: ServerIdentity, grant: Grant, spent: str, salt: str) -> Tokens:
    """Derived rather than drawn, so that parallel refreshes all get the same tokens although none is stored."""

    def derived(kind: TokenType) -> str:
        secret = hmac.digest(spent.encode(), f"{kind}:{salt}:{realm.pepper}".encode(), "sha256")
        return secret_making.token_text(kind, grant.id, secret.hex())

    return Tokens(derived(TokenType.ACCESS), derived(TokenType.REFRESH))


def _challenge(verifier: str) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).decode().rstrip("=")
