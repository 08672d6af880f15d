"""A program written against a release keeps working. `surface.py` recorded what each release offered."""

import os
import subprocess
import sys
from functools import reduce
from importlib import import_module

import pytest

from brain_fight.old_names import MODULES, NAMES
from tests.brain_fight.surface import parameters
from tests.harness.environment import ROOT

RELEASED = (ROOT / "tests/fixtures/released-names.txt").read_text().splitlines()


def accepts(now, released):
    """Whether every call that fitted the released parameters still fits."""
    positional = [name.rstrip("=") for name in released[: released.index("*")]]
    return (
        [name.rstrip("=") for name in now[: len(positional)]] == positional
        and all(name in now or f"{name}=" in now for name in released)
        and all(name.endswith("=") or name in released for name in now)
    )


def breakage(line):
    place, *released = line.split()
    module, _, name = place.partition(":")
    try:
        thing = reduce(getattr, name.split("."), import_module(module))
    except (ImportError, AttributeError) as error:
        return f"{place}: {error}"
    now = parameters(thing)
    return f"{place} took {released} and takes {now}" if released and not (now and accepts(now, released)) else None


def test_every_released_name_is_importable_and_takes_the_arguments_that_it_took(monkeypatch):
    monkeypatch.setenv("BRAIN_FIGHT_TABLE", "never-read")
    monkeypatch.setattr("handler.logs.start_logging", lambda: None)
    assert len(RELEASED) > 1000
    assert list(filter(None, map(breakage, RELEASED))) == []


@pytest.mark.parametrize(
    "line",
    [
        "core.gone:Key",
        "core.store:Gone",
        "core.refusal:Refusal name message *",
        "core.refusal:Refusal code message= *",
        "core.refusal:Refusal code *",
        "core.refusal:Refusal code message * status",
    ],
)
def test_a_lost_name_or_a_changed_call_would_be_noticed(line):
    assert breakage(line)


def test_an_old_module_is_the_new_one_whichever_is_imported_first():
    program = "import core.debate.safety as old, core.safety.screen as new; from core.chore import Shift; "
    program += "print(old is new, Shift.__name__)"
    shown = subprocess.check_output([sys.executable, "-c", program], text=True, env=os.environ)
    assert shown.split() == ["True", "CleanupRun"]


def test_the_table_hides_no_real_file_and_names_only_real_ones():
    def exists(module):
        return (ROOT / module.replace(".", "/")).with_suffix(".py").exists()

    assert [module for module in MODULES if exists(module)] == []
    assert [module for module in (*MODULES.values(), *NAMES) if not exists(module)] == []
