"""Holds new secrets from before a deployment starts until they have been shown, since AWS gets only their hashes."""

import hashlib
import json
import secrets
from collections.abc import Iterable, Mapping
from enum import StrEnum
from pathlib import Path


class Secret(StrEnum):
    """The value is the parameter that takes the secret's hash."""

    TOKEN = "HttpTokenSha256"
    KEY = "ModeratorKeySha256"


class Vault:
    def __init__(self, path: Path) -> None:
        self.path = path

    def stock(self, wanted: Iterable[Secret], *, without: Iterable[Secret]) -> dict[Secret, str]:
        """What an unfinished deployment left, and a new secret for each other one that is wanted."""
        left = json.loads(self.path.read_text()) if self.path.exists() else {}
        held = {kind: secrets.token_hex(24) for kind in wanted} | {Secret[name]: left[name] for name in left}
        for kind in without:
            held.pop(kind, None)
        if held:
            self._write(held)
        return held

    def clear(self) -> None:
        self.path.unlink(missing_ok=True)

    def _write(self, held: Mapping[Secret, str]) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        draft = self.path.with_suffix(".draft")
        draft.touch(mode=0o600)
        draft.write_text(json.dumps({kind.name: secret for kind, secret in held.items()}))
        draft.replace(self.path)


def hashes(held: Mapping[Secret, str]) -> dict[str, str]:
    return {kind.value: hashlib.sha256(secret.encode()).hexdigest() for kind, secret in held.items()}
