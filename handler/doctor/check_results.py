"""What a check has to say."""

from enum import StrEnum
from typing import NamedTuple


class Mark(StrEnum):
    OK = "ok"
    WARN = "warn"
    SKIP = "skip"
    FAIL = "FAIL"


class Finding(NamedTuple):
    mark: Mark
    text: str


class Fault(Exception):
    """Fails a check, with what is wrong and what to do about it."""
