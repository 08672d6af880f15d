"""The state of a room: the one small record that every change writes and every waiter polls."""

import unicodedata
from enum import StrEnum

from core.arena import keys
from core.base_model import Model
from core.refusal import Refusal
from core.store import Due, Key, Queue
from core.unit_of_work import Stored

USER = "user"
SYSTEM = "system"
ALL = "all"
DRAW = "draw"
RESERVED = (USER, "moderator", SYSTEM, ALL, DRAW)

MAX_AGENTS = 6
MAX_PER_TURN = 10
DEFAULT_ROUNDS = 25


class Status(StrEnum):
    ACTIVE = "active"
    PAUSED = "paused"
    COMPLETED = "completed"


class Agent(Model):
    name: str
    last_heard: int = 0  # the latest entry by anyone else
    last_alert: int = 0  # the latest moderator message or notice meant for this agent
    turn_began: int = 0  # where the log stood when its latest finished turn began
    last_send: str = ""  # a fingerprint
    must_restate: bool = False  # its latest findings block could not be read, and it is asked once more
    guest: str = ""  # the hash of the token that alone may use this seat


class EndRequest(Model):
    agent: str
    objectors: tuple[str, ...] = ()
    entry_id: int = 0
    repeated_by: tuple[str, ...] = ()  # the author of each later summary


class Room(Stored):
    id: str
    topic: str
    agents: tuple[Agent, ...]
    created_at: int
    active_at: int
    debate_id: str | None = None
    is_review: bool = False
    has_files: bool = False  # attached, or listed as left out

    status: Status = Status.ACTIVE
    turn: str  # a name, USER or ALL; a pause leaves it as it is, to be restored
    due_agent: str | None = None  # who gets the turn back from the user
    turn_began: int = 0
    said_this_turn: int = 0
    turns_done: int = 0
    max_rounds: int = DEFAULT_ROUNDS
    turn_cap: int = 0

    cursor: int = 0
    messages: int | None = None  # the entries that are not notices; format 1 did not count them
    reopened: int = 0  # the entry that last reopened the room
    held: int = 0
    is_turn_held: bool = False  # a held message ends the saved turn
    opened: tuple[str, ...] = ()  # whose blind openings are in
    end_request: EndRequest | None = None
    winner: str | None = None  # a name or DRAW

    @property
    def key(self) -> Key:
        return keys.of(self.id, keys.HEAD)

    @property
    def due(self) -> Due | None:
        return Due(Queue.ROOM, self.active_at) if self.status is Status.COMPLETED else None

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(agent.name for agent in self.agents)

    @property
    def current_turn(self) -> str | None:
        return {Status.ACTIVE: self.turn, Status.PAUSED: USER}.get(self.status)

    @property
    def next_turn(self) -> str:
        """Whose turn it is once what is held has been delivered."""
        if self.turn == ALL and self.can_deliver:
            return self.names[0]
        return self.after(self.turn) if self.is_turn_held else self.turn

    @property
    def can_deliver(self) -> bool:
        """Whether what is held may go into the log without cutting a blind round short."""
        return self.turn != ALL or len(self.opened) == len(self.agents)

    @property
    def message_count(self) -> int | None:
        return self.messages if self.cursor else 0

    @property
    def paused_turn(self) -> str | None:
        return self.turn if self.status is Status.PAUSED else None

    @property
    def is_at_cap(self) -> bool:
        return self.max_rounds > 0 and self.turns_done >= self.turn_cap

    def agent(self, name: str) -> Agent:
        for agent in self.agents:
            if same_name(agent.name, name):
                return agent
        raise Refusal(
            "unknown_agent",
            f"Nobody in this room has that name. Use one of: {', '.join(self.names)}.",
            agents=self.names,
        )

    def seats_guest(self, pass_id: str) -> bool:
        return any(agent.guest == pass_id for agent in self.agents)

    def without_guests(self) -> "Room":
        return self.but(agents=tuple(agent.but(guest="") for agent in self.agents))

    def after(self, name: str) -> str:
        return self.names[(self.names.index(name) + 1) % len(self.names)]

    def with_agent(self, agent: Agent) -> "Room":
        return self.but(agents=tuple(agent if held.name == agent.name else held for held in self.agents))

    def with_rounds_granted(self) -> "Room":
        return self.but(turn_cap=self.turns_done + self.max_rounds * len(self.agents))

    def owes_opening(self, name: str) -> bool:
        return self.turn == ALL and name not in self.opened

    def may_object(self, name: str) -> bool:
        """Not while it owes an opening, which is what its next message would be."""
        request = self.end_request
        return request is not None and name not in (request.agent, *request.objectors) and not self.owes_opening(name)

    def may_finish_turn(self, name: str) -> bool:
        return self.turn == name and not self.is_turn_held and self.end_request is None

    def may_speak(self, name: str) -> bool:
        """Whether the room is waiting on this agent."""
        is_expected = self.turn == name or self.owes_opening(name)
        return is_expected and self.status is Status.ACTIVE and self.end_request is None


def same_name(one: str, other: str) -> bool:
    return _bare(one) == _bare(other)


def _bare(name: str) -> str:
    """Without case, outer spaces or tricks of Unicode, so that no name can pass for a reserved one."""
    visible = (letter for letter in unicodedata.normalize("NFKC", name) if unicodedata.category(letter) != "Cf")
    return "".join(visible).strip().casefold()
