"""Reading the fields of a form or a query."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeVar
from urllib.parse import parse_qsl

from starlette.formparsers import MultiPartException, MultiPartParser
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
    if boundary_of(request):
        fields = [(name, value) for name, value in await _parts(request) if isinstance(value, str)]
    else:
        fields = parse_qsl((await request.body()).decode(errors="replace"))
    return {name: value.replace("\r\n", "\n") for name, value in fields if value.strip()}


async def read_files(request: Request) -> list[tuple[str, bytes]]:
    """The name and content of each file that was chosen."""
    parts = await _parts(request) if boundary_of(request) else []
    return [value for _, value in parts if not isinstance(value, str) and value[0]]


def boundary_of(request: Request) -> bytes:
    """What separates the parts of a form that can carry files. A browser picks a new one for each sending."""
    found = re.match(r'(?i)multipart/form-data;.*?boundary="?([^";]+)', request.headers.get("content-type", ""))
    return found[1].encode("latin-1") if found else b""


async def _parts(request: Request) -> list[tuple[str, str | tuple[str, bytes]]]:
    """Like any other body that is not a form, a broken one has no fields."""
    await request.body()
    try:
        form = await MultiPartParser(request.headers, request.stream(), max_files=math.inf).parse()
    except (MultiPartException, ValueError):
        return []
    parts = [
        (name, it if isinstance(it, str) else (it.filename or "", await it.read())) for name, it in form.multi_items()
    ]
    await form.close()
    return parts


def text(fields: Mapping[str, str], name: str, limit: int = limits.NAME, *, is_markdown: bool = False) -> str | None:
    return Text(limit, is_markdown).parse(name, fields[name]) if trimmed(fields.get(name, "")) else None


def option(fields: Mapping[str, str], name: str, options: type[E]) -> E | None:
    return options(OneOf(options).parse(name, fields[name])) if fields.get(name) else None
