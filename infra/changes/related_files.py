"""Finds the unchanged files that a change touches on: those that use what it defines, or define what it uses."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePosixPath

from core.review import files
from core.review.files import Attachments, File
from infra.changes.git import Git
from infra.changes.reading import may_hold_secrets

MOST_FILES = 10
MOST_BYTES = 40_000

_MOST_NAMES = 200
_DEFINES = "def|class|func|function|fn|procedure|type|interface|struct|enum|table|view"
_DEFINITION = re.compile(rf"\b(?:{_DEFINES}) +(?:\([^)\n]*\) *)?([a-z]\w{{2,}})", re.IGNORECASE | re.ASCII)
_USE = re.compile(r"\b([a-z]\w{2,})\(|\b(?:from|join|into|update) +([a-z]\w{2,})", re.IGNORECASE | re.ASCII)
_NAMED_BY_THE_CHANGE = 3  # as telling as this many lines that use it


def related_files(git: Git, commit: str, change: Attachments) -> Iterator[File]:
    """The closest first, in the languages of the change, as they are in `commit`."""
    changed = [PurePosixPath(it.name) for it in change.files]
    text = "\n".join(it.text for it in change.files)
    defined = [it.stem for it in changed if re.fullmatch(r"[\w-]+", it.stem)] + _DEFINITION.findall(text)
    used = [called or table for called, table in _USE.findall(text)]
    closeness: Counter[str] = Counter()
    for lead, names in (("", defined), (f"({_DEFINES}) +", used)):
        if names:
            closeness.update(
                git.lines_matching(f"{lead}({'|'.join(list(dict.fromkeys(names))[:_MOST_NAMES])})", commit)
            )
    words, suffixes = set(re.findall(r"[\w-]+", text)), {it.suffix for it in changed} - {""}
    skipped = {it.name for it in change.files} | {it.name for it in change.left_out}
    sizes = {
        name: size
        for name, size in git.sizes(commit).items()
        if name not in skipped and PurePosixPath(name).suffix in suffixes and not may_hold_secrets(name)
    }
    closeness.update({name: _NAMED_BY_THE_CHANGE for name in sizes if PurePosixPath(name).stem in words})
    room, places = MOST_BYTES, MOST_FILES
    # By closeness for its size, or one long file would crowd out all the rest.
    for name in sorted(closeness.keys() & sizes.keys(), key=lambda it: (-closeness[it] / (sizes[it] + 2_000), it)):
        if places and 0 < sizes[name] <= room:
            room, places = room - sizes[name], places - 1
            yield from (it for it in files.sift([(name, git.content(commit, name))]).files if not it.is_diff)
