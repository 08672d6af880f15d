"""Unified diffs: splitting one by file, and numbering its lines as the changed file numbers them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_HUNK = re.compile(r"@@ -\d{1,9}(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@")
_START = re.compile(r"^diff --git |^--- .*\n\+\+\+ .*\n@@ -\d", re.MULTILINE)
_GIT_NAMES = re.compile(r'diff --git ("?)a/(.*)\1 \1b/\2\1$')


class Line(NamedTuple):
    number: int | None  # None for a header. A removed line has the number of the line that now stands there.
    mark: str  # "+", "-" or " " inside a hunk, and otherwise empty
    text: str


def is_diff(name: str, text: str) -> bool:
    """A document that merely shows a diff is not one."""
    if name.lower().endswith((".diff", ".patch")):
        return _START.search(text) is not None
    return _START.match(text.lstrip()) is not None


def plain_lines(text: str) -> list[Line]:
    return [Line(number, "", row) for number, row in enumerate(_rows(text), 1)]


def diff_lines(text: str) -> Iterator[Line]:
    rows = _rows(text)
    number = old_left = new_left = 0
    is_in_hunk = False
    for index, row in enumerate(rows):
        # Models miscount a hunk's lines, so the counts only tell a removed "-- comment" from the next file's header.
        is_header = old_left <= 0 and new_left <= 0 and (_starts_file(rows, index) or row in ("-- ", ""))
        if hunk := _HUNK.match(row):
            old_left, number, new_left = int(hunk[1] or 1), max(int(hunk[2]), 1), int(hunk[3] or 1)
            is_in_hunk = True
            yield Line(None, "", row)
        elif is_in_hunk and not is_header and row[:1] in ("+", "-", " ", ""):
            mark = row[:1] or " "
            yield Line(number, mark, row[1:])
            if mark != "+":
                old_left -= 1
            if mark != "-":
                new_left -= 1
                number += 1
        else:
            is_in_hunk = is_in_hunk and row.startswith("\\")
            yield Line(None, "", row)


def split_diff(text: str) -> list[tuple[str, str]]:
    """Each changed file's name and its part of the diff. What comes before the first file stays with it."""
    rows = _rows(text)
    starts: list[int] = []
    is_in_git_header = False
    for index, line in enumerate(diff_lines(text)):
        if line.number is not None:
            is_in_git_header = False
        elif line.text.startswith("diff --git "):
            starts.append(index)
            is_in_git_header = True
        elif not is_in_git_header and _starts_file(rows, index):
            starts.append(index)
    ends = [*starts[1:], len(rows)]
    return [
        (_name(rows[start:end]), "\n".join(rows[start if start != starts[0] else 0 : end]) + "\n")
        for start, end in zip(starts, ends, strict=False)
    ]


def _rows(text: str) -> list[str]:
    """Not splitlines, which also breaks at a form feed and so counts lines as no editor does."""
    return text.removesuffix("\n").split("\n") if text else []


def _starts_file(rows: list[str], index: int) -> bool:
    return rows[index].startswith("--- ") and "".join(rows[index + 1 : index + 2]).startswith("+++ ")


def _name(rows: list[str]) -> str:
    header = rows[: next((index for index, row in enumerate(rows) if _HUNK.match(row)), len(rows))]
    for prefix, folder in (("rename to ", ""), ("copy to ", ""), ("+++ ", "b/"), ("--- ", "a/")):
        for row in header:
            if row.startswith(prefix) and (path := row.removeprefix(prefix).split("\t")[0]) != "/dev/null":
                return _unquoted(path).removeprefix(folder)
    names = _GIT_NAMES.match(rows[0])
    return _unquoted(names[1] + names[2] + names[1]) if names else rows[0].split()[-1]


def _unquoted(path: str) -> str:
    """Git writes an unusual name as a C string of UTF-8 bytes."""
    if not re.fullmatch(r'"(?:[^\\]|\\[0-3][0-7]{2}|\\[abfnrtv"\\])*"', path):
        return path
    return path[1:-1].encode().decode("unicode_escape").encode("latin-1").decode(errors="replace")
