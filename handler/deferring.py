"""Work that no answer depends on, done in a thread once the answer has gone."""

import threading
from collections.abc import Callable
from queue import SimpleQueue

# A model takes seconds over its next call, and a script's burst of calls shares one batch of deletions.
DELAY_SECONDS = 0.1


class Deferrer:
    """Runs actions in order. They must not raise."""

    def __init__(self) -> None:
        self._actions: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def defer(self, action: Callable[[], None]) -> None:
        self._actions.put(action)

    def close(self) -> None:
        """Waits for all that was deferred."""
        self._actions.put(None)
        self._closing.set()
        self._thread.join()

    def _work(self) -> None:
        is_idle = True
        while action := self._actions.get():
            if is_idle:
                self._closing.wait(DELAY_SECONDS)
            is_idle = self._actions.empty()
            action()
