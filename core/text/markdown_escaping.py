"""People's and agents' words inside a Markdown file that we write. HTML in them always stays text."""

import re
from collections.abc import Iterator
from itertools import takewhile

_MARKUP = re.compile(r"[\\`*_\[\]<>#|~&$]|^[-+=:]|(?<=\d)[.)](?=\s|$)")
_FENCE = re.compile(r"(\s*)(`{3,}(?=[^`]*$)|~{3,})")
_TAG = re.compile(r"<(?=[A-Za-z/!?])")
_INLINE = re.compile(r"\\[\\`!]|(`+)(?!`)(?:(.*?[^`\n])\1(?!`))?|!\[|" + _TAG.pattern)
# A table cell or a link can end inside what looks like a code span, which leaves the rest of it live.
_SPLITS_SPANS = re.compile(r"\||\][(:\[]|://|www\.|@")


def literal(text: str) -> str:
    """One line with no formatting."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def list_item(text: str) -> str:
    """Text with no formatting, whose line breaks stay inside the item."""
    return "  \n  ".join(filter(None, map(literal, text.splitlines())))


def quoted(text: str) -> str:
    """Markdown as a quotation, in which an open fence ends and a heading cannot pass for one of ours."""
    lines = "\n".join(_without_html(iter(re.split(r"\r\n|\r|\n", text)))).split("\n")
    return "\n".join(f"> {line}" if line else ">" for line in lines)


def _without_html(lines: Iterator[str]) -> Iterator[str]:
    """Fences move to the margin, where every renderer agrees on what is code."""
    prose: list[str] = []
    for line in lines:
        opening = _FENCE.match(line)
        if line.strip(" \t") and not opening:
            prose.append(line)
            continue
        if prose:
            yield _paragraph("\n".join(prose))
            prose = []
        # With a bar in it, a fence could be taken for the head of a table.
        yield line.lstrip().replace("|", "&#124;")
        if opening:
            indent, fence = opening.groups()
            is_code = re.compile(rf"(?!\s*{fence}+\s*$)").match
            yield from (code.removeprefix(indent) for code in takewhile(is_code, lines))
            yield fence
    if prose:
        yield _paragraph("\n".join(prose))


def _paragraph(text: str) -> str:
    keeps_spans = not _SPLITS_SPANS.search(text)

    def escape(found: re.Match[str]) -> str:
        # As on the page, an image is only a link, so that opening the file fetches nothing.
        if found[0] == "![":
            return r"\!["
        if found[0].startswith("\\") or (found[2] and (keeps_spans or not _TAG.search(found[2]))):
            return found[0]
        return found[0].replace("`", r"\`").replace("<", "&lt;")

    return _INLINE.sub(escape, text) if _TAG.search(text) or "![" in text else text
