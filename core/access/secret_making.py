"""Making and hashing secrets. A code or token names its grant, so one read is enough to check it."""

import hashlib
import hmac
import re
import secrets
from enum import StrEnum

ID = re.compile(r"[0-9a-f]{32}")
# A grant into a person's space has their id before its own.
GRANT_ID = re.compile(rf"(?:[0-9a-f]{{16}})?{ID.pattern}")
_CREDENTIAL = re.compile(rf"(bf[car])_({GRANT_ID.pattern})_[0-9a-f]{{64}}")


class TokenType(StrEnum):
    CODE = "bfc"
    ACCESS = "bfa"
    REFRESH = "bfr"


class PassType(StrEnum):
    SEAT = "bfg"
    WATCH = "bfw"


def new_id() -> str:
    return secrets.token_hex(16)


def new_secret() -> str:
    return secrets.token_hex(32)


def token_text(kind: TokenType, grant_id: str, secret: str) -> str:
    return f"{kind}_{grant_id}_{secret}"


def grant_id_in(credential: str, *kinds: TokenType) -> str | None:
    match = _CREDENTIAL.fullmatch(credential)
    return match[2] if match and match[1] in kinds else None


def person_id_in(grant_id: str) -> str:
    """Empty for the owner."""
    return grant_id[:-32]


def sha256(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def matches_hash(secret: str, hashed: str) -> bool:
    return hmac.compare_digest(sha256(secret), hashed)
