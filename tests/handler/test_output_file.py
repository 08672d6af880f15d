import signal
import subprocess
import sys
from contextlib import contextmanager

from handler.commands.output_file import replace_file
from tests.harness.environment import ROOT

WRITER = """
import pathlib, signal, sys
from handler.commands.output_file import replace_file

signal.signal(signal.SIGTERM, signal.SIG_DFL)  # coverage puts a handler of its own there

def chunks():
    yield b"private" * 10_000
    print(flush=True)
    sys.stdin.read()

replace_file(pathlib.Path(sys.argv[1]), chunks())
"""


@contextmanager
def half_written(path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", WRITER, path], cwd=ROOT, **pipes) as writer:
        writer.stdout.readline()
        yield writer


def test_a_terminated_export_leaves_nothing(tmp_path):
    with half_written(tmp_path / "backup") as writer:
        writer.terminate()
        assert writer.wait() == 128 + signal.SIGTERM
    assert list(tmp_path.iterdir()) == []


def test_the_next_export_removes_what_a_killed_one_left_but_not_what_a_running_one_has(tmp_path):
    with half_written(tmp_path / "killed") as killed, half_written(tmp_path / "running"):
        killed.kill()
        killed.wait()
        replace_file(tmp_path / "next", [b"whole"])
    assert {it.name for it in tmp_path.iterdir()} == {"running", "next"}


def test_a_format_1_releases_leftover_goes_too_and_a_folder_that_only_looks_like_one_stays(tmp_path):
    for folder, name in ((".export-k3j_x9ab", "backup"), (".export-settings", "notes")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / name).touch()
    replace_file(tmp_path / "backup", [])
    assert {it.name for it in tmp_path.iterdir()} == {"backup", ".export-settings"}
