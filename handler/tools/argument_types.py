"""The kinds of argument. Each has a flat schema, and reads a value the way that models really send it.

Strict function calling makes a model fill in every argument, and some proxies fill in an empty value of each type. So
each kind has a value that means "not given": `unset` for a choice, "" for text and dates, [] for a list, 0 for a
number (-1 where 0 means something), and its default for a flag.
"""

import re
import unicodedata
from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from typing import Any

from pydantic_core import from_json

from core.debate.confidence_forecast import LEAST_CONFIDENCE, MOST_CONFIDENCE
from core.refusal import Refusal

UNSET = "unset"

_NOTHING = ("", "null", "NULL", "Null", "undefined", "None", UNSET, "UNSET", "Unset")
_INVISIBLE = "\ufeff\u200b"
_YES_OR_NO = {"true": "yes", "false": "no"}
_PYTHON_LIST = re.compile(r"""\[['"](.*)['"]\]""")
_DAY = re.compile(r"(2\d{3})[-/.年](\d{1,2})[-/.月](\d{1,2})日?(?:[T ].*)?")
_PERCENTAGE = re.compile(r"(\d{0,3}(?:[.,]\d{1,20})?) ?(%|per ?cent)?", re.IGNORECASE)
_NO_DAY = re.compile(r"(?:0000-00-00|0001-01-01|1970-01-01|YYYY-MM-DD)(?:[T ].*)?|0|none|n/a", re.IGNORECASE)


@dataclass(frozen=True)
class ArgumentType(ABC):
    about: str = field(default="", kw_only=True)

    @property
    def schema(self) -> dict[str, Any]:
        return self.shape() | ({"description": self.about} if self.about else {})

    def optional_schema(self, default: object) -> dict[str, Any]:
        """The schema of an argument that may be left out."""
        return self.schema

    def is_unset(self, value: object, default: object) -> bool:
        """Whether this, sent for an argument that may be left out, means that it was."""
        return is_nothing(value)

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
        if isinstance(items, str) and (quoted := _PYTHON_LIST.fullmatch(items)):
            items = re.split(r"""['"], ?['"]""", quoted[1])
        elif not isinstance(items, list):
            items = items.split(",") if isinstance(items, str) and self.splits_at_commas else [items]
        # Beside others, "None" is a real item: the option of taking none of them.
        items = [] if is_nothing(items) else [item for item in items if item == "None" or not is_nothing(item)]
        if len(items) > self.most:
            raise Refusal("too_long", f"{name} has {len(items):,} items and the limit is {self.most}. Send fewer.")
        return tuple(Text(self.limit).parse(f"An item of {name}", item) for item in items)


@dataclass(frozen=True)
class OneOf(ArgumentType):
    choices: type[StrEnum]

    def shape(self) -> dict[str, Any]:
        return {"type": "string", "enum": [choice.value for choice in self.choices]}

    def optional_schema(self, default: object) -> dict[str, Any]:
        # First, because a proxy takes the first, and so does a model with no opinion.
        return self.schema | {"enum": [UNSET, *self.shape()["enum"]]}

    def parse(self, name: str, value: object) -> StrEnum:
        word = plain(str(value))
        for choice in self.choices:
            if plain(choice) in (word, _YES_OR_NO.get(word)):
                return choice
        raise invalid(f"{name} must be one of: {', '.join(self.choices)}.")


@dataclass(frozen=True)
class Flag(ArgumentType):
    def shape(self) -> dict[str, Any]:
        return {"type": "boolean"}

    def optional_schema(self, default: object) -> dict[str, Any]:
        # Where false changes something too, a boolean has no value left for "not given".
        if default is None:
            return self.schema | {"type": "string", "enum": [UNSET, "true", "false"]}
        return self.schema

    def parse(self, name: str, value: object) -> bool:
        word = trimmed(str(value)).lower()
        if word not in ("true", "false", "1", "0"):
            raise invalid(f"{name} must be true or false.")
        return word in ("true", "1")


@dataclass(frozen=True)
class Number(ArgumentType):
    is_whole: bool = True
    most: int = 999_999_999
    has_zero: bool = False  # whether 0 means something other than "not given"

    def shape(self) -> dict[str, Any]:
        return {"type": "integer" if self.is_whole else "number"}

    def optional_schema(self, default: object) -> dict[str, Any]:
        if self.has_zero and default is None:
            return self.schema | {"description": f"{self.about}, or -1" if self.about else "-1 for the default"}
        return self.schema

    def is_unset(self, value: object, default: object) -> bool:
        with suppress(ValueError):
            number = float(str(value))
            # For a limit with a default, -1 more likely means "no limit", so it is refused rather than guessed at.
            return (number == -1 and default is None) if self.has_zero else number in (0, -1)
        return is_nothing(value)

    def parse(self, name: str, value: object) -> float:
        with suppress(ValueError):
            number = float(str(value))
            if 0 <= number <= self.most and (number.is_integer() or not self.is_whole):
                return int(number) if self.is_whole else number
        kind = "whole number" if self.is_whole else "number"
        raise invalid(f"{name} must be a {kind} from 0 to {self.most:,}.")


@dataclass(frozen=True)
class Percentage(ArgumentType):
    """A confidence. 70, "70%" and 0.7 are the same."""

    def shape(self) -> dict[str, Any]:
        return {"type": "number"}

    def is_unset(self, value: object, default: object) -> bool:
        return is_nothing(value) or value in (-1, "-1")

    def parse(self, name: str, value: object) -> int:
        """A bare 0 is let through, for the tool to tell a filled-in blank from a forecast of 0%."""
        match = _PERCENTAGE.fullmatch(unicodedata.normalize("NFKC", trimmed(str(value))))
        if match and match[1]:
            number = float(match[1].replace(",", "."))
            if number == 0 and not match[2]:
                return 0
            # 1 is one in a hundred, but whoever writes 1.0 means certainty.
            percent = number * 100 if number <= 1 and not match[1].isdigit() and not match[2] else number
            if LEAST_CONFIDENCE <= round(percent, 6) <= MOST_CONFIDENCE:
                return round(percent)
        raise bad_percentage(name)


@dataclass(frozen=True)
class Day(ArgumentType):
    def shape(self) -> dict[str, Any]:
        return {"type": "string"}

    def is_unset(self, value: object, default: object) -> bool:
        return is_nothing(value) or _NO_DAY.fullmatch(trimmed(str(value))) is not None

    def parse(self, name: str, value: object) -> date:
        if match := _DAY.fullmatch(trimmed(str(value))):
            with suppress(ValueError):
                return date(*map(int, match.groups()))
        raise invalid(f"{name} must be a date, written YYYY-MM-DD, such as 2030-03-01.")


def is_nothing(value: object) -> bool:
    """Whether this stands for an optional value that was left out."""
    if isinstance(value, list | dict):
        return all(map(is_nothing, value.values() if isinstance(value, dict) else value))
    return value is None or (isinstance(value, str) and trimmed(value) in _NOTHING)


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


def bad_percentage(name: str) -> Refusal:
    return invalid(f"{name} must be a percentage from {LEAST_CONFIDENCE} to {MOST_CONFIDENCE}, such as 70.")


def invalid(message: str) -> Refusal:
    return Refusal("invalid_argument", message)
