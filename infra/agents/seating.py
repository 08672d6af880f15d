"""Turns `--agent` flags into seats."""

import os
import re
import shlex
import shutil
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from core.arena.room import MAX_AGENTS, same_name
from core.refusal import Refusal
from core.review.agent_ports import Seating
from infra.agents.catalog import Program, catalog

_NAME = re.compile(r"\w[\w .:+-]{0,39}")


def choose_seats(flags: Sequence[str]) -> tuple[Seating, ...]:
    """Without flags, the known programs on PATH. If there is only one, it sits twice."""
    if not flags:
        found = [name for name in catalog().programs if shutil.which(name)]
        if not found:
            raise Refusal(
                "no_agent",
                f"No agent was found: none of {', '.join(catalog().programs)} is on PATH. "
                "Install one, or name two commands with --agent NAME=COMMAND.",
            )
        flags = found if len(found) > 1 else found * 2
    if not 2 <= len(flags) <= MAX_AGENTS:
        raise _bad(
            f"A panel has 2 to {MAX_AGENTS} agents, not {len(flags)}. Give --agent for each; a program may sit twice."
        )
    seats, numbers = [], Counter[str]()
    for flag in flags:
        seat = _seat(flag)
        if "=" not in flag and flags.count(flag) > 1:
            numbers[flag] += 1
            seat = seat.but(name=f"{seat.name}-{numbers[flag]}")
        seats.append(seat)
    return tuple(seats)


def seats_again(names: Sequence[str], saved: Sequence[Seating], flags: Sequence[str]) -> tuple[Seating, ...]:
    """The seats of a room that is resumed: as they were, but for those that a flag names."""
    given = [_seat(flag) for flag in flags]
    for seat in given:
        if not any(_is_for(seat, name) for name in names):
            raise _bad(f"The room has no agent {seat.name}. Its agents are {', '.join(names)}.")
    known = [Seating(name=program, command=(program,)) for program in catalog().programs]
    seats = []
    for name in names:
        found = next((it for it in (*given, *saved, *known) if _is_for(it, name)), None)
        if found is None:
            raise _bad(f"The command for {name} is not saved on this machine. Add --agent {name}=COMMAND.")
        seats.append(found.but(name=name))
    return tuple(seats)


def known_program(command: Sequence[str]) -> Program | None:
    """A known program alone, or with only a model chosen. Any other command is run as it was written."""
    is_bare = re.fullmatch(r"|(-m|--model)\0[^\0]+|--model=[^\0]+", "\0".join(command[1:]))
    return program_named(command[0]) if is_bare else None


def program_named(word: str) -> Program | None:
    return catalog().programs.get(Path(word).stem if os.name == "nt" else Path(word).name)


def _is_for(seat: Seating, name: str) -> bool:
    is_numbered = seat.command == (seat.name,) and re.fullmatch(rf"{re.escape(seat.name)}-\d", name) is not None
    return is_numbered or same_name(seat.name, name)


def _seat(flag: str) -> Seating:
    name, equals, line = flag.partition("=")
    name = name.strip()
    if not equals:
        if name.lower() not in catalog().programs:
            raise _bad(
                f"--agent {flag} is not one of {', '.join(catalog().programs)}. For another, write NAME=COMMAND."
            )
        return Seating(name=name.lower(), command=(name.lower(),))
    if not _NAME.fullmatch(name):
        raise _bad("In --agent NAME=COMMAND, the name is 1 to 40 letters, digits, spaces or any of . : + - _")
    try:
        words = shlex.split(line.replace("\\", "\\\\") if os.name == "nt" else line)
    except ValueError as error:
        raise _bad(f"The command for {name} cannot be split into words: {str(error).lower()}.") from None
    if not words:
        raise _bad(f"--agent {name}= needs a command after the equals sign.")
    words = [os.path.expanduser(word) if word.startswith("~/") else word for word in words]  # noqa: PTH111
    return Seating(name=name, command=tuple(words))


def _bad(message: str) -> Refusal:
    return Refusal("invalid_argument", message)
