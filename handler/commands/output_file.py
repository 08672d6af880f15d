"""Replacing a file with private text, so that it is either as it was or whole, and no part is left lying about."""

import os
import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import mkstemp
from typing import BinaryIO

_UNFINISHED = ".brain-fight-export-"
_FORMAT_1_FOLDERS = ".export-????????"


def replace_file(path: Path, chunks: Iterable[bytes]) -> None:
    """Only its owner can read the new file."""
    _remove_leftovers(path)
    with _exiting_cleanly():
        descriptor, name = mkstemp(prefix=_UNFINISHED, dir=path.parent)
        try:
            with os.fdopen(descriptor, "wb") as file:
                _lock(file)
                file.writelines(chunks)
                file.flush()
                os.fsync(descriptor)
            Path(name).replace(path)
        finally:
            Path(name).unlink(missing_ok=True)


def _remove_leftovers(path: Path) -> None:
    """Those of exports that were killed. One that is still running has its file locked."""
    for leftover in path.parent.glob(f"{_UNFINISHED}*"):
        with suppress(OSError):
            with leftover.open("rb") as file:
                _lock(file)
            leftover.unlink()
    for folder in path.parent.glob(_FORMAT_1_FOLDERS):
        with suppress(OSError):
            if not folder.is_symlink() and [it.name for it in folder.iterdir()] == [path.name]:
                (folder / path.name).unlink()
                folder.rmdir()


def _lock(file: BinaryIO) -> None:
    # Windows has no flock and needs none, since it will not delete a file that is open.
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise
        except OSError:
            return  # Some network file systems have no locks.


@contextmanager
def _exiting_cleanly() -> Iterator[None]:
    """By default these signals end the process without running any `finally`."""
    with ExitStack() as stack:
        for number in filter(None, (signal.SIGTERM, getattr(signal, "SIGHUP", None))):
            if signal.getsignal(number) is signal.SIG_DFL:
                signal.signal(number, lambda received, _: sys.exit(128 + received))
                stack.callback(signal.signal, number, signal.SIG_DFL)
        yield
