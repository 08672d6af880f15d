"""Write everything but credentials as JSON Lines, the decisions as CSV or Markdown, or the look-backs as a calendar."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path

from core.access import people
from core.engine import Engine
from core.journal import csv_and_markdown
from core.journal.calendar_file import calendar_text
from core.last_served_retention import last_served
from core.refusal import Refusal
from core.retention_policy import Policy
from core.transfer.export_format import DebateLine, Line, PersonLine
from core.transfer.exporting import json_lines, room_lines, session_lines
from core.transfer.people_sections import every_space, space_named
from handler.commands.output_file import replace_file
from handler.commands.progress import with_progress
from handler.settings import Settings
from handler.wiring import wire_command

_FOR_PEOPLE = {
    "csv": (csv_and_markdown.csv_header, csv_and_markdown.csv_row),
    "markdown": (csv_and_markdown.markdown_header, csv_and_markdown.markdown_section),
}


def run(settings: Settings, options: Namespace) -> None:
    path = None if options.output == Path("-") else options.output
    database = settings.db_path.expanduser()
    services = wire_command(settings, only_reads=True)
    engine = services.engine
    with closing(engine.store):
        own = [*(Path(f"{database.resolve()}{suffix}") for suffix in ("", "-wal", "-shm")), *services.old_copies()]
        if path and path.resolve() in map(Path.resolve, own):
            raise Refusal("bad_file", f"{path} is the database itself, its log or its copy. Export to another file.")
        texts = _texts(engine, options.format, path, getattr(options, "person", None))
        try:
            _write(map(str.encode, texts), path)
        except BrokenPipeError:
            raise
        except OSError as error:
            raise Refusal("bad_file", f"{path or 'The output'} cannot be written ({error.strerror}).") from None
        _warn_of_unknown_retention(settings, engine)


def _texts(engine: Engine, form: str, path: Path | None, person: str | None) -> Iterable[str]:
    def lines_of(space: Engine) -> Iterable[Line]:
        return chain(session_lines(space), room_lines(space) if form == "jsonl" else ())

    lines: Iterable[Line | PersonLine]
    if person is not None:
        lines = lines_of(space_named(engine, person))
    elif form != "jsonl":
        lines = lines_of(engine)
        if engine.run(people.everyone):
            print(f"brain-fight-mcp: This {form} holds the owner's space. --person picks another.", file=sys.stderr)
    else:
        lines = every_space(engine, lines_of)
    if path:
        lines = _refuse_to_empty(path, lines)
    if path or not sys.stdout.isatty():
        lines = with_progress("Exporting", lines)
    if form == "jsonl":
        return json_lines(lines)
    debates = (line.debate for line in lines if isinstance(line, DebateLine))
    if form == "ics":
        return [calendar_text(debates, engine.clock())]
    header, decision = _FOR_PEOPLE[form]
    return chain([header()], (decision(debate, engine.zone) for debate in debates))


def _write(chunks: Iterable[bytes], path: Path | None) -> None:
    if path and (path.is_file() or not path.exists()):
        replace_file(path.resolve(), chunks)
        return
    # A buffer of our own, or what a full disk refused would be flushed again, loudly, as Python exits.
    with path.open("wb") if path else os.fdopen(sys.stdout.fileno(), "wb", closefd=False) as stream:
        stream.writelines(chunks)


def _refuse_to_empty(path: Path, lines: Iterable[Line | PersonLine]) -> Iterator[Line | PersonLine]:
    is_empty = True
    for line in lines:
        is_empty = False
        yield line
    if is_empty and path.is_file():
        with path.open("rb") as file:
            if b"brain-fight-export" in file.readline(100) and b'"end"' not in file.readline(20):
                raise Refusal(
                    "bad_file",
                    f"The store is empty and {path} is a backup that is not, so it was left alone. "
                    "Check which store the settings name, or delete the file first.",
                )


def _warn_of_unknown_retention(settings: Settings, engine: Engine) -> None:
    """A format 1 release left no record of its settings."""
    if engine.run(last_served) is None:
        unlimited = settings.policy_over(Policy(**dict.fromkeys(vars(engine.policy)))).cutoffs(0)
        defaults = {it: until for it, until in engine.policy.cutoffs(engine.clock()).items() if it not in unlimited}
        if any(next(engine.store.due(queue, until), None) for queue, until in defaults.items()):
            print(
                "brain-fight-mcp: What is past the default retention was left out. If the server keeps more, "
                "set its variables here too, such as BRAIN_FIGHT_HISTORY_KEEP, and export again.",
                file=sys.stderr,
            )
