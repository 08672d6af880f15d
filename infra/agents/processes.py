"""Runs one turn of a program, and leaves nothing of it running."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from tempfile import TemporaryFile
from threading import Event
from typing import IO, NamedTuple

from core.review.agent_ports import Stopped

MAX_OUTPUT_BYTES = 4 * 1024 * 1024
_POLL_SECONDS = 0.05


class Finished(NamedTuple):
    status: int
    output: str
    errors: str
    timed_out: bool = False
    overflowed: bool = False


def run(
    command: Sequence[str], text: str, *, folder: str, environment: Mapping[str, str], timeout: float, stop: Event
) -> Finished:
    # Files, not pipes: a program that never reads, or whose child keeps its output open, cannot block us.
    with TemporaryFile() as given, TemporaryFile() as output, TemporaryFile() as errors:
        given.write(text.encode(errors="replace"))
        given.seek(0)
        deadline = time.monotonic() + timeout
        timed_out = overflowed = False
        process = subprocess.Popen(
            command, stdin=given, stdout=output, stderr=errors, cwd=folder, env=environment, start_new_session=True
        )
        with process, _killed_afterwards(process):
            while process.poll() is None and not timed_out and not overflowed:
                if stop.is_set():
                    raise Stopped
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_POLL_SECONDS)
                timed_out = process.returncode is None and time.monotonic() > deadline
                overflowed = _size(output) > MAX_OUTPUT_BYTES or _size(errors) > 16 * MAX_OUTPUT_BYTES
        return Finished(process.returncode, _ending(output), _ending(errors), timed_out, overflowed)


@contextmanager
def _killed_afterwards(process: subprocess.Popen[bytes]) -> Iterator[None]:
    if sys.platform == "win32":
        try:
            yield
        finally:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
        return
    watcher = None
    try:
        # If we are killed outright, its input closes and it ends the group in our place.
        watch = ["/bin/sh", "-c", f"read line; kill -s KILL -- -{process.pid}"]
        watcher = subprocess.Popen(
            watch,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={},
            start_new_session=True,
        )
        yield
    finally:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        if watcher:
            watcher.kill()
            watcher.communicate()


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def _ending(file: IO[bytes]) -> str:
    file.seek(max(0, _size(file) - MAX_OUTPUT_BYTES))
    return file.read(MAX_OUTPUT_BYTES).decode("utf-8-sig", errors="replace")
