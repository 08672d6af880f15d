"""The built artifact under Lambda's runtime emulator: first calls after the schedule's event, against warm ones."""

import json
import subprocess
import tempfile
from pathlib import Path
from statistics import median

from tests.aws.emulator import PYTHON, emulated, install_runtime_client
from tests.aws.tooling import make
from tests.bench.figures import compare, timed
from tests.harness.dynamo import fresh_table, moto_server
from tests.harness.environment import ROOT, variables
from tests.harness.gateway import api_event
from tests.harness.rpc import tool_call, tool_result
from tests.harness.wire import HEADERS

ROUNDS = 7
REPEATS = 6
SCHEDULE = json.loads((ROOT / "infra/aws/events/schedule.json").read_text())


def start_debate(app, number):
    """In a session of its own, so that a later call does the same work as the first."""
    call = tool_call("start_debate", context="Should I sell the van and go freelance?", sessionId=f"s{number}")
    answer = app.invoke(api_event("POST", "/mcp?token=local-token", HEADERS, json.dumps(call).encode()))
    assert "conflictId" in tool_result(json.loads(answer["body"]))


def journal_page(app, cookie):
    assert app.invoke(api_event("GET", "/journal", {"cookie": cookie, "accept": "text/html"}))["statusCode"] == 200


def sign_in(app):
    form = {"content-type": "application/x-www-form-urlencoded"}
    return "; ".join(
        it.partition(";")[0] for it in app.invoke(api_event("POST", "/signin", form, b"key=local-key"))["cookies"]
    )


def one_round(run):
    """Milliseconds for a cold call, the first and a warm call after the event, and the same two for a page."""
    cold, debates, pages = [], [], []
    with run() as app:
        timed(start_debate, cold)(app, "cold")
        cookie = sign_in(app)
    with run() as app:
        assert app.invoke(SCHEDULE)["loaded"]
        for number in range(REPEATS):
            timed(start_debate, debates)(app, number)
    with run() as app:
        assert app.invoke(SCHEDULE)["loaded"]
        for _ in range(REPEATS):
            timed(journal_page, pages)(app, cookie)
    return cold[0], debates[0], median(debates[1:]), pages[0], median(pages[1:])


def main():
    with tempfile.TemporaryDirectory() as folder, moto_server() as moto:
        make("local-build", f"LOCAL_BUILD={folder}/build").check_returncode()
        view = [PYTHON, "-P", ROOT / "tests/aws/sam_view.py", f"{folder}/build/template.yaml"]
        function = json.loads(subprocess.check_output(view))["functions"]["AppFunction"]
        client = install_runtime_client(Path(folder, "runtime"))

        def on_a_new_table():
            with fresh_table() as table:
                storage = variables(table=table) | {"AWS_ENDPOINT_URL_DYNAMODB": moto}
                return one_round(lambda: emulated(function, client, storage, output=subprocess.DEVNULL))

        rounds = [on_a_new_table() for _ in range(ROUNDS)]
    cold, first, warm, first_page, warm_page = map(median, zip(*rounds, strict=True))
    compare("the first start_debate after the event", first, warm, "a warm one", 2)
    compare("the first journal page after the event", first_page, warm_page, "a warm one", 2)
    compare("the first start_debate with no event", cold, warm, "a warm one")
