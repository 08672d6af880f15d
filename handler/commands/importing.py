"""Read an export, or the older server's database, into the store."""

import json
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial
from typing import BinaryIO

from core.engine import Engine
from core.refusal import Refusal
from core.transfer.export_format import Line, PersonLine
from core.transfer.importing import Imported, import_lines
from core.transfer.merging import ImportResult
from core.transfer.parsing import MAX_LINE_BYTES, read
from core.transfer.people_sections import picked, sections, space_to_compare
from core.transfer.retention_losses import Loss, foresee_losses
from handler.commands.progress import with_progress
from handler.import_messages import clashes, losses_by_setting
from handler.settings import Settings
from handler.wiring import open_older, wire_command

Lines = Iterable[Line | PersonLine]

_SQLITE = b"SQLite format 3\0"
_NEW_PEOPLE = (
    "An export holds no keys or tokens, so the people who are new here cannot get in yet. "
    "Give each a new link at /people, or run `brain-fight-mcp people add NAME`."
)


def run(settings: Settings, options: Namespace) -> None:
    path = options.file
    bring_in = partial(_import, settings, allows_expiry=options.allow_expiry, person=getattr(options, "person", None))
    try:
        with path.open("rb") as file:
            if not file.seekable():
                raise Refusal("bad_file", "The file is checked before it is imported, so it cannot be a pipe.")
            if file.read(len(_SQLITE)) != _SQLITE:
                _report(bring_in(partial(_lines, file)))
                return
        with open_older(path) as older:
            _report(bring_in(lambda: older), older.compromises)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise Refusal("bad_file", f"{path} cannot be read ({error.strerror}).") from None


def _lines(file: BinaryIO) -> Lines:
    file.seek(0)
    return read(iter(partial(file.readline, MAX_LINE_BYTES + 1), b""))


def _import(settings: Settings, in_file: Callable[[], Lines], *, allows_expiry: bool, person: str | None) -> Imported:
    total, names = 0, []
    for line in with_progress("Checking", in_file()):
        total += 1
        if isinstance(line, PersonLine):
            names.append(line.name)

    def lines() -> Lines:
        return in_file() if person is None else picked(in_file(), person, names)

    engine = wire_command(settings).engine
    with closing(engine.store):
        if not allows_expiry:
            _refuse_losses(engine, with_progress("Checking retention", lines(), total))
        imported = import_lines(engine, with_progress("Importing", lines(), total))
        engine.scrub(imported.erasures)
    return imported


def _refuse_losses(engine: Engine, lines: Lines) -> None:
    losses: Counter[Loss] = Counter()
    for person, section in sections(lines):
        losses += foresee_losses(space_to_compare(engine, person), section)
    if losses:
        raise Refusal(
            "would_expire",
            f"Nothing was imported, because retention would then drop {losses_by_setting(losses)}: "
            "raise the setting or make it never, here and for the server, or pass --allow-expiry.",
        )


def _report(imported: Imported, compromises: str = "") -> None:
    counts = {"debates": imported.debates, "rooms": imported.rooms}
    effects = {kind: {effect: count[effect] for effect in ImportResult} for kind, count in counts.items()}
    print(json.dumps({"bonds": imported.bonds, **effects}))
    for remark in filter(None, (compromises, clashes(imported), _NEW_PEOPLE if imported.new_people else "")):
        print(f"brain-fight-mcp: {remark}", file=sys.stderr)
