import subprocess
import sys

from tests.harness.environment import ROOT

BACKGROUND_JOB = """
import signal, subprocess, sys
from tests.harness.environment import isolate

signal.signal(signal.SIGINT, signal.SIG_IGN)
isolate()
subprocess.run([sys.executable, "-c", "import signal; signal.raise_signal(signal.SIGINT)"])
"""


def test_a_process_can_be_interrupted_when_the_tests_run_as_a_background_job():
    done = subprocess.run([sys.executable, "-c", BACKGROUND_JOB], cwd=ROOT, capture_output=True, text=True, check=True)
    assert "KeyboardInterrupt" in done.stderr
