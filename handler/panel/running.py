"""What `review` and `argue` share: check everything, open or resume the room, run it, and report."""

import signal
import sys
import traceback
from argparse import Namespace
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from core import limits
from core.arena import moderating, repository
from core.arena.creating import Plan, open_room
from core.arena.room import Room, Status
from core.engine import Engine
from core.refusal import Refusal
from core.review import files, panel_rules
from core.review.agent_ports import AgentProgram, RunSettings
from core.review.files import Attachments
from core.review.panel_rules import PanelState
from handler import wiring
from handler.logs import start_logging
from handler.panel.output import Output
from handler.panel.page_server import serving_page
from handler.panel.terminal import Terminal
from handler.panel.turns import Turns
from handler.services import Services
from handler.settings import Settings

FAILED_REVIEW = 1
UNFINISHED = 2

Subject = Callable[[], tuple[str, Attachments]]


def run_panel(settings: Settings, options: Namespace, subject: Subject) -> None:
    """`subject` gives a new room's topic and files."""
    start_logging()
    try:
        with _signals_as_exits():
            status = _run(settings, options, subject)
    except Refusal:
        raise
    except Exception:  # noqa: BLE001 - Python's own status, 1, would pass for a failed review
        traceback.print_exc()
        status = UNFINISHED
    if status:
        sys.exit(status)


def checked_text(what: str, text: str, limit: int) -> str:
    if len(text) > limit:
        raise Refusal("too_long", f"{what} has {len(text):,} characters and the limit is {limit:,}. Shorten it.")
    return files.as_text(text).strip()


def _run(settings: Settings, options: Namespace, subject: Subject) -> int:
    output = Output(options.output, options.format, settings.db_path)
    focus = checked_text("--focus", options.focus or "", limits.CONTEXT)
    machine, terminal = wiring.agent_machine(settings), Terminal()
    with ExitStack() as stack:
        if options.resume is None:
            topic, attachments = subject()
            run = _with_flags(RunSettings(seats=machine.choose_seats(options.agents), folder=str(Path.cwd())), options)
            agents = stack.enter_context(machine.open_agents(run))
            services = _wired(stack, settings)
            plan = Plan(
                topic=topic,
                names=tuple(seat.name for seat in run.seats),
                description=focus or None,
                blind_opening=True,
                max_rounds=0,  # the room's own cap would pause it, where the command ends it
                is_review=options.module == "review",
                attachments=attachments,
            )
            room = services.engine.run(open_room, plan)
            terminal.say(_opening_lines(room, attachments))
        else:
            services = _wired(stack, settings)
            room = _room_to_resume(services.engine, options)
            run = _with_flags(machine.saved_runs.load(room.id) or RunSettings(folder=str(Path.cwd())), options)
            if room.status is Status.COMPLETED:
                return _report(services.engine.run(panel_rules.load_state, room.id), run, output, terminal)
            run = run.but(seats=machine.seats_again(room.names, run.seats, options.agents))
            if options.agents:
                run = run.but(folder=str(Path.cwd()))
            agents = stack.enter_context(machine.open_agents(run))
        stack.enter_context(machine.saved_runs.running(room.id, run))
        if options.resume:
            terminal.say(f"Resuming room {room.id}: {room.topic}")
            services.engine.run(panel_rules.reopen_turn, room.id)
            if focus:
                services.engine.run(moderating.post, room.id, focus)
        if not options.no_page:
            terminal.say(f"Watch or step in: {stack.enter_context(serving_page(services, room.id))}")
        return _report(_play(services, room, run, agents, terminal, options.module), run, output, terminal)


def _play(
    services: Services,
    room: Room,
    run: RunSettings,
    agents: Mapping[str, AgentProgram],
    terminal: Terminal,
    command: str,
) -> PanelState:
    kept = f"The room and its finished turns are kept. Carry on with: brain-fight-mcp {command} --resume {room.id}"
    try:
        return Turns(services, room.id, run, agents, terminal).run()
    except Refusal as refusal:
        if refusal.code == "session_not_found":
            raise Refusal(refusal.code, f"Room {room.id} was deleted, so there is no report.") from None
        raise Refusal(refusal.code, f"{refusal.message}\n{kept}") from None
    except BaseException:
        terminal.say(f"Stopped. {kept}")
        raise


def _report(state: PanelState, run: RunSettings, output: Output, terminal: Terminal) -> int:
    terminal.say("")
    output.write(state)
    if state.review is None:
        return 0
    if run.fail_on and state.review.fails(run.fail_on):
        terminal.say(f"Failing, as an agreed finding is {run.fail_on} or worse.")
        return FAILED_REVIEW
    if names := panel_rules.never_understood(state, state.review):
        terminal.say(f"The review is incomplete: it lacks the findings or votes of {', '.join(names)}.")
        return UNFINISHED if run.fail_on else 0
    return 0


def _wired(stack: ExitStack, settings: Settings) -> Services:
    services = wiring.wire_command(settings)
    stack.enter_context(closing(services.engine.store))
    return services


def _with_flags(run: RunSettings, options: Namespace) -> RunSettings:
    given = {name: value for name in ("rounds", "timeout", "fail_on") if (value := getattr(options, name))}
    return RunSettings.model_validate(dict(run) | given)


def _room_to_resume(engine: Engine, options: Namespace) -> Room:
    if options.targets or getattr(options, "question", None):
        raise Refusal("invalid_argument", "--resume carries on with what the room holds, so name nothing else.")
    try:
        room = engine.run(repository.load, options.resume.strip().rstrip("/").rpartition("/")[2].partition("?")[0])
    except Refusal as refusal:
        if refusal.code == "session_not_found":
            raise Refusal(refusal.code, f"There is no room {options.resume}. A run prints its room's id.") from None
        raise
    command = "review" if room.is_review else "argue"
    if command != options.module:
        raise Refusal("invalid_argument", f"Resume that room with: brain-fight-mcp {command} --resume {room.id}")
    return room


def _opening_lines(room: Room, attachments: Attachments) -> str:
    lines = [room.topic, f"Room {room.id}, with {', '.join(room.names)}"]
    if count := len(attachments.files):
        size = -(-sum(map(files.size_of, attachments.files)) // 1024)
        lines.append(f"Attached: {count} {'file' if count == 1 else 'files'}, {size:,} KB")
    if attachments.left_out:
        lines.append("Left out: " + ", ".join(f"{it.name} ({it.reason})" for it in attachments.left_out))
    return "\n".join(lines)


@contextmanager
def _signals_as_exits() -> Iterator[None]:
    """So that a cancelled job or a closed terminal stops the agents and keeps the room, as Ctrl-C does."""
    numbers = [it for it in signal.Signals if it.name in ("SIGTERM", "SIGHUP")]
    before = {it: signal.getsignal(it) for it in numbers if signal.getsignal(it) != signal.SIG_IGN}
    for number in before:
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
