"""What every way in works with."""

import operator
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

import anyio.to_thread

from core.access import spaces
from core.access.people import Member, Person
from core.engine import Engine
from core.refusal import Refusal
from core.store import WouldWait
from core.unit_of_work import Work
from handler.settings import Settings

P = ParamSpec("P")
T = TypeVar("T")


async def _fetch_nothing(client_id: str) -> bytes:
    raise Refusal("client_document_unreachable", "This server fetches no client's document.")


@dataclass(frozen=True)
class Services:
    settings: Settings
    engine: Engine
    poll_seconds: float = 0.1  # how often a waiting agent looks at its room
    is_remote: bool = False  # whether the store is across a network
    old_copies: Callable[[], list[Path]] = list  # copies of the older server's database that were set aside
    person: Person | None = None  # whose space the engine is in; None for the owner's
    hurried: Callable[[Callable[[], Any]], Any] = operator.call  # raises WouldWait rather than wait for a lock
    stopping: threading.Event = field(default_factory=threading.Event)  # set once the process is about to end
    fetch_document: Callable[[str], Awaitable[bytes]] = _fetch_nothing  # an OAuth client's metadata, by its id
    afterwards: Callable[[Callable[[], None]], None] = operator.call  # may put an action off until after the answer

    def for_member(self, member: Member | None) -> "Services":
        """These services in a person's space, for one request. None stands for the owner."""
        if member is None:
            return self.shared
        engine = spaces.enter(self.engine, member, self.settings.space_bytes)
        return replace(self, engine=engine, person=member.person, old_copies=list)

    @property
    def shared(self) -> "Services":
        """Outside any person's space: where sign-ins, OAuth's records and the people themselves are kept."""
        return replace(self, engine=spaces.leave(self.engine), person=None) if self.person else self

    async def run(self, use_case: Callable[Concatenate[Work, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a use case in a thread, since the stores block."""
        return await anyio.to_thread.run_sync(partial(self.engine.run, use_case, *args, **kwargs))

    async def briefly(self, action: Callable[[], T]) -> T:
        """Do something that touches a few records. On a local store a thread would cost more than it does.

        If the store is locked it starts again in a thread, so that no other request waits with it.
        """
        if not self.is_remote:
            with suppress(WouldWait):
                return cast(T, self.hurried(action))
        return await anyio.to_thread.run_sync(action)
