"""What `--resume` needs, in a file on this machine.

Commands are never kept in the room: a shared table or an imported file could then choose what is run here.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from core.refusal import Refusal
from core.review.agent_ports import RunSettings


class SavedRuns:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def load(self, room_id: str) -> RunSettings | None:
        try:
            return RunSettings.model_validate_json(self._path(room_id).read_bytes())
        except (OSError, ValueError):
            return None

    @contextmanager
    def running(self, room_id: str, settings: RunSettings) -> Iterator[None]:
        """Keeps the settings unless the run finishes, and keeps a second command out of the room meanwhile."""
        path = self._path(room_id)
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
        except OSError as error:
            raise Refusal("bad_file", f"{path} cannot be written ({error.strerror}).") from None
        with os.fdopen(descriptor, "r+b", buffering=0) as file:
            _lock(descriptor, room_id)
            file.truncate()
            file.write(settings.model_dump_json().encode())
            yield
        with suppress(OSError):
            path.unlink()

    def _path(self, room_id: str) -> Path:
        return self._folder / f"{room_id}.json"


def _lock(descriptor: int, room_id: str) -> None:
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Refusal("busy", f"Another command is running room {room_id}. Wait for it, or stop it.") from None
