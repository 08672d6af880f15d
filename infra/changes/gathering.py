"""Turns the arguments of `review` into a subject and its attachments."""

import os
import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from core.refusal import Refusal
from core.review import files
from core.review.files import Attachments, File, LeftOut
from infra.changes.git import Git
from infra.changes.reading import STANDARD_INPUT, contents, read_files, screened
from infra.changes.related_files import related_files

# A claim can only be checked against code that is shown, so each hunk gets as many lines around it as fit.
_CONTEXTS = (3, 30, 400)
_COMFORTABLE_BYTES = 120_000
_NARROWING = "Name a folder after the revisions, as in `review HEAD src/` or `review main..HEAD src/`."


def gather(targets: Sequence[str]) -> tuple[str, Attachments]:
    try:
        subject, attachments = _gather(targets)
    except Refusal as refusal:
        if refusal.code == "too_large":
            raise Refusal(refusal.code, f"{refusal.message} {_NARROWING}") from None
        raise
    if any(it.text.strip() for it in attachments.files):
        return subject, attachments
    if attachments.left_out:
        names = ", ".join(f"{it.name} ({it.reason})" for it in attachments.left_out[:10])
        raise Refusal("no_changes", f"There are no changes to review but in files that are left out: {names}.")
    if targets:
        raise Refusal("no_changes", f"There are no changes or text to review in {' '.join(targets)}.")
    raise Refusal(
        "no_changes", "There are no changes that are uncommitted. Name revisions, such as main..HEAD, or files."
    )


def _gather(targets: Sequence[str]) -> tuple[str, Attachments]:
    named = [it for it in targets if it != STANDARD_INPUT and not os.path.lexists(it)]
    paths = [it for it in targets if it not in named]
    if paths and not named:
        shown = ("standard input" if it == STANDARD_INPUT else it for it in paths)
        return f"Review of {', '.join(shown)}", read_files(paths)
    git = Git()
    if named and not git.root:
        raise Refusal(
            "no_repository", f"There is no file {named[0]}, and no git repository here to hold such a revision."
        )
    root = git.require()
    # A path that the change deletes, or that only another branch has, is not on disk.
    paths += [it for it in named[1:] if not git.commit(it) and git.has_ever_held(it)]
    named = [it for it in named if it not in paths]
    subject, revisions = _revisions(git, named)
    attachments = _change(git, root, revisions, paths)
    # With nothing uncommitted, HEAD can only mean the last commit.
    if attachments.is_empty and len(named) == 1 and not paths and _is_last_commit(git, named[0]):
        return _gather([f"{named[0]}^!"])
    where = f"{root.name}: {', '.join(paths)}" if paths else root.name
    return f"Review of {subject} in {where}", attachments


def _is_last_commit(git: Git, name: str) -> bool:
    return re.fullmatch(r"HEAD|@|[0-9a-f]{4,64}", name) is not None and git.commit(name) == git.commit("HEAD")


def _revisions(git: Git, named: Sequence[str]) -> tuple[str, list[str]]:
    """What is reviewed, in words, and what to compare. One revision alone is compared with the working tree."""
    if not named:
        return "uncommitted changes", [git.commit("HEAD") or git.empty_tree()]
    ends = [end or "HEAD" for name in named for end in re.split(r"\.{2,3}(?!/)", name.removesuffix("^!"), maxsplit=1)]
    commits = [_commit(git, end) for end in ends]
    if len(commits) > 2:
        raise Refusal("unknown_revision", "Give one revision, two, or one range such as main..HEAD.")
    if len(commits) == 2:
        # From where they forked, or what has since landed on the first would show as undone.
        return "..".join(ends), [git.fork_point(*commits), commits[1]]
    if named[0].endswith("^!"):
        return f"commit {commits[0][:10]}", [git.parent(commits[0]), commits[0]]
    return f"changes since {named[0]}", [git.fork_point(commits[0], "HEAD")]


def _commit(git: Git, revision: str) -> str:
    if commit := git.commit(revision):
        return commit
    raise Refusal(
        "unknown_revision", f"{revision} is neither a file nor a revision that git knows. Check it, or fetch it."
    )


def _change(git: Git, root: Path, revisions: list[str], paths: list[str]) -> Attachments:
    new: list[File] = []
    left_out: list[LeftOut] = []
    if len(revisions) == 1:
        untracked, left_out = screened((name, root / name) for name in git.files(paths, tracked=False))
        whole = files.sift(contents(untracked), left_out)
        new, left_out = [_as_added(it) for it in whole.files], list(whole.left_out)
    narrow = _diff(git, revisions, paths, _CONTEXTS[0])
    change = files.checked(Attachments(files=(*narrow.files, *new), left_out=(*narrow.left_out, *left_out)))
    for context in _CONTEXTS[1:]:
        if narrow.files:
            change = _widened(change, _diff(git, revisions, paths, context))
    # Whoever names paths has said what may be sent.
    if paths or not change.files or sum(map(files.size_of, change.files)) > _COMFORTABLE_BYTES:
        return change
    spare = files.MAX_FILES - len(change.files) - len(change.left_out)
    return change.but(files=(*change.files, *islice(related_files(git, revisions[-1], change), spare)))


def _diff(git: Git, revisions: list[str], paths: list[str], context: int) -> Attachments:
    text = git.diff(revisions, paths, context)
    return files.sift([("change.diff", text)] if text else [])


def _widened(change: Attachments, wider: Attachments) -> Attachments:
    """The cheapest files first. However large the change is, it may grow by a half, within the room's limit."""
    size = sum(map(files.size_of, change.files))
    spare = min(max(_COMFORTABLE_BYTES, size * 3 // 2), files.MAX_BYTES) - size
    chosen = list(change.files)
    # Paired by place, since a file whose type changed comes twice under one name.
    pairs = enumerate(zip(chosen, wider.files, strict=False))
    costs = [(files.size_of(wide) - files.size_of(file), at) for at, (file, wide) in pairs if wide.name == file.name]
    for cost, at in sorted(costs):
        if cost <= spare:
            chosen[at] = wider.files[at]
            spare -= cost
    return change.but(files=tuple(chosen))


def _as_added(file: File) -> File:
    if file.is_diff:
        return file
    lines = file.lines()
    header = f"--- /dev/null\n+++ b/{file.name}\n@@ -0,0 +1,{len(lines)} @@\n"
    return file.but(text=header + "".join(f"+{it.text}\n" for it in lines), is_diff=True)
