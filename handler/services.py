"""What every way in works with."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

import anyio.to_thread

from core.engine import Engine
from core.unit_of_work import Work
from handler.settings import Settings

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class Services:
    settings: Settings
    engine: Engine
    poll_seconds: float = 0.1  # how often a waiting agent looks at its room
    is_remote: bool = False  # whether the store is across a network
    old_copies: Callable[[], list[Path]] = list  # copies of the older server's database that were set aside

    async def run(self, use_case: Callable[Concatenate[Work, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a use case in a thread, since the stores block."""
        return await anyio.to_thread.run_sync(partial(self.engine.run, use_case, *args, **kwargs))

    async def briefly(self, action: Callable[[], T]) -> T:
        """Do something that touches a few records. On a local store a thread would cost more than it does."""
        return await anyio.to_thread.run_sync(action) if self.is_remote else action()
