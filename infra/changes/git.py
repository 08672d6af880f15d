"""Asks git about a repository that may not be trusted, so none of the programs that it configures is run."""

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryFile

from core.refusal import Refusal

_MOST_BYTES = 48 * 1024 * 1024
_SETTINGS = {
    "core.fsmonitor": "false",
    "core.hooksPath": os.devnull,
    "core.quotePath": "false",
    "diff.autoRefreshIndex": "false",
    "diff.relative": "false",
    "diff.suppressBlankEmpty": "false",
    "protocol.allow": "never",
}
_DIFF = (
    *("diff", "--no-color", "--no-ext-diff", "--no-textconv", "--find-renames"),
    *("--src-prefix=a/", "--dst-prefix=b/", "--submodule=short", "--ignore-submodules=dirty"),
)


class Git:
    """The repository that holds the current folder, if there is one."""

    def __init__(self) -> None:
        self._program = shutil.which("git")

    @cached_property
    def root(self) -> Path | None:
        found = self._ask("rev-parse", "--show-toplevel") if self._program else None
        return Path(found) if found else None

    def require(self) -> Path:
        if self.root:
            return self.root
        if not self._program:
            raise Refusal("no_repository", "git is not on PATH. Install it, or name the files to review.")
        complaint = self._run(["rev-parse", "--show-toplevel"], _SETTINGS)[2]
        if "not a git repository" not in complaint:
            raise Refusal("no_repository", f"git cannot use this repository: {complaint}")
        raise Refusal(
            "no_repository", f"{Path.cwd()} is not in a git repository. Go to one, or name the files to review."
        )

    def commit(self, revision: str) -> str | None:
        if revision.startswith(("-", "^")):
            return None
        return self._ask("rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}")

    def has_ever_held(self, path: str) -> bool:
        return bool(self._ask("rev-list", "-1", "--all", "--", path))

    def fork_point(self, one: str, other: str) -> str:
        return self._ask("merge-base", one, other) or one

    def parent(self, commit: str) -> str:
        return self.commit(f"{commit}^") or self.empty_tree()

    def empty_tree(self) -> str:
        return self._output("hash-object", "-t", "tree", "--stdin").decode().strip()

    def diff(self, revisions: Sequence[str], paths: Sequence[str], context: int) -> bytes:
        return self._output(*_DIFF, f"--unified={context}", *revisions, "--", *paths)

    def files(self, paths: Sequence[str], *, tracked: bool) -> list[str]:
        """Those that are not ignored, by their names from the top of the repository."""
        which = ("--cached", "--others") if tracked else ("--others",)
        listed = self._output("ls-files", "-z", "--full-name", "--exclude-standard", *which, "--", *(paths or [":/"]))
        return sorted({os.fsdecode(name) for name in listed.split(b"\0") if name})

    def sizes(self, commit: str) -> dict[str, int]:
        """Of a commit's ordinary files, which leaves out links and submodules."""
        rows = (self._ask("ls-tree", "-r", "-l", "-z", "--full-tree", commit) or "").split("\0")
        listed = (row.partition("\t") for row in rows if row.startswith("100"))
        return {name: int(about.split()[3]) for about, _, name in listed if about[-1].isdigit()}

    def lines_matching(self, pattern: str, commit: str) -> dict[str, int]:
        """For each of a commit's text files, how many lines hold whole words that match, in either case."""
        flags = ("-I", "-c", "-z", "-w", "-i", "-E", "--full-name", "--no-color")
        found = self._ask("grep", *flags, "-e", pattern, commit, "--", ":/") or ""
        return {name: int(count) for name, count in re.findall(rf"{commit}:([^\0]+)\0(\d+)", found)}

    def content(self, commit: str, name: str) -> bytes:
        return self._output("cat-file", "blob", f"{commit}:{name}")

    @cached_property
    def _without_filters(self) -> dict[str, str]:
        """A filter is a command that git runs on files in the working tree. The person's own, such as LFS, stay."""
        listed = self._ask("config", "--show-scope", "--name-only", "--get-regexp", r"^filter\.") or ""
        rows = [row.partition("\t") for row in listed.split("\n")]
        filters = {key.rpartition(".")[0] for scope, _, key in rows if scope in ("local", "worktree")}
        off = {"clean": "", "smudge": "", "process": "", "required": "false"}
        return _SETTINGS | {f"{name}.{key}": value for name in filters for key, value in off.items()}

    def _ask(self, *arguments: str) -> str | None:
        status, output, _ = self._run(arguments, _SETTINGS)
        return None if status else os.fsdecode(output).removesuffix("\n")

    def _output(self, *arguments: str) -> bytes:
        status, output, complaint = self._run(arguments, self._without_filters)
        if status:
            raise Refusal("git_failed", f"git {arguments[0]} failed: {complaint}")
        return output

    def _run(self, arguments: Sequence[str], settings: dict[str, str]) -> tuple[int, bytes, str]:
        environment = os.environ | {"LC_ALL": "C", "GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1"}
        first = int(environment.get("GIT_CONFIG_COUNT") or 0)
        environment["GIT_CONFIG_COUNT"] = str(first + len(settings))
        for index, (key, value) in enumerate(settings.items(), first):
            environment |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
        command = [str(self._program), *arguments]
        with TemporaryFile() as errors:
            with subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=errors, env=environment
            ) as process:
                assert process.stdout
                output = process.stdout.read(_MOST_BYTES + 1)
                if len(output) > _MOST_BYTES:
                    process.kill()
                    raise Refusal("too_large", f"The change is over {_MOST_BYTES >> 20} MB and a room takes 1 MB.")
            errors.seek(0)
            return process.returncode, output, " ".join(errors.read(1_000).decode(errors="replace").split())
