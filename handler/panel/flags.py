"""The flags that `review` and `argue` share. Every start of the program builds them, so this imports nothing heavy."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

_MOST_ROUNDS = 25
_MOST_SECONDS = 86_400


def add_panel_commands(command: Callable[[str, str, str], ArgumentParser], path: Callable[[str], Path]) -> None:
    review = command("review", "review", "have a panel of your agents review a change, and report its findings")
    review.add_argument(
        "targets",
        nargs="*",
        metavar="REVISIONS|FILE",
        help="such as main..HEAD, `HEAD src/`, files, or - for a diff on standard input (uncommitted changes)",
    )
    review.add_argument(
        "--fail-on",
        type=str.lower,
        choices=("blocker", "major", "minor"),
        help="exit 1 if an agreed finding is that severe or worse; 2 means that it could not finish",
    )
    argue = command("argue", "argue", "have a panel of your agents argue a question, and report where each ends")
    argue.add_argument("question", nargs="?", metavar="QUESTION")
    argue.add_argument("targets", nargs="*", metavar="FILE", help="files for them to read")
    argue.set_defaults(fail_on=None)
    for parser in (review, argue):
        _add_shared(parser, path)


def _add_shared(parser: ArgumentParser, path: Callable[[str], Path]) -> None:
    parser.set_defaults(failure_status=2)
    parser.add_argument(
        "--agent",
        dest="agents",
        action="append",
        default=[],
        metavar="AGENT",
        help="claude, codex, gemini or NAME=COMMAND; give it two to six times (those on PATH)",
    )
    parser.add_argument("--rounds", type=_rounds, metavar="N", help="the most rounds, counting the openings (3)")
    parser.add_argument("--timeout", type=_seconds, metavar="SECONDS", help="the limit on one turn (600)")
    parser.add_argument("--focus", metavar="TEXT", help="what to look at")
    parser.add_argument("--format", type=str.lower, choices=("text", "markdown", "json"), help="of the report (text)")
    parser.add_argument("-o", "--output", type=path, metavar="FILE", help="where the report goes (standard output)")
    parser.add_argument("--no-page", action="store_true", help="do not serve the room's page")
    parser.add_argument("--resume", metavar="ROOM", help="carry on after a failure or Ctrl-C")


def _rounds(text: str) -> int:
    with suppress(ValueError):
        if 1 <= int(text) <= _MOST_ROUNDS:
            return int(text)
    raise ArgumentTypeError(f"must be a whole number from 1 to {_MOST_ROUNDS}")


def _seconds(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) <= _MOST_SECONDS:
            return float(text)
    raise ArgumentTypeError(f"must be a number of seconds above 0 and up to {_MOST_SECONDS}")
