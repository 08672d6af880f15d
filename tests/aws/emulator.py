"""A built function under Lambda's own runtime client and runtime emulator, as in SAM's container, but on loopback."""

import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx2

from tests.aws.tooling import SAM_BIN
from tests.harness.environment import OFFLINE_AWS

RUNTIME_CLIENT = "awslambdaric==4.2.3"
PYTHON = SAM_BIN / "python"


def install_runtime_client(folder):
    uv = Path(sys.executable).with_name("uv")
    subprocess.run(
        [uv, "pip", "install", "--quiet", "--python", PYTHON, "--target", folder, RUNTIME_CLIENT], check=True
    )
    return folder


class Emulator:
    def __init__(self, client):
        self._client = client

    def invoke(self, event):
        return self._client.post("/2015-03-31/functions/function/invocations", json=event).json()


@contextmanager
def emulated(function, runtime_client, overrides, output=None):
    """`function` is an entry from sam_view.py. With -S, nothing but the artifact can supply an import."""
    (emulator,) = SAM_BIN.parent.glob(
        f"lib/*/site-packages/samcli/local/rapid/aws-lambda-rie-{function['architecture']}"
    )
    front, back = _free_addresses()
    command = [emulator, "--runtime-interface-emulator-address", front, "--runtime-api-address", back]
    command += [PYTHON, "-S", "-B", "-m", "awslambdaric", function["handler"]]
    lambdas_own = {"PYTHONPATH": str(runtime_client), "AWS_LAMBDA_FUNCTION_TIMEOUT": str(function["timeout"])}
    environment = OFFLINE_AWS | lambdas_own | function["variables"] | overrides
    # The emulator says nothing when it starts to listen, so the first connection is retried.
    transport = httpx2.HTTPTransport(retries=6)
    with (
        subprocess.Popen(
            command, cwd=function["code"], env=environment, stdout=output, stderr=output, start_new_session=True
        ) as process,
        httpx2.Client(base_url=f"http://{front}", transport=transport, timeout=60) as client,
    ):
        try:
            yield Emulator(client)
        finally:
            process.send_signal(signal.SIGTERM)


def _free_addresses():
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        return [f"127.0.0.1:{server.getsockname()[1]}" for server in (one, other)]
