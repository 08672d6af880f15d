"""Read an export, or the older server's database, into the store."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial
from typing import BinaryIO

from core.engine import Engine
from core.refusal import Refusal
from core.transfer.export_format import Line
from core.transfer.importing import Imported, import_lines
from core.transfer.merging import ImportResult
from core.transfer.parsing import MAX_LINE_BYTES, read
from core.transfer.retention_losses import foresee_losses
from handler.commands.progress import with_progress
from handler.import_messages import clashes, losses_by_setting
from handler.settings import Settings
from handler.wiring import open_older, wire_command

_SQLITE = b"SQLite format 3\0"


def run(settings: Settings, options: Namespace) -> None:
    path = options.file
    bring_in = partial(_import, settings, allows_expiry=options.allow_expiry)
    try:
        with path.open("rb") as file:
            if not file.seekable():
                raise Refusal("bad_file", "The file is checked before it is imported, so it cannot be a pipe.")
            if file.read(len(_SQLITE)) != _SQLITE:
                _report(bring_in(partial(_lines, file)))
                return
        with open_older(path) as older:
            _report(bring_in(lambda: older), older.compromises)
    except OSError as error:
        raise Refusal("bad_file", f"{path} cannot be read ({error.strerror}).") from None


def _lines(file: BinaryIO) -> Iterable[Line]:
    file.seek(0)
    return read(iter(partial(file.readline, MAX_LINE_BYTES + 1), b""))


def _import(settings: Settings, lines: Callable[[], Iterable[Line]], *, allows_expiry: bool) -> Imported:
    total = sum(1 for _ in with_progress("Checking", lines()))
    engine = wire_command(settings).engine
    with closing(engine.store):
        if not allows_expiry:
            _refuse_losses(engine, with_progress("Checking retention", lines(), total))
        imported = import_lines(engine, with_progress("Importing", lines(), total))
        engine.scrub(imported.erasures)
    return imported


def _refuse_losses(engine: Engine, lines: Iterable[Line]) -> None:
    if losses := foresee_losses(engine, lines):
        raise Refusal(
            "would_expire",
            f"Nothing was imported, because retention would then drop {losses_by_setting(losses)}: "
            "raise the setting or make it never, here and for the server, or pass --allow-expiry.",
        )


def _report(imported: Imported, compromises: str = "") -> None:
    counts = {"debates": imported.debates, "rooms": imported.rooms}
    effects = {kind: {effect: count[effect] for effect in ImportResult} for kind, count in counts.items()}
    print(json.dumps({"bonds": imported.bonds, **effects}))
    for remark in filter(None, (compromises, clashes(imported))):
        print(f"brain-fight-mcp: {remark}", file=sys.stderr)
