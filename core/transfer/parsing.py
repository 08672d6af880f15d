"""Reads an export, and refuses it at the first line that is wrong."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Annotated

from pydantic import Field, TypeAdapter, ValidationError

from core.access import people
from core.refusal import Refusal
from core.store import Key
from core.text.excerpt import excerpt
from core.transfer.export_format import VERSION, End, Header, Line, PersonLine
from core.transfer.validation import Order, flaws

# Room for the longest line, a room with every held message at its limit, even once another program has escaped it.
MAX_LINE_BYTES = 16 * 1024 * 1024

_CUT_SHORT = "the file is cut short here"
# PowerShell decodes a program's output in the console's code page first, so the text is garbled before it is saved.
_NOT_UTF8 = (
    "it is not UTF-8, as after PowerShell's `>`, and converting it can garble the text, "
    "so export again with `brain-fight-mcp export -o FILE`"
)


def read(raw_lines: Iterable[bytes]) -> Iterator[Line | PersonLine]:
    """The lines between the header and the end. Only a caller who reaches the last has seen a whole file."""
    order, number = Order(), 1
    names: set[Key] = set()
    numbered = _decoded(raw_lines)
    _check_header(*next(numbered, (1, "")))
    for count, (number, text) in enumerate(numbered):
        line = _parse(number, text)
        if isinstance(line, End):
            _refuse_any(number, order.flaws_at_end(line, count))
            for beyond, _ in numbered:
                raise _bad(beyond, "the file goes on after its end line")
            return
        if isinstance(line, PersonLine):
            _refuse_any(number, order.flaws_at_end(End(lines=count), count))
            _refuse_any(number, _name_flaws(line.name, names))
            order = Order()
        else:
            _refuse_any(number, flaws(line))
            _refuse_any(number, order.flaws(line))
        yield line
    raise _bad(number, f"{_CUT_SHORT}, before its end line")


def _name_flaws(name: str, earlier: set[Key]) -> Iterator[str]:
    try:
        key = people.name_key(people.checked_name(name))
    except Refusal:
        yield "no person can have this name"
    else:
        if key in earlier:
            yield "this person came earlier in the file"
        earlier.add(key)


def _decoded(raw_lines: Iterable[bytes]) -> Iterator[tuple[int, str]]:
    for number, raw in enumerate(raw_lines, 1):
        if len(raw) > MAX_LINE_BYTES:
            raise _bad(number, "it is longer than any line of an export")
        if number == 1 and b"\0" in raw[:4]:
            raise _bad(number, _NOT_UTF8)
        try:
            text = raw.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            is_cut = error.end == len(error.object)
            raise _bad(number, _CUT_SHORT if is_cut else _NOT_UTF8) from None
        if text.strip():
            yield number, text


def _check_header(number: int, text: str) -> None:
    if not text:
        raise _bad(number, "the file is empty")
    try:
        version = Header.model_validate_json(text).version
    except ValidationError:
        raise _bad(number, "it is not the header that `brain-fight-mcp export --format jsonl` writes") from None
    if version > VERSION:
        raise _bad(number, f"the format is {version} and this release reads up to {VERSION}, so upgrade it")


def _parse(number: int, text: str) -> Line | PersonLine | End:
    try:
        # A key that is not known may be a known one that was damaged, and its value must not vanish.
        return _adapter().validate_json(text, extra="forbid")
    except ValidationError as error:
        fault = error.errors()[0]
    if fault["type"] == "json_invalid":
        raise _bad(number, "it is not valid JSON" if text.endswith("\n") else _CUT_SHORT)
    if not fault["loc"]:
        raise _bad(number, "it is not a bond, debate, room, entry, person or end line")
    field = excerpt(".".join(map(str, fault["loc"][1:])), 80)
    raise _bad(number, f"{field!r} is wrong ({fault['msg']})")


@cache
def _adapter() -> TypeAdapter[Line | PersonLine | End]:
    return TypeAdapter(Annotated[Line | PersonLine | End, Field(discriminator="type")])


def _refuse_any(number: int, found: Iterator[str]) -> None:
    for flaw in found:
        raise _bad(number, flaw)


def _bad(number: int, flaw: str) -> Refusal:
    return Refusal("bad_file", f"Nothing was imported, because of line {number}: {flaw}.")
