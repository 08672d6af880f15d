"""The kinds of argument. Each has a flat schema, and reads a value the way that models really send it."""

import re
from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from typing import Any

from pydantic_core import from_json

from core.refusal import Refusal

_NOTHING = ("", "null", "NULL", "Null", "undefined", "None")
_INVISIBLE = "\ufeff\u200b"
_DAY = re.compile(r"(2\d{3})[-/.年](\d{1,2})[-/.月](\d{1,2})日?(?:[T ].*)?")


@dataclass(frozen=True)
class ArgumentType(ABC):
    about: str = field(default="", kw_only=True)

    @property
    def schema(self) -> dict[str, Any]:
        return self.shape() | ({"description": self.about} if self.about else {})

    @abstractmethod
    def shape(self) -> dict[str, Any]: ...

    @abstractmethod
    def parse(self, name: str, value: object) -> object: ...


@dataclass(frozen=True)
class Text(ArgumentType):
    limit: int
    is_markdown: bool = False  # where leading spaces mean something
    advice: str = "Shorten it."

    def shape(self) -> dict[str, Any]:
        return {"type": "string"}

    def parse(self, name: str, value: object) -> str:
        if isinstance(value, list) and all(isinstance(line, str) for line in value):
            value = "\n".join(value)
        if isinstance(value, bool) or not isinstance(value, str | int | float):
            raise invalid(f"{name} must be text.")
        text = str(value) if self.is_markdown else trimmed(str(value))
        if len(text) > self.limit:
            message = f"{name} has {len(text):,} characters and the limit is {self.limit:,}. {self.advice}"
            raise Refusal("too_long", message)
        if not trimmed(text):
            raise invalid(f"{name} must not be blank.")
        return text


@dataclass(frozen=True)
class Texts(ArgumentType):
    most: int
    limit: int
    splits_at_commas: bool = False

    def shape(self) -> dict[str, Any]:
        return {"type": "array", "items": {"type": "string"}}

    def parse(self, name: str, value: object) -> tuple[str, ...]:
        items = unwrapped(value, list)
        if not isinstance(items, list):
            items = items.split(",") if isinstance(items, str) and self.splits_at_commas else [items]
        items = [item for item in items if not is_nothing(item)]
        if len(items) > self.most:
            raise Refusal("too_long", f"{name} has {len(items):,} items and the limit is {self.most}. Send fewer.")
        return tuple(Text(self.limit).parse(f"An item of {name}", item) for item in items)


@dataclass(frozen=True)
class OneOf(ArgumentType):
    choices: type[StrEnum]

    def shape(self) -> dict[str, Any]:
        return {"type": "string", "enum": [choice.value for choice in self.choices]}

    def parse(self, name: str, value: object) -> StrEnum:
        for choice in self.choices:
            if isinstance(value, str) and plain(value) == plain(choice):
                return choice
        raise invalid(f"{name} must be one of: {', '.join(self.choices)}.")


@dataclass(frozen=True)
class Flag(ArgumentType):
    def shape(self) -> dict[str, Any]:
        return {"type": "boolean"}

    def parse(self, name: str, value: object) -> bool:
        word = trimmed(str(value)).lower()
        if word not in ("true", "false", "1", "0"):
            raise invalid(f"{name} must be true or false.")
        return word in ("true", "1")


@dataclass(frozen=True)
class Number(ArgumentType):
    is_whole: bool = True
    most: int = 999_999_999

    def shape(self) -> dict[str, Any]:
        return {"type": "integer" if self.is_whole else "number"}

    def parse(self, name: str, value: object) -> float:
        with suppress(ValueError):
            number = float(str(value))
            if 0 <= number <= self.most and (number.is_integer() or not self.is_whole):
                return int(number) if self.is_whole else number
        raise invalid(f"{name} must be a {'whole ' * self.is_whole}number from 0 to {self.most:,}.")


@dataclass(frozen=True)
class Day(ArgumentType):
    def shape(self) -> dict[str, Any]:
        return {"type": "string"}

    def parse(self, name: str, value: object) -> date:
        if match := _DAY.fullmatch(trimmed(str(value))):
            with suppress(ValueError):
                return date(*map(int, match.groups()))
        raise invalid(f"{name} must be a date, written YYYY-MM-DD.")


def is_nothing(value: object) -> bool:
    """Whether this stands for an optional value that was left out."""
    return value is None or value == [] or (isinstance(value, str) and trimmed(value) in _NOTHING)


def unwrapped(value: object, kind: type) -> object:
    """A list or an object that came as JSON inside a string. Anything else stays as it is."""
    if isinstance(value, str):
        with suppress(ValueError):
            if isinstance(inner := from_json(value), kind):
                return inner
    return value


def plain(name: str) -> str:
    """A name without what varies between spellings: `session_id` and `sessionId` come out the same."""
    return "".join(name.split()).replace("_", "").replace("-", "").lower()


def trimmed(text: str) -> str:
    return text.strip().strip(_INVISIBLE).strip()


def invalid(message: str) -> Refusal:
    return Refusal("invalid_argument", message)
