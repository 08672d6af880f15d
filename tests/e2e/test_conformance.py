"""The official conformance suite. docs/conformance.md says which of its scenarios apply, and why the rest do not."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from tests.harness.assistant import connect
from tests.harness.environment import ROOT, variables
from tests.harness.http import running
from tests.harness.programs import node_project

pytestmark = pytest.mark.programs

TYPESCRIPT = Path(__file__).with_name("typescript")
SUITE = TYPESCRIPT / "node_modules/@modelcontextprotocol/conformance/dist/index.js"


def listed_under(heading):
    section = (ROOT / "docs/conformance.md").read_text().split(f"## {heading}\n")[1].split("\n## ")[0]
    return {name for row in re.findall(r"^\|(.*?)\|", section, re.MULTILINE) for name in re.findall("`(.*?)`", row)}


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with running(variables(db_path=tmp_path_factory.mktemp("conformance") / "state.sqlite3")) as server:
        yield f"{server.url}/mcp"


@pytest.fixture(scope="module")
def checks(url, tmp_path_factory):
    """Each scenario's checks. The suite's exit status is no use, since it counts scenarios that do not apply."""
    node, results = node_project(TYPESCRIPT, version=22), tmp_path_factory.mktemp("results")
    subprocess.run([node, SUITE, "server", "--url", url, "--suite", "all", "-o", results], timeout=300)
    return {
        re.fullmatch(r"server-(.*)-\d{4}-\d\d-\d\dT.*", path.parent.name)[1]: json.loads(path.read_text())
        for path in results.glob("*/checks.json")
    }


def statuses(checks):
    return {check["status"] for check in checks} - {"INFO"}


def test_every_scenario_that_applies_passes(checks):
    assert {name: statuses(checks[name]) for name in listed_under("Passed")} == {
        name: {"SUCCESS"} for name in checks.keys() - listed_under("Not applicable")
    }


def test_the_rest_ask_for_a_fixture_a_session_or_a_method_that_is_not_offered(checks):
    absent = re.compile("No tool is named|Tool '.*' not found|no such (prompt|resource)|Method not found")
    for name in listed_under("Not applicable"):
        failures = [check["errorMessage"] for check in checks[name] if check["status"] == "FAILURE"]
        assert all(map(absent.search, failures)), failures
        assert "SUCCESS" not in statuses(checks[name]), f"{name} applies now"


async def test_the_methods_that_are_not_offered_are_not_advertised(url):
    async with connect(url, mode="legacy") as assistant:
        offered = assistant.client.server_capabilities
    assert (offered.logging, offered.completions, bool(offered.resources.subscribe)) == (None, None, False)
