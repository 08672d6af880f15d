"""Write everything but credentials as JSON Lines, or the decisions as CSV or Markdown."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterable
from contextlib import closing
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from core.engine import Engine
from core.journal import csv_and_markdown
from core.refusal import Refusal
from core.transfer.export_format import DebateLine, Line
from core.transfer.exporting import json_lines, room_lines, session_lines
from handler.commands.progress import with_progress
from handler.settings import Settings
from handler.wiring import wire

_FOR_PEOPLE = {
    "csv": (csv_and_markdown.csv_header, csv_and_markdown.csv_row),
    "markdown": (csv_and_markdown.markdown_header, csv_and_markdown.markdown_section),
}
_CLOSED_PIPE = 141  # what a shell reports for a program that SIGPIPE ended


def run(settings: Settings, options: Namespace) -> None:
    path = None if options.output == Path("-") else options.output
    database = settings.db_path.expanduser()
    if not settings.table and not os.path.exists(database):  # noqa: PTH110 - Path.exists raises on a closed folder
        print(f"brain-fight-mcp: There was no database at {database}, so the export is empty.", file=sys.stderr)
    services = wire(settings)
    engine = services.engine
    with closing(engine.store):
        own = [*(Path(f"{database.resolve()}{suffix}") for suffix in ("", "-wal", "-shm")), *services.old_copies()]
        if path and path.resolve() in map(Path.resolve, own):
            raise Refusal("bad_file", f"{path} is the database itself, its log or its copy. Export to another file.")
        texts = _texts(engine, options.format, shows_progress=bool(path) or not sys.stdout.isatty())
        try:
            _write(map(str.encode, texts), path)
        except BrokenPipeError:
            sys.exit(_CLOSED_PIPE)
        except OSError as error:
            raise Refusal("bad_file", f"{path or 'The output'} cannot be written ({error.strerror}).") from None


def _texts(engine: Engine, form: str, *, shows_progress: bool) -> Iterable[str]:
    lines: Iterable[Line] = chain(session_lines(engine), () if form in _FOR_PEOPLE else room_lines(engine))
    if shows_progress:
        lines = with_progress("Exporting", lines)
    if form not in _FOR_PEOPLE:
        return json_lines(lines)
    header, decision = _FOR_PEOPLE[form]
    return chain([header()], (decision(line.debate) for line in lines if isinstance(line, DebateLine)))


def _write(chunks: Iterable[bytes], path: Path | None) -> None:
    if path and (path.is_file() or not path.exists()):
        _replace(chunks, path.resolve())
        return
    # A buffer of our own, or what a closed pipe refused would be flushed again, loudly, as Python exits.
    with path.open("wb") if path else os.fdopen(sys.stdout.fileno(), "wb", closefd=False) as stream:
        stream.writelines(chunks)


def _replace(chunks: Iterable[bytes], path: Path) -> None:
    """The file is either as it was or whole, and only its owner can read it."""
    with TemporaryDirectory(prefix=".export-", dir=path.parent) as folder:
        unfinished = Path(folder, path.name)
        unfinished.touch(mode=0o600)
        with unfinished.open("wb") as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)
