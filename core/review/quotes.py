"""Looks for a finding's quote in the attached files, ignoring white space, diff marks and line numbers."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from typing import NamedTuple

from core.review.diffs import Line
from core.review.files import IndexedFile, RoomFiles

_GUTTER = re.compile(r"^[ \t]*+\d*[ \t]*\||^[ \t]*\d+:", re.MULTILINE)
_MARK = re.compile(r"^[ \t]*[-+]", re.MULTILINE)
_FENCE = re.compile(r"^[ \t]*```.*$", re.MULTILINE)
_ELLIPSIS = re.compile(r"\.{3,}|…")
_STRAIGHT_QUOTES = str.maketrans("“”‘’", "\"\"''")
_SHORTEST_PART = 4  # between ellipses; less would be found anywhere
_LONGEST_GAP = 4_000
_MOST_MATCHES = 3_000


class Place(NamedTuple):
    file: str
    line: int


class _Version:
    """One side of a diff, or a whole file, with the white space taken out."""

    def __init__(self, name: str, lines: Sequence[Line]) -> None:
        texts = [_squeezed(line.text) for line in lines]
        self.name = name
        self._lines = lines
        self._text = "".join(texts)
        self._ends = list(accumulate(map(len, texts)))

    def matches(self, parts: Sequence[str]) -> Iterator[Line]:
        at = -1
        for _ in range(_MOST_MATCHES):
            at = self._text.find(parts[0], at + 1)
            if at < 0:
                return
            if self._goes_on(parts[1:], at + len(parts[0])):
                yield self._lines[bisect_right(self._ends, at)]

    def _goes_on(self, parts: Sequence[str], at: int) -> bool:
        for part in parts:
            at = self._text.find(part, at, at + _LONGEST_GAP + len(part))
            if at < 0:
                return False
            at += len(part)
        return True


class QuoteFinder:
    def __init__(self, files: RoomFiles) -> None:
        self._files = files
        self._versions: dict[IndexedFile, list[_Version]] = {}

    def find(self, name: str, quote: str, near: int | None) -> Place | None:
        """Of several matches, the nearest to the line that was claimed, and then one that the change added."""
        files: Sequence[IndexedFile] = self._files.matching(name)
        # A diff is attached under the names of the files that it changes.
        if not files and (not name or name.lower().endswith((".diff", ".patch"))):
            files = self._files.index.files
        versions = [version for file in files for version in self._versions_of(file)]
        for parts in _readings(quote):
            found = (
                (abs(line.number - near) if near else 0, line.mark != "+", Place(version.name, line.number))
                for version in versions
                for line in version.matches(parts)
                if line.number
            )
            if best := min(islice(found, _MOST_MATCHES), default=None):
                return best[-1]
        return None

    def _versions_of(self, file: IndexedFile) -> list[_Version]:
        if file not in self._versions:
            lines = [line for line in self._files.read(file).lines() if line.number]
            # The new text, the old text, and the two mixed as the diff shows them.
            hidden = ("-", "+", None) if file.is_diff else (None,)
            self._versions[file] = [_Version(file.name, [it for it in lines if it.mark != mark]) for mark in hidden]
        return self._versions[file]


def _readings(quote: str) -> Iterator[list[str]]:
    """The quote as written, and then with more and more of what a model adds taken away."""
    unfenced = _FENCE.sub("", quote).strip().strip("`")
    unnumbered = _GUTTER.sub("", unfenced)
    unmarked = _MARK.sub("", unnumbered)
    texts = (quote, unfenced, _MARK.sub("", unfenced), unnumbered, unmarked, unmarked.replace("\\n", "\n"))
    yield from ([text] for text in dict.fromkeys(map(_squeezed, texts)) if text)
    parts = [part for part in _ELLIPSIS.split(_squeezed(unmarked)) if part]
    if parts and max(map(len, parts)) >= _SHORTEST_PART:
        yield parts


def _squeezed(text: str) -> str:
    return "".join(text.split()).translate(_STRAIGHT_QUOTES)
