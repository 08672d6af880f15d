"""An export of several spaces: the owner's lines, then each person's after a line that names them."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from core.access import people, spaces
from core.access.people import Member, Person
from core.engine import Engine
from core.refusal import Refusal
from core.transfer.export_format import Line, PersonLine
from core.unit_of_work import Work


def every_space(engine: Engine, lines_of: Callable[[Engine], Iterable[Line]]) -> Iterator[Line | PersonLine]:
    yield from lines_of(engine)
    for person in engine.run(people.everyone):
        yield PersonLine(name=person.name, is_suspended=person.is_suspended)
        yield from lines_of(_space_of(engine, person))


def space_named(engine: Engine, name: str) -> Engine:
    return engine if people.is_owner(name) else _space_of(engine, engine.run(people.named, name))


def sections(lines: Iterable[Line | PersonLine]) -> Iterator[tuple[PersonLine | None, Iterator[Line]]]:
    """Each space's lines, with None for the owner's."""
    heading = None

    def heading_of(line: Line | PersonLine) -> PersonLine | None:
        nonlocal heading
        heading = line if isinstance(line, PersonLine) else heading
        return heading

    for person, group in groupby(lines, heading_of):
        yield person, (line for line in group if not isinstance(line, PersonLine))


def picked(lines: Iterable[Line | PersonLine], name: str, names: list[str]) -> Iterator[Line | PersonLine]:
    """What goes into one space: that person's part of a file that names people, or all of one that does not."""
    is_owner = people.is_owner(name)
    if names and not is_owner and not any(people.same_name(name, other) for other in names):
        raise Refusal("bad_file", f"Nothing was imported: the file holds the spaces of others, and none of {name}.")
    if not names and not is_owner:
        yield PersonLine(name=people.checked_name(name))
    for person, section in sections(lines):
        if not names or people.same_name(name, person.name if person else people.OWNER):
            yield from [person] if person else []
            yield from section


def space_to_fill(engine: Engine, heading: PersonLine | None) -> tuple[Engine, bool]:
    """The space, and whether it had to be made. An export holds no secrets, so a new one needs an invitation."""
    if heading is None:
        return engine, False
    person, is_new = engine.run(_found_or_made, heading)
    return _space_of(engine, person), is_new


def space_to_compare(engine: Engine, heading: PersonLine | None) -> Engine:
    """As `space_to_fill`, but only to read: nothing is made."""
    return spaces.enter(engine, Member(engine.read(_found_or_made, heading)[0], "")) if heading else engine


def _found_or_made(work: Work, heading: PersonLine) -> tuple[Person, bool]:
    if found := people.find_named(work, heading.name):
        return found, False
    person = people.create(work, heading.name).but(is_suspended=heading.is_suspended)
    work.put(person)
    return person, True


def _space_of(engine: Engine, person: Person) -> Engine:
    return spaces.enter(engine, engine.run(people.member, person.id))
