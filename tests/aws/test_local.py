"""What `make local` builds, run without a container: the artifact alone, with moto in place of DynamoDB Local."""

import json
import subprocess
import sys
import threading
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import yaml

from handler.tools.catalog import GROUPS
from tests.aws.emulator import PYTHON, emulated, install_runtime_client
from tests.aws.tooling import FUNCTIONS, make, stand_in
from tests.handler.web.signin.moderator import AS_BROWSER, signed_in
from tests.harness.assistant import SEED, connect
from tests.harness.dynamo import fresh_table
from tests.harness.environment import ROOT, variables
from tests.harness.gateway import Gateway


def sample(name):
    return json.loads((ROOT / f"infra/aws/events/{name}.json").read_text())


def result_of(response):
    assert response["statusCode"] == 200
    return json.loads(response["body"])["result"]


@pytest.fixture(scope="module")
def local(sam, tmp_path_factory):
    folder = tmp_path_factory.mktemp("local") / "build"
    built = make("local-build", f"LOCAL_BUILD={folder}")
    assert built.returncode == 0, built.stderr
    view = Path(__file__).with_name("sam_view.py")
    return json.loads(subprocess.check_output([PYTHON, "-P", view, folder / "template.yaml"]))


@pytest.fixture(scope="module")
def run(local, moto, tmp_path_factory):
    if sys.platform != "linux":
        pytest.skip("Lambda's artifact and its emulator run only on Linux.")
    client = install_runtime_client(tmp_path_factory.mktemp("runtime"))
    with fresh_table() as table:
        storage = variables(table=table) | {"AWS_ENDPOINT_URL_DYNAMODB": moto}
        yield lambda name, **settings: emulated(local["functions"][name], client, storage | variables(**settings))


@pytest.fixture(scope="module")
def app(run):
    with run("AppFunction") as app:
        yield app


@pytest.fixture(scope="module")
def url(app):
    with Gateway([app]) as gateway:
        threading.Thread(target=gateway.serve_forever, args=(0.05,), daemon=True).start()
        yield gateway.url
        gateway.shutdown()


def test_sam_sends_every_path_to_the_app_and_points_both_functions_at_dynamodb_local(local):
    assert local["routes"] == {"$default": "AppFunction"}
    compose = yaml.safe_load((ROOT / "infra/aws/compose.yaml").read_text())
    for name in FUNCTIONS:
        endpoint = urlsplit(local["functions"][name]["variables"]["AWS_ENDPOINT_URL_DYNAMODB"])
        assert compose["services"][endpoint.hostname]["ports"] == [f"127.0.0.1:8001:{endpoint.port}"]


def test_the_artifact_keeps_itself_warm(run):
    with run("AppFunction") as app:
        assert app.invoke(sample("schedule")) == {"statusCode": 200, "loaded": True}


def test_the_sample_api_events_are_answered(app):
    assert json.loads(app.invoke(sample("health"))["body"])["auth"] is True
    assert len(result_of(app.invoke(sample("list-tools")))["tools"]) == sum(map(len, GROUPS.values()))
    assert json.loads(result_of(app.invoke(sample("start-debate")))["content"][0]["text"])["turn"]["index"] == 1


def test_the_sample_schedule_event_deletes_what_the_other_function_left_open(app, run):
    result_of(app.invoke(sample("start-debate")))
    with run("RetentionFunction", open_stale_days=0) as retention:
        report = retention.invoke(sample("schedule"))
    assert report["finished"] is True
    assert report["removed"]["stale_debates"] == 1


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_artifact_plays_a_whole_debate(url, mode):
    async with connect(f"{url}/mcp?token=local-token", mode=mode) as assistant:
        results = await assistant.play("要不要辞职开面包店？", "devil", seed=SEED, sessionId=mode, domain="career")
        assert len(results) == 5
        assert (await assistant.scores(sessionId=mode, domain="career"))["devilRespect"] == 0.52


async def test_the_artifact_signs_in_and_serves_a_room_with_highlighted_markdown(url):
    async with connect(f"{url}/mcp?token=local-token") as assistant:
        room = await assistant.open_room()
        await assistant.say(room, "Claude", "**Tabs**, see:\n\n```python\nimport this\n```")
    async with signed_in(url, "local-key") as person:
        page = await person.get(f"/rooms/{room}", headers=AS_BROWSER)
        assert "<strong>Tabs</strong>" in page.text
        assert ">import</span>" in page.text
        for path in ("/", "/journal", "/clients", "/.well-known/oauth-authorization-server"):
            assert (await person.get(path, headers=AS_BROWSER)).status_code == 200, path


def test_without_docker_make_local_says_so_and_builds_nothing(sam, tmp_path):
    refused = make("local", f"LOCAL_BUILD={tmp_path / 'build'}", PATH=stand_in(tmp_path, "docker", "exit 1"))
    assert refused.returncode != 0
    assert refused.stderr.startswith("This needs Docker")
    assert not (tmp_path / "build").exists()
