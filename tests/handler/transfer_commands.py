"""Runs `export` and `import` as a person does."""

import os
import pty
import subprocess
from contextlib import suppress

from tests.harness.command import brain_fight


def run(environment, *arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.run(brain_fight(*arguments), env=os.environ | environment, **pipes)


def output(environment, *arguments):
    done = run(environment, *arguments)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout


def complaint(environment, *arguments, **options):
    done = run(environment, *arguments, **options)
    (sentence,) = done.stderr.decode().splitlines()
    assert done.returncode == 1
    return sentence


def on_a_terminal(environment, *arguments):
    """What standard error shows when it is a terminal."""
    screen, terminal = pty.openpty()
    assert run(environment, *arguments, stderr=terminal).returncode == 0
    os.close(terminal)
    shown = b""
    with suppress(OSError):  # how Linux says that the other end has closed
        while chunk := os.read(screen, 4096):
            shown += chunk
    os.close(screen)
    return shown.decode()
