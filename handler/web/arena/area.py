"""What the arena's pages share."""

from collections.abc import Mapping
from dataclasses import dataclass

from starlette.requests import Request

from core.refusal import Refusal
from handler.tools.argument_types import Number, Text, invalid, trimmed
from handler.web.pages.forms import read_form
from handler.web.pages.rendering import Area
from handler.web.pages.translation import Words

AREA = Area("arena")


@dataclass(frozen=True)
class Fields:
    """A form's values, read as the tools read theirs, but refused in the reader's language."""

    values: Mapping[str, str]
    words: Words

    def text(self, name: str, limit: int, *, is_markdown: bool = False) -> str:
        text = self.optional(name, limit, is_markdown=is_markdown)
        if text is None:
            raise invalid(self.words("problem.blank", field=self.words(f"field.{name}")))
        return text

    def optional(self, name: str, limit: int, *, is_markdown: bool = False) -> str | None:
        if not trimmed(self.values.get(name, "")):
            return None
        try:
            return Text(limit, is_markdown).parse(name, self.values[name])
        except Refusal as refusal:
            message = self.words("problem.long", field=self.words(f"field.{name}"), limit=limit)
            raise Refusal(refusal.code, message) from None


async def read_fields(request: Request) -> Fields:
    return Fields(await read_form(request), AREA.words(request))


def number_in(request: Request, name: str, default: int = 0) -> int:
    return int(Number().parse(name, request.query_params.get(name, default)))
