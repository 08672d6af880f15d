"""Export and import in this process, so that they run on a test's clock."""

import json
from itertools import chain

from core.transfer.exporting import json_lines, room_lines, session_lines
from core.transfer.importing import import_lines
from core.transfer.parsing import read


def export(engine):
    return "".join(json_lines(chain(session_lines(engine), room_lines(engine))))


def lines_of(text):
    return read(text.encode().splitlines(keepends=True))


def restore(engine, text):
    return import_lines(engine, lines_of(text))


def move(source, target):
    return restore(target.engine, export(source.engine))


def parsed(text):
    return [json.loads(line) for line in text.encode().splitlines()]


def unparsed(lines):
    return "".join(json.dumps(line) + "\n" for line in lines)
