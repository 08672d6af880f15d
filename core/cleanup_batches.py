"""The unit of tidying: one bounded commit that says what it removed and whether more is left."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from core.engine import Engine
from core.store import Key
from core.unit_of_work import Work

# Ten records at their largest fill a DynamoDB transaction.
BATCH = 10


class Progress(NamedTuple):
    removed: Counter[str]
    has_more: bool = False


Chore = Callable[[Work, Key, int], Progress]


def batch_of(chore: Chore, key: Key) -> Callable[[Work], Progress]:
    return lambda work: chore(work, key, BATCH)


class CleanupRun:
    """Runs chores until a deadline, and scrubs the store once at the end."""

    def __init__(self, engine: Engine, deadline: int | None) -> None:
        self.removed: Counter[str] = Counter()
        self.erasures = 0
        self._engine = engine
        self._deadline = deadline

    def __enter__(self) -> "CleanupRun":
        return self

    def __exit__(self, *_: object) -> None:
        self._engine.scrub(self.erasures)

    @property
    def is_over(self) -> bool:
        return self._deadline is not None and self._engine.clock() >= self._deadline

    def step(self, chore: Callable[[Work], Progress], space: Engine | None = None) -> bool:
        """Do one batch, in another space if one is given, and say whether more is left."""
        progress, erasures = (space or self._engine).attempt(chore)
        self.removed += progress.removed
        self.erasures += erasures
        return progress.has_more

    def finish(self, chore: Chore, key: Key, space: Engine | None = None) -> bool:
        """Do batches until none is left, and say whether that happened in time."""
        while not self.is_over:
            if not self.step(batch_of(chore, key), space):
                return True
        return False
