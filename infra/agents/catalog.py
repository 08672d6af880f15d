"""The known programs, as `data/programs.toml` describes them, and reading what they print."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from pydantic import Field

from core.base_model import Model
from core.text.data_files import load


class Selector(Model):
    when: dict[str, str | bool] = Field(default_factory=dict)
    at: str

    def pick(self, events: Sequence[object]) -> str | None:
        for event in reversed(events):
            if all(_dig(event, path) == value for path, value in self.when.items()) and (found := _dig(event, self.at)):
                return str(found)
        return None


class StandIn(Model):
    """For a character that a program takes for a command, wherever in the prompt it is."""

    real: str
    written: str
    note: str

    def put_in(self, prompt: str) -> str:
        return f"{prompt.replace(self.real, self.written)}\n{self.note}\n" if self.real in prompt else prompt

    def take_out(self, reply: str) -> str:
        return reply.replace(self.written, self.real)


class Program(Model):
    install: str
    sign_in: str
    arguments: tuple[str, ...]
    resume: tuple[str, ...]
    environment: dict[str, str] = Field(default_factory=dict)
    files: dict[str, str] = Field(default_factory=dict)
    needs_aws_if: str = ""
    stand_in: StandIn | None = None
    list_servers: tuple[str, ...] = ()
    server_off: tuple[str, ...] = ()
    reply: Selector
    conversation: Selector
    error: tuple[Selector, ...]


class Cause(Model):
    pattern: str
    cause: str
    remedy: str


class Catalog(Model):
    programs: dict[str, Program]
    causes: tuple[Cause, ...]

    def cause_of(self, complaint: str) -> Cause | None:
        return next((it for it in self.causes if re.search(it.pattern, complaint, re.IGNORECASE)), None)


def catalog() -> Catalog:
    return load("infra.agents", "programs", Catalog)


def events_in(output: str) -> Iterator[object]:
    """The JSON in a program's output: one value, or one a line, with any warnings between them passed over."""
    decoder, end = json.JSONDecoder(), 0
    for start in re.finditer(r"^[\[{]", output, re.MULTILINE):
        if start.start() >= end:
            with suppress(ValueError, RecursionError):
                value, end = decoder.raw_decode(output, start.start())
                yield from value if isinstance(value, list) else [value]


def _dig(value: Any, path: str) -> Any:
    for key in path.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    return value
