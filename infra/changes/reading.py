"""Reads the files and folders that a person names."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from core.refusal import Refusal
from core.review import diffs, files
from core.review.files import Attachments, LeftOut
from infra.changes.git import Git

STANDARD_INPUT = "-"

_SECRETS = re.compile(
    r"\.env(\.(?!example|sample|template).*)?|\.netrc|\.npmrc|\.pypirc|id_(rsa|dsa|ecdsa|ed25519)|.*\.(pem|key|p12|pfx)"
)
_START_BYTES = 8_000
# A diff may shrink once its lock files are left out.
_LARGEST_DIFF = 48 * files.MAX_BYTES


def read_files(names: Sequence[str]) -> Attachments:
    git = Git()
    found: list[tuple[str, Path]] = []
    left_out: list[LeftOut] = []
    for name in names:
        path = Path(name)
        if name == STANDARD_INPUT:
            continue
        if not os.path.exists(name):  # noqa: PTH110 - Path.exists raises on a name that is too long
            raise Refusal("bad_file", f"There is no file {name}.")
        inside, skipped = screened(_inside(git, path)) if path.is_dir() else ([(_shown(git, path), path)], [])
        found += inside
        left_out += skipped
    piped = [_standard_input()] if STANDARD_INPUT in names else []
    return files.prepare([*contents(found), *piped], left_out)


def may_hold_secrets(name: str) -> bool:
    return _SECRETS.fullmatch(Path(name).name.lower()) is not None


def screened(found: Iterable[tuple[str, Path]]) -> tuple[list[tuple[str, Path]], list[LeftOut]]:
    """Of files that nobody named, those that are safe to send to a model, and the rest."""
    safe, left_out = [], []
    for name, path in found:
        if path.is_symlink():
            left_out.append(LeftOut(name=files.printable_name(name), reason="link"))
        elif may_hold_secrets(path.name):
            left_out.append(LeftOut(name=files.printable_name(name), reason="may hold secrets"))
        elif path.is_file():
            safe.append((name, path))
    return safe, left_out


def contents(found: Sequence[tuple[str, Path]]) -> list[tuple[str, bytes]]:
    """Of a file that will be left out, only enough is read to show it. Too much is refused before it is read."""
    if len(found) > files.MAX_FILES:
        raise files.too_many(len(found))
    read = []
    sizes: dict[str, int] = {}
    for name, path in found:
        try:
            with path.open("rb") as file:
                content = file.read(_START_BYTES)
                start = files.as_text(content)
                if diffs.is_diff(name, start):
                    content += file.read(_LARGEST_DIFF)
                elif not files.is_lock_file(name) and not files.is_binary(start):
                    if sum(sizes.values()) <= 2 * files.MAX_BYTES:
                        content += file.read(2 * files.MAX_BYTES)
                    sizes[name] = max(len(content), os.fstat(file.fileno()).st_size)
        except OSError as error:
            raise Refusal("bad_file", f"{name} cannot be read ({error.strerror}).") from None
        read.append((name, content))
    # Twice the limit, since UTF-16 halves when it is read. The exact check comes later.
    if sum(sizes.values()) > 2 * files.MAX_BYTES:
        raise files.too_large(sizes)
    return read


def _standard_input() -> tuple[str, bytes]:
    """Taken as a patch file is, since `git show` and `diff -r` print other lines before the first file's."""
    content = sys.stdin.buffer.read(_LARGEST_DIFF)
    return "change.diff" if diffs.is_diff("change.diff", files.as_text(content)) else "standard input", content


def _inside(git: Git, folder: Path) -> Iterator[tuple[str, Path]]:
    if git.root and folder.resolve().is_relative_to(git.root) and (names := git.files([str(folder)], tracked=True)):
        yield from ((name, git.root / name) for name in names)
        return
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(
            it for it in folders if not it.startswith(".") and it not in ("node_modules", "__pycache__")
        )
        yield from ((_shown(git, Path(parent, name)), Path(parent, name)) for name in sorted(names))


def _shown(git: Git, path: Path) -> str:
    whole, top = path.parent.resolve() / path.name, git.root or Path.cwd()
    return (whole.relative_to(top) if whole.is_relative_to(top) else path).as_posix()
