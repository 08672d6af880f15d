"""Runs use cases against the store, exactly once however many processes race."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC
from random import Random
from typing import Concatenate, ParamSpec, TypeVar

from core.clock import SECOND, Clock, Zone
from core.refusal import Refusal
from core.retention_policy import Policy
from core.store import Conflict, Scrub, Store, busy
from core.unit_of_work import Guest, Work

P = ParamSpec("P")
T = TypeVar("T")

ATTEMPTS = 60
PATIENCE = 10 * SECOND


@dataclass(frozen=True)
class Engine:
    store: Store
    clock: Clock
    policy: Policy = field(default_factory=Policy)
    random: Random = field(default_factory=Random)
    sleep: Callable[[float], None] = time.sleep
    scrubbing: Scrub = Scrub.NOW
    is_snapshot: bool = False  # whether every read sees the store as it was at one moment
    zone: Zone = UTC  # where the person's days begin and end
    guest: Guest | None = None

    def work(self) -> Work:
        return Work(self.store, self.clock(), self.random, self.policy, self.zone, self.guest)

    def run(self, use_case: Callable[Concatenate[Work, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Load, decide and commit, starting over whenever another writer got there first."""
        result, erasures = self.attempt(lambda work: use_case(work, *args, **kwargs))
        self.scrub(erasures)
        return result

    def read(self, use_case: Callable[Concatenate[Work, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """As `run`, but whatever the use case writes is thrown away."""
        return self.attempt(lambda _: use_case(self.work(), *args, **kwargs))[0]

    def attempt(self, use_case: Callable[[Work], T]) -> tuple[T, int]:
        """As `run`, but gives the count of erasures back, so that a long job can scrub once at its end."""
        began = self.clock()
        for attempt in range(ATTEMPTS):
            work = self.work()
            if work.now - began > PATIENCE:
                break
            try:
                result = use_case(work)
                work.commit()
            except Conflict:
                self.sleep(self.random.uniform(0, min(0.002 * 2**attempt, 0.2)))
            else:
                return result, work.erasures
        raise busy()

    def scrub(self, erasures: int) -> None:
        # The commit has happened and must be reported. The next scrub makes up for one that failed.
        if erasures:
            with suppress(Refusal):
                self.store.scrub(erasures, self.scrubbing)
