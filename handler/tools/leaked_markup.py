"""Recovers arguments from a call whose own markup leaked into a value.

A model that closes an argument with the wrong tag sends `Sign it.</lastUtterance><parameter name="winner">devil` as
one text, and no `winner`.
"""

import re
from collections.abc import Container

from handler.tools.argument_types import plain

# Past every text limit, so a longer value is refused unread.
_LONGEST = 200_000
_QUOTED = re.compile(r"(`{3,}+|~{3,}+).*?(?:\1|\Z)|(`++)[^\n]*?\2|^(?: {4}|\t|>)[^\n]*", re.DOTALL | re.MULTILINE)
_TAG = re.compile(
    r"""<(?P<closes>/)?(?:\w{1,20}:)?(?P<tag>[\w-]{1,40})(?:(?:\s{1,9}name)?=["']?(?P<name>[\w-]{1,40})["']?)?>"""
)
_ENVELOPE = ("invoke", "function", "functioncalls", "toolcall")


def separated(name: str, value: object, known: Container[str]) -> list[tuple[str, object]]:
    """This argument and those that leaked into it. `known` holds the plain names of the tool's arguments."""
    if not isinstance(value, str) or "</" not in value or len(value) > _LONGEST:
        return [(name, value)]
    unquoted = _QUOTED.sub(lambda quoted: " " * len(quoted[0]), value)
    own_tags = ("parameter", plain(name))
    first = next((tag for tag in _TAG.finditer(unquoted) if plain(tag["tag"]) in own_tags), None)
    # Markup that the text itself opened is its subject.
    if first is None or not first["closes"]:
        return [(name, value)]
    leaked = _arguments(value, first.end(), known)
    # A text may well end in a tag such as </summary>.
    if leaked is None or (not leaked and first["tag"] != "parameter" and not value[first.end() :].strip()):
        return [(name, value)]
    return [(name, value[: first.start()].rstrip()), *leaked]


def _arguments(text: str, start: int, known: Container[str]) -> list[tuple[str, object]] | None:
    """The arguments that the rest of the text spells out, or None if it holds anything else."""
    found: list[tuple[str, object]] = []
    current: str | None = None
    for tag in _TAG.finditer(text, start):
        word, between = plain(tag["tag"]), text[start : tag.start()].strip()
        if current:
            if word not in ("parameter", plain(current), *_ENVELOPE):
                continue
            found.append((current, between))
        elif between:
            return None
        current, start = None if tag["closes"] else tag["name"] or tag["tag"], tag.end()
        if current and plain(current) not in known:
            return None
    rest = text[start:].strip()
    if current:
        return [*found, (current, rest)]
    return None if rest else found
