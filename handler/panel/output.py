"""Where a panel's report goes, and in which format."""

import json
import os
import sys
from contextlib import suppress
from pathlib import Path

from core.refusal import Refusal
from core.review import argue_positions, report
from core.review.panel_rules import PanelState

_BY_SUFFIX = {".md": "markdown", ".json": "json"}


class Output:
    """Checked when it is made, so that no run is paid for and then has nowhere to report."""

    def __init__(self, path: Path | None, form: str | None, database: Path) -> None:
        self._path = None if path == Path("-") else path
        self._form = form or _BY_SUFFIX.get(path.suffix.lower() if path else "", "text")
        if self._path:
            _check(self._path, database)

    def write(self, state: PanelState) -> None:
        content = _rendered(state, self._form).encode()
        if self._path is None:
            return _print(content)
        try:
            self._path.write_bytes(content)
        except OSError as error:
            _print(content)
            raise Refusal(
                "bad_file", f"{self._path} cannot be written ({error.strerror}), so the report is on standard output."
            ) from None
        return None


def _check(path: Path, database: Path) -> None:
    try:
        if path.resolve() in (Path(f"{database.expanduser().resolve()}{end}") for end in ("", "-wal", "-shm")):
            raise Refusal("bad_file", f"{path} is the database. Write the report to another file.")
        if not path.exists():
            path.touch()
            path.resolve().unlink()
        elif path.is_file() or path.is_dir():
            path.open("ab").close()
    except OSError as error:
        raise Refusal("bad_file", f"{path} cannot be written ({error.strerror}).") from None


def _rendered(state: PanelState, form: str) -> str:
    if review := state.review:
        if form == "json":
            return _json(report.as_data(review))
        return report.as_markdown(review) if form == "markdown" else report.as_text(review)
    room, final = state.room, argue_positions.final_positions(state.room, state.entries)
    if form == "json":
        return _json(argue_positions.as_data(room, final))
    return argue_positions.as_markdown(room, final) if form == "markdown" else argue_positions.as_text(room, final)


def _json(data: object) -> str:
    return json.dumps(data, indent=2, ensure_ascii=False) + "\n"


def _print(content: bytes) -> None:
    # Unbuffered, or what a closed pipe refused would be flushed again, loudly, as Python exits.
    with suppress(BrokenPipeError), os.fdopen(sys.stdout.fileno(), "wb", closefd=False) as stream:
        stream.write(content)
