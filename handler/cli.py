"""The `brain-fight-mcp` command. Each subcommand is a module of `handler.commands` with a `run` function."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from core.refusal import Refusal
from handler import __version__
from handler.fast_imports import loading
from handler.panel.flags import add_panel_commands

_HTTP_FLAGS = ("http_host", "http_port", "http_token", "allowed_hosts")
_CLOSED_PIPE = 141  # what a shell reports for a program that SIGPIPE ended


def main(arguments: Sequence[str] | None = None) -> None:
    try:
        try:
            _run(_parse(arguments))
        finally:
            print(end="", flush=True)
    except BrokenPipeError:
        # Or what the pipe refused would be flushed again, loudly, as Python exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(_CLOSED_PIPE)


def _run(options: argparse.Namespace) -> None:
    if options.module == "stdio" and any(getattr(options, flag) for flag in _HTTP_FLAGS):
        print("brain-fight-mcp: Serving on stdio. Add --http for the other flags to take effect.", file=sys.stderr)
    try:
        with loading():
            from handler.settings import read_settings

            settings = read_settings(os.environ, **{flag: getattr(options, flag) for flag in _HTTP_FLAGS})
            command = import_module(f"handler.commands.{options.module}")
        command.run(settings, options)
    except Refusal as refusal:
        message = f"brain-fight-mcp: {refusal.message}"
        if "failure_status" not in options:
            sys.exit(message)
        print(message, file=sys.stderr)
        sys.exit(options.failure_status)
    except KeyboardInterrupt:
        sys.exit(130)


def _parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    """argparse alone refuses the files in `argue QUESTION --rounds 2 FILE`."""
    parser = _parser()
    options, rest = parser.parse_known_args(arguments)
    if rest and ("targets" not in options or any(word.startswith("-") for word in rest)):
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    if rest:
        options.targets += rest
    return options


def _path(text: str) -> Path:
    """A name such as ~backup.jsonl is no one's home folder, and stays as it is."""
    return Path(text).expanduser() if text.startswith(("~/", f"~{os.sep}")) else Path(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="brain-fight-mcp",
        description="An MCP server that directs debates. With no arguments it serves on stdio.",
        epilog="Settings come from BRAIN_FIGHT_ variables, such as BRAIN_FIGHT_DB_PATH. A flag wins over its variable.",
    )
    parser.add_argument("--version", action="version", version=__version__)
    parser.add_argument(
        "--http", dest="module", action="store_const", const="http", default="stdio", help="serve HTTP, with the pages"
    )
    parser.add_argument("--host", dest="http_host", metavar="H", help="the address to listen on (127.0.0.1)")
    parser.add_argument("--port", dest="http_port", metavar="P", help="the port to listen on (8000)")
    parser.add_argument("--token", dest="http_token", metavar="T", help="the connector token that clients must send")
    parser.add_argument("--allowed-hosts", metavar="A,B", help="host names to serve without a token, besides loopback")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    def command(name: str, module: str, summary: str) -> argparse.ArgumentParser:
        subparser = commands.add_parser(name, help=summary, description=summary)
        subparser.set_defaults(module=module)
        return subparser

    add_panel_commands(command, _path)

    retention = command("retention", "retention", "delete whatever has expired")
    retention.add_argument("--dry-run", action="store_true", help="count it, and delete nothing")

    command("create-table", "create_table", "make the DynamoDB table that BRAIN_FIGHT_TABLE names")
    command("skill", "skill", "print a SKILL.md that has an agent join a room")

    doctor = command("doctor", "doctor", "check a running deployment as a client would")
    doctor.add_argument("url", metavar="URL", help="the connector URL")
    doctor.add_argument(
        "--token", dest="http_token", metavar="T", default=argparse.SUPPRESS, help="the connector token, if it has one"
    )

    export = command("export", "exporting", "write everything but credentials")
    export.add_argument("--format", type=str.lower, choices=("jsonl", "csv", "markdown", "ics"), default="jsonl")
    export.add_argument("-o", "--output", type=_path, metavar="FILE", help="where to write (standard output)")
    export.add_argument("--person", metavar="NAME", help="only this person's space, or the owner's with: owner")

    restore = command("import", "importing", "read an export, or the older server's database")
    restore.add_argument("file", type=_path, metavar="FILE")
    restore.add_argument("--allow-expiry", action="store_true", help="go on even if retention would drop some of it")
    restore.add_argument("--person", metavar="NAME", help="only into this person's space, or the owner's with: owner")

    people = command("people", "people", "add, list or remove the people who share this server")
    actions = people.add_subparsers(dest="action", required=True, metavar="ACTION")
    add = actions.add_parser("add", help="give someone a private space, and print their token and key")
    listing = actions.add_parser("list", help="show names, last use and counts")
    remove = actions.add_parser("remove", help="end someone's access, and erase their data")
    remove.add_argument("--yes", action="store_true", help="confirm it")
    for action in (add, remove):
        action.add_argument("name", metavar="NAME")
    for action in (add, listing, remove):
        action.add_argument("--json", action="store_true", help="print JSON")
    return parser
