"""One seat's program: how it is started for a turn, and what is said when it fails."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from threading import Event

from core.refusal import Refusal
from core.review.agent_ports import RunSettings, Seating
from core.review.report import one_line
from infra.agents import processes
from infra.agents.catalog import Program, catalog, events_in
from infra.agents.seating import known_program, program_named

_OURS = "BRAIN_FIGHT_"
_AWS_SECRETS = re.compile(
    r"AWS_(ACCESS_KEY_ID|SECRET_ACCESS_KEY|(SESSION|SECURITY)_TOKEN|CONTAINER_.*|WEB_IDENTITY_.*)"
)
# These would lead a program back to the repository, or make it think that it runs inside another agent.
_OF_THE_CALLER = {
    "OLDPWD",
    "INIT_CWD",
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "CLAUDECODE",
    "CLAUDE_PROJECT_DIR",
}
_ESCAPES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_UNEXPLAINED = "agent_failed"


@contextmanager
def open_agents(settings: RunSettings, data_folder: Path) -> Iterator[dict[str, "Agent"]]:
    """By name. A program that is missing is refused here, before any has run."""
    parent = _outside_the_project(data_folder, Path(settings.folder))
    with TemporaryDirectory(prefix="brain-fight-agents-", dir=parent, ignore_cleanup_errors=True) as top:
        yield {seat.name: Agent(seat, settings, Path(top, f"seat-{at}")) for at, seat in enumerate(settings.seats)}


class Agent:
    def __init__(self, seat: Seating, settings: RunSettings, empty_folder: Path) -> None:
        self._name = seat.name
        self._timeout = settings.timeout
        self._program = known_program(seat.command)
        self._command = (_located(seat, settings.folder), *seat.command[1:])
        self._conversation: str | None = None
        self._servers_off: list[str] | None = None
        self._folder = settings.folder
        # A known program would load the settings, hooks and instructions of the folder that it starts in.
        if program_named(seat.command[0]):
            self._folder = str(empty_folder)
            empty_folder.mkdir()
            for name, text in self._program.files.items() if self._program else ():
                (empty_folder / name).write_text(text, encoding="utf-8")

    def ask(self, prompt: str, follow_up: str | None, stop: Event) -> str:
        if self._program is None:
            finished = self._run(self._command, prompt, stop)
            return self._checked(finished, _ESCAPES.sub("", finished.output), None)
        if self._conversation and follow_up:
            try:
                return self._turn(self._program, follow_up, self._conversation, stop)
            except Refusal as refusal:
                # It may have lost the conversation, which the whole prompt makes good.
                if refusal.code != _UNEXPLAINED:
                    raise
        return self._turn(self._program, prompt, None, stop)

    def _turn(self, program: Program, text: str, conversation: str | None, stop: Event) -> str:
        executable, *model = self._command
        turn = [*map(_long_model_flag, model), *self._without_servers(program, stop)]
        if conversation:
            turn += [it.replace("{id}", conversation) for it in program.resume]
        command = [executable]
        for argument in program.arguments:
            command += turn if argument == "{turn}" else [argument.replace("{folder}", self._folder)]
        finished = self._run(command, program.stand_in.put_in(text) if program.stand_in else text, stop)
        events = list(events_in(finished.output)) or list(events_in(finished.errors))
        error = next(filter(None, (it.pick(events) for it in program.error)), None)
        reply = self._checked(finished, program.reply.pick(events) or "", error)
        self._conversation = program.conversation.pick(events)
        return program.stand_in.take_out(reply) if program.stand_in else reply

    def _without_servers(self, program: Program, stop: Event) -> list[str]:
        if self._servers_off is None and program.list_servers:
            listed = self._run([self._command[0], *program.list_servers], "", stop)
            if listed.status:
                raise self._failure(listed, None)
            names = [str(it["name"]) for it in events_in(listed.output) if isinstance(it, dict) and "name" in it]
            self._servers_off = [it.replace("{name}", name) for name in names for it in program.server_off]
        return self._servers_off or []

    def _run(self, command: Sequence[str], text: str, stop: Event) -> processes.Finished:
        try:
            return processes.run(
                command, text, folder=self._folder, environment=self._environment(), timeout=self._timeout, stop=stop
            )
        except OSError as error:
            raise Refusal(
                "agent_missing",
                f"{self._name} could not be started ({error.strerror}). Check that {command[0]} runs by itself.",
            ) from None

    def _environment(self) -> dict[str, str]:
        program = self._program
        needs_aws = program is not None and bool(os.environ.get(program.needs_aws_if))
        kept = {
            name: value
            for name, value in os.environ.items()
            if not name.upper().startswith(_OURS)
            and name not in _OF_THE_CALLER
            and (needs_aws or not _AWS_SECRETS.fullmatch(name))
        }
        return kept | {"PWD": self._folder, "NO_COLOR": "1"} | (program.environment if program else {})

    def _checked(self, finished: processes.Finished, reply: str, error: str | None) -> str:
        if finished.status or finished.timed_out or finished.overflowed or error or not reply.strip():
            raise self._failure(finished, error)
        return reply.strip().encode(errors="replace").decode()

    def _failure(self, finished: processes.Finished, error: str | None) -> Refusal:
        name, program = self._name, self._program
        complaint = one_line(_ESCAPES.sub("", error or finished.errors.strip() or finished.output))
        shown = complaint[:300] if error else complaint[-300:]
        said = f" It said: {shown}" if shown else ""
        by_hand = f"Run {Path(self._command[0]).name} by itself to see why"
        if finished.overflowed:
            return Refusal("agent_overflowed", f"{name} printed far too much, and was stopped. {by_hand}.")
        if finished.timed_out:
            late = f"{name} timed out, with no answer in {self._timeout:g} seconds"
            return Refusal("agent_slow", f"{late}. Raise --timeout, or give it less to read.{said}")
        if cause := catalog().cause_of(complaint[-2_000:]):
            remedy = cause.remedy.format(
                name=name,
                sign_in=program.sign_in if program else "Sign it in, or give it its key",
                upgrade=f"Upgrade it: {program.install}" if program else "Check the command",
            )
            return Refusal("agent_refused", f"{name} {cause.cause}. {remedy}.{said}")
        if finished.status or error:
            return Refusal(_UNEXPLAINED, f"{name} failed with exit status {finished.status}. {by_hand}.{said}")
        remedy = by_hand if program else "It must read the prompt on standard input, and answer on standard output"
        return Refusal("agent_silent", f"{name} answered nothing. {remedy}.{said}")


def _outside_the_project(data_folder: Path, start: Path) -> Path | None:
    """Programs also load settings from the folders above their own, so the person's is safer than the shared one."""
    project = next((it for it in (start, *start.parents) if (it / ".git").exists()), start)
    for folder in (data_folder.resolve(), Path(gettempdir()).resolve(), Path.home()):
        if not folder.is_relative_to(project):
            with suppress(OSError):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if os.access(folder, os.W_OK) and folder.is_dir():
                return folder
    return None


def _located(seat: Seating, folder: str) -> str:
    word = seat.command[0]
    if found := shutil.which(str(Path(folder, word)) if "/" in word or os.sep in word else word):
        return str(Path(found).absolute())
    program = program_named(word)
    remedy = f"Install it with `{program.install}`" if program else "Check its path, and that it is executable"
    raise Refusal("agent_missing", f"{seat.name} cannot run: the program {word} was not found. {remedy}.")


def _long_model_flag(word: str) -> str:
    """All of the known programs take this spelling."""
    return "--model" if word == "-m" else word
