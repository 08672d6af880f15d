"""The argument that attaches files to a room."""

from dataclasses import dataclass
from typing import Any

from core.review.files import Attachments, prepare
from handler.tools.argument_types import ArgumentType, invalid, is_nothing, unwrapped


@dataclass(frozen=True)
class Files(ArgumentType):
    def shape(self) -> dict[str, Any]:
        text = {"type": "string"}
        return {"type": "array", "items": {"type": "object", "properties": {"name": text, "content": text}}}

    def parse(self, name: str, value: object) -> Attachments:
        from core.review.json_blocks import field

        value = unwrapped(unwrapped(value, list), dict)
        if isinstance(value, dict):
            is_one = field(value, "content", "text") is not None
            value = [value] if is_one else [{"name": key, "content": text} for key, text in value.items()]
        given = []
        for item in value if isinstance(value, list) else [value]:
            item = unwrapped(item, dict)
            fields = item if isinstance(item, dict) else {}
            path, content = field(fields, "name", "path", "file", "filename"), field(fields, "content", "text", "diff")
            if isinstance(path, str) and (isinstance(content, str) or fields.get("content") == ""):
                given.append((path, content or ""))
            elif not is_nothing(item):
                raise invalid(f'Each of {name} must be {{"name": …, "content": …}}. The server cannot open a path.')
        return prepare(given)
