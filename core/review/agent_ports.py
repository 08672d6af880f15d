"""What the `review` and `argue` commands need from the machine that they run on."""

from threading import Event
from typing import Protocol

from core.base_model import Model
from core.review.findings_block import Severity

DEFAULT_ROUNDS = 3
DEFAULT_TIMEOUT = 600.0


class Seating(Model):
    """An agent's name in the room, and the words of the command that speaks for it."""

    name: str
    command: tuple[str, ...]


class RunSettings(Model):
    """What `--resume` starts from."""

    seats: tuple[Seating, ...] = ()
    rounds: int = DEFAULT_ROUNDS
    timeout: float = DEFAULT_TIMEOUT
    fail_on: Severity | None = None
    folder: str = "."  # where a person's own commands run


class Stopped(Exception):
    """The agent was told to stop before it had answered."""


class AgentProgram(Protocol):
    def ask(self, prompt: str, follow_up: str | None, stop: Event) -> str:
        """The reply to `follow_up` if the program can resume its conversation, and otherwise to the whole `prompt`.

        A failure is a Refusal that names the agent, the cause and the remedy.
        """
