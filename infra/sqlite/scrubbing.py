"""Empties the write-ahead log, where deleted text lingers, and gives space back."""

import threading
import time
from contextlib import suppress

from core.refusal import Refusal
from core.store import Scrub
from infra.sqlite.file import BUSY_SECONDS, SqliteFile, empty_log, waiting

VACUUM_PAGES = 1024
CHECKPOINT_SECONDS = 1
HURRIED_CHECKPOINT_SECONDS = 0.05
# A scrub waits for the disk three times, so a burst of those that can be put off shares one.
BURST_SECONDS = 1


class Scrubber:
    def __init__(self, file: SqliteFile, vacuum_after: int | None) -> None:
        self._file = file
        self._vacuum_after = vacuum_after
        self._lock = threading.Lock()  # never held while waiting for another program
        self._catching_up = threading.Lock()
        self._deletions = 0
        self._burst_ends = 0.0
        self._put_off: threading.Timer | None = None

    def scrub(self, deletions: int, how: Scrub) -> None:
        with self._lock:
            self._deletions += deletions
            is_due = how is not Scrub.SOON or time.monotonic() >= self._burst_ends
        # What a hurried caller could not finish, the timer's thread has time for.
        if not is_due or (not self._scrub(how) and self._file.is_hurried):
            self._put_it_off()

    def catch_up(self) -> None:
        """Do now whatever was put off. The next scrub makes up for one that fails."""
        with self._catching_up, suppress(Refusal):
            if self._put_off:
                self._scrub(Scrub.NOW)

    def _put_it_off(self) -> None:
        with self._lock:
            if self._put_off is None:
                self._put_off = threading.Timer(self._burst_ends - time.monotonic(), self.catch_up)
                self._put_off.start()

    def _scrub(self, how: Scrub) -> bool:
        """Whether the log was emptied."""
        with self._lock:
            if self._put_off:
                self._put_off.cancel()
            self._put_off, self._burst_ends = None, time.monotonic() + BURST_SECONDS
            deletions, self._deletions = self._deletions, 0
        try:
            total = self._vacuum_if_due(deletions, how)
            is_emptied = self._empty_log()
            if is_emptied or not self._file.is_hurried:
                # The first write to an emptied log waits for the disk. Written last, this spares the next call that.
                with self._file.transaction() as connection:
                    connection.execute("UPDATE upkeep SET deletions = ?", (total,))
                deletions = 0
            return is_emptied
        finally:
            with self._lock:
                self._deletions += deletions

    def _vacuum_if_due(self, deletions: int, how: Scrub) -> int:
        """Gives the number of deletions since the last vacuum."""
        total: int = self._file.query("SELECT deletions FROM upkeep", ())[0][0] + deletions
        if self._vacuum_after is None or total < max(1, self._vacuum_after):
            return total
        script = "VACUUM" if how is Scrub.THOROUGH else f"PRAGMA incremental_vacuum({VACUUM_PAGES})"
        # A script commits first, so the transaction only waits its turn without holding up reads.
        with self._file.transaction() as connection, waiting(connection, BUSY_SECONDS):
            connection.executescript(script)
        return 0

    def _empty_log(self) -> bool:
        """If another program keeps reading, this gives up, and the next scrub does it."""
        give_up = time.monotonic() + (HURRIED_CHECKPOINT_SECONDS if self._file.is_hurried else CHECKPOINT_SECONDS)
        while True:
            with self._file.connected() as connection:
                if empty_log(connection, 0.02):
                    return True
            if time.monotonic() >= give_up:
                return False
            # SQLite waits for readers and writers, but not for another checkpoint.
            time.sleep(0.005)
