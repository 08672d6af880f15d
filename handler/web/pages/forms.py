"""Reading the fields of a form or a query."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeVar
from urllib.parse import parse_qsl

from starlette.requests import Request

from core import limits
from core.refusal import Refusal
from handler.tools.argument_types import OneOf, Text, invalid, trimmed
from handler.web.pages.translation import Words

E = TypeVar("E", bound=StrEnum)


@dataclass(frozen=True)
class Fields:
    """A form's values, read as the tools read theirs, but refused in the reader's language."""

    values: Mapping[str, str]
    words: Words

    def text(self, name: str, limit: int, *, is_markdown: bool = False) -> str:
        given = self.optional(name, limit, is_markdown=is_markdown)
        if given is None:
            raise invalid(self.words("problem.blank", field=self.words(f"field.{name}")))
        return given

    def optional(self, name: str, limit: int, *, is_markdown: bool = False) -> str | None:
        try:
            return text(self.values, name, limit, is_markdown=is_markdown)
        except Refusal as refusal:
            message = self.words("problem.long", field=self.words(f"field.{name}"), limit=limit)
            raise Refusal(refusal.code, message) from None


async def read_form(request: Request) -> dict[str, str]:
    """Blank fields are left out. Browsers send a line break as two characters, and a limit counts it as one."""
    fields = parse_qsl((await request.body()).decode(errors="replace"))
    return {name: value.replace("\r\n", "\n") for name, value in fields if value.strip()}


def text(fields: Mapping[str, str], name: str, limit: int = limits.NAME, *, is_markdown: bool = False) -> str | None:
    return Text(limit, is_markdown).parse(name, fields[name]) if trimmed(fields.get(name, "")) else None


def option(fields: Mapping[str, str], name: str, options: type[E]) -> E | None:
    return options(OneOf(options).parse(name, fields[name])) if fields.get(name) else None
