"""Finds the JSON block in a model's message, and reads it as models really write it."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

_MOST_TRIED = 40
_DEEPEST = 20
_THOUGHTS = re.compile(r"\s*<(think|thinking)>.*?</\1>", re.DOTALL)
_TOKEN = re.compile(
    r"""(?P<skip>\s+|//[^\n]*|\#[^\n]*|/\*.*?\*/)
    |(?P<string>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|“(?:[^”\\]|\\.)*”)
    |(?P<word>[\w.+-]+)
    |(?P<mark>[][{}:,])""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r'(\\u[0-9a-fA-F]{4}|\\["\\/nrt])|\\\'|\\|"')
_LITERALS = {"true": "true", "false": "false", "null": "null", "none": "null"}
_INNER_FENCE = re.compile(r"\s*`{3,}json", re.IGNORECASE)
_FURTHER_FIELD = re.compile(r'\s*,\s*"\w+"\s*:')  # after a brace that closed the object too soon
_CLOSING = re.compile(r"(\s*(`{3,}(?![\w`])|~{3,}|</\w+>)){1,2}")


class Unreadable(Exception):
    """Its message finishes the sentence "The block could not be read: …"."""


class Found(NamedTuple):
    start: int
    end: int
    value: Any  # None if it is not JSON


def find_blocks(message: str, label: str, keys: tuple[str, ...]) -> list[Found]:
    """The blocks fenced with `label`. Failing that, whatever JSON has one of `keys`, fenced or not."""
    thoughts = _THOUGHTS.match(message)
    start = thoughts.end() if thoughts else 0
    fence = r"(?<![`~])(?:`{3,}|~{3,})[ \t]*"
    labelled = rf"(?:{fence}(?:json[ \t:_-]*|\n)?{label}s?(?:[ \t:_-]*json)?|<{label}s?>)(?=[ \t\r]*[\n{{\[])"
    if blocks := list(_scan(message, start, labelled, is_labelled=True)):
        return blocks
    key = rf"""["'“]?(?:{"|".join(keys)})["'”]?\s*:"""
    unlabelled = rf"{fence}\w*\s*(?=[{{\[])|^(?=\{{)|(?=\{{\s*{key})"
    blocks = list(_scan(message, start, unlabelled, is_labelled=False))
    return [it for it in blocks if re.search(rf"[{{,]\s*{key}", message[it.start : it.end], re.IGNORECASE)]


def without(message: str, blocks: list[Found]) -> str:
    for block in reversed(blocks):
        message = message[: block.start] + message[block.end :]
    return message.strip()


def field(item: Mapping[str, Any], *names: str) -> Any:
    """The first of these fields that has a value, however its name is spelt. Give the names as bare lower case."""
    values = {re.sub(r"[\W_]", "", key).lower(): value for key, value in item.items()}
    return next((values[name] for name in names if values.get(name) not in (None, "")), None)


def text_field(item: Mapping[str, Any], *names: str) -> str:
    value = field(item, *names)
    text = "\n".join(map(str, value)) if isinstance(value, list) else str("" if value is None else value)
    # Half of a surrogate pair is valid in JSON, and cannot be stored or printed.
    return text.strip().encode(errors="replace").decode()


def _scan(message: str, at: int, opening: str, *, is_labelled: bool) -> Iterator[Found]:
    pattern = re.compile(opening, re.IGNORECASE | re.MULTILINE)
    for _ in range(_MOST_TRIED):
        if not (match := pattern.search(message, at)):
            return
        inner = _INNER_FENCE.match(message, match.end())
        value, end = _read(message, (inner or match).end())
        if value is None:
            closing = re.compile(r"^[ \t]*(`{3,}|~{3,})[ \t\r]*$", re.MULTILINE).search(message, match.end())
            end = closing.end() if closing else len(message)
        elif closing := _CLOSING.match(message, end):
            end = closing.end()
        is_quoted = message[message.rfind("\n", 0, match.start()) + 1 : match.start()].lstrip().startswith(">")
        if is_quoted:
            end = match.end() + 1
        else:
            yield Found(match.start(), end, value)
        at = end
    if is_labelled and pattern.search(message, at):
        yield Found(at, len(message), None)


def _read(message: str, at: int) -> tuple[Any, int]:
    """The object or array at `at`, and where it ends. Several in a row, as in JSON Lines, make one array."""
    values = []
    while rewritten := _as_json(message, at):
        text, at = rewritten
        try:
            values.append(json.loads(text, strict=False))
        except ValueError:
            return None, at
        if _FURTHER_FIELD.match(message, at):
            return None, at
        if not re.compile(r"[ \t\r]*+,?\n?[ \t]*\{").match(message, at):
            return values[0] if len(values) == 1 else values, at
    return None, at


def _as_json(message: str, at: int) -> tuple[str, int] | None:
    """Mends comments, commas, bare words, other quotation marks and stray backslashes. What was cut short is None."""
    tokens: list[str] = []
    depth = 0
    while match := _TOKEN.match(message, at):
        at, token = match.end(), match[0]
        if match["skip"] or token == ",":
            continue
        if not tokens and token not in ("{", "["):
            return None
        if tokens and tokens[-1] not in ("{", "[", ":") and token not in ("}", "]", ":"):
            tokens.append(",")
        if match["string"]:
            token = '"' + _ESCAPE.sub(_escaped, token[1:-1]) + '"'
        elif match["word"]:
            token = _LITERALS.get(token.lower(), json.dumps(token))
        tokens.append(token)
        depth += (token in ("{", "[")) - (token in ("}", "]"))
        if depth > _DEEPEST:
            return None
        if depth == 0:
            return "".join(tokens), at
    return None


def _escaped(match: re.Match[str]) -> str:
    return match[1] or {"\\'": "'", "\\": "\\\\", '"': '\\"'}[match[0]]
