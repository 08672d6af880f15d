"""The environment that tests and their subprocesses run in. It cannot reach AWS or the user's own database."""

import os
import signal
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
COMMAND = str(Path(sys.executable).with_name("brain-fight-mcp"))
UV = str(Path(sys.executable).with_name("uv"))

OFFLINE_AWS = {
    "AWS_ACCESS_KEY_ID": "testing",
    "AWS_SECRET_ACCESS_KEY": "testing",
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_ENDPOINT_URL": "http://127.0.0.1:1",
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    "SAM_CLI_TELEMETRY": "0",
    "NO_PROXY": "127.0.0.1,localhost",
    "no_proxy": "127.0.0.1,localhost",
}


def isolate():
    # make hands its own variables down, which would reach any make that a test runs.
    for name in [name for name in os.environ if name.startswith(("AWS_", "BRAIN_FIGHT_", "MAKE")) or name == "ARGS"]:
        del os.environ[name]
    os.environ.update(OFFLINE_AWS, TZ="UTC")
    if hasattr(time, "tzset"):
        time.tzset()
    # A shell starts a background job with Ctrl-C ignored, and so would start every process that a test interrupts.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def variables(**settings):
    """`variables(history_keep=3)` is `{"BRAIN_FIGHT_HISTORY_KEEP": "3"}`."""
    return {f"BRAIN_FIGHT_{name.upper()}": str(value) for name, value in settings.items()}
