"""`make deploy` and `make destroy`, against moto."""

import hashlib
import json
import os
import re
import shutil
import uuid
from pathlib import Path

import boto3
import pytest
from moto.cloudformation.models import CloudFormationBackend
from moto.core.exceptions import ServiceException

from infra.aws.__main__ import main
from infra.aws.stack import Stack
from tests.aws.cloud import cloud, create_stack, stack_named
from tests.aws.tooling import make, stand_in
from tests.harness.environment import ROOT

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:moto")

TOKEN, KEY = "HttpTokenSha256", "ModeratorKeySha256"


@pytest.fixture(scope="module", autouse=True)
def _cloud():
    with cloud():
        yield


@pytest.fixture
def name():
    return f"test-{uuid.uuid4().hex[:8]}"


@pytest.fixture
def run(name, tmp_path, monkeypatch, capfd):
    """Runs the script in a checkout with the real template, whose functions are one empty file each."""
    shutil.copy(ROOT / "template.yaml", tmp_path)
    (tmp_path / "infra/aws").mkdir(parents=True)
    (tmp_path / "Makefile").write_text('build-%:\n\ttouch "$(ARTIFACTS_DIR)/empty"\n')
    monkeypatch.chdir(tmp_path)

    def run(command, *arguments):
        capfd.readouterr()
        main([command, name, *arguments])
        return capfd.readouterr().out

    return run


@pytest.fixture
def sam_does(tmp_path, monkeypatch):
    """Puts a script in SAM's place, for the failures that moto cannot cause. It notes its arguments in ./calls."""
    return lambda script: monkeypatch.setenv("PATH", stand_in(tmp_path / "bin", "sam", f'echo "$@" >>calls\n{script}'))


def refusal(run, *arguments):
    with pytest.raises(SystemExit) as stop:
        run(*arguments)
    assert "\n" not in stop.value.code
    return stop.value.code


def shown(output):
    """The hash of each secret in the output, under its parameter's name."""
    found = re.findall(r"^(Connector token|Moderator key): +(\w+)$", output, re.MULTILINE)
    return {TOKEN if "token" in label else KEY: hashlib.sha256(secret.encode()).hexdigest() for label, secret in found}


def sent():
    """The parameters of each deployment that SAM's stand-in was asked for."""
    lines = Path("calls").read_text().splitlines() if Path("calls").exists() else []
    return [dict(re.findall(r'(\w+)="(.*?)"', line)) for line in lines if line.startswith("deploy")]


def unshown():
    return list(Path(".aws-sam/unshown").glob("*"))


def test_a_stack_is_deployed_changed_and_destroyed_by_the_real_sam(sam, run, name, monkeypatch):
    monkeypatch.setenv("PATH", f"{sam.parent}{os.pathsep}{os.environ['PATH']}")
    first = run("deploy", "RetentionDays=never", "Tools=debate,journal", "PublicUrl=https://debates.example.com")
    before = dict(stack_named(name).stack_parameters)
    assert shown(first) == {TOKEN: before[TOKEN], KEY: before[KEY]}
    server = json.loads(first[first.index('{\n  "mcpServers"') :])["mcpServers"]["brain-fight"]
    assert server["url"] == "https://debates.example.com/mcp"
    assert hashlib.sha256(server["headers"]["Authorization"].split()[1].encode()).hexdigest() == before[TOKEN]
    assert (before["RetentionDays"], before["Tools"]) == ("never", "debate,journal")
    assert unshown() == []

    second = run("deploy", "HistoryKeep=5", "PublicUrl=", "--rotate", "key")
    assert list(shown(second)) == [KEY] and shown(second)[KEY] != before[KEY]
    assert stack_named(name).stack_parameters == before | shown(second) | {"HistoryKeep": "5", "PublicUrl": ""}
    assert ".execute-api.us-east-1.amazonaws.com/mcp" in second

    table = re.search(r"delete-table --region us-east-1 --table-name (\S+)", run("destroy", "--no-prompts"))[1]
    assert stack_named(name) is None
    assert table in boto3.Session().client("dynamodb").list_tables()["TableNames"]


def test_a_later_deployment_sends_and_shows_no_secret(run, name, sam_does):
    create_stack(name, "UPDATE_ROLLBACK_COMPLETE")
    sam_does("true")
    output = run("deploy")
    assert sent() == [{}]
    assert shown(output) == {}
    assert "Bearer YOUR_CONNECTOR_TOKEN" in output


@pytest.mark.parametrize(("word", "changed"), [("token", {TOKEN}), ("key", {KEY}), ("both", {TOKEN, KEY})])
def test_rotation_changes_only_what_it_names(run, name, sam_does, word, changed):
    create_stack(name, "CREATE_COMPLETE")
    sam_does("true")
    secrets = shown(run("deploy", "--rotate", word))
    assert sent() == [secrets]
    assert set(secrets) == changed and len(set(secrets.values())) == len(changed)


def interrupt(stack, command, *arguments):
    if command == "deploy":
        raise KeyboardInterrupt
    return True


def test_an_interrupted_deployment_keeps_its_secrets(run, monkeypatch):
    monkeypatch.setattr(Stack, "sam", interrupt)
    assert "again is safe" in refusal(run, "deploy")
    assert set(json.loads(unshown()[0].read_text())) == {"TOKEN", "KEY"}


def test_secrets_are_shown_by_the_next_run_when_the_stack_came_up_after_the_first_one_failed(run, name, sam_does):
    sam_does('[ "$1" = build ]')
    assert "the next `make deploy` sets and shows them" in refusal(run, "deploy")
    assert [path.stat().st_mode & 0o777 for path in unshown()] == [0o600]
    create_stack(name, "CREATE_COMPLETE")
    sam_does("true")
    secrets = shown(run("deploy"))
    assert set(secrets) == {TOKEN, KEY}
    assert sent() == [secrets, secrets]
    assert shown(run("deploy")) == {}


def test_a_hash_that_the_user_gives_is_not_replaced(run, sam_does):
    sam_does('[ "$1" = build ]')
    refusal(run, "deploy", f"{KEY}={'c' * 64}")
    assert sent()[0][KEY] == "c" * 64
    assert list(json.loads(unshown()[0].read_text())) == ["TOKEN"]


@pytest.mark.parametrize(("status", "is_removed"), [("ROLLBACK_COMPLETE", True), ("REVIEW_IN_PROGRESS", False)])
def test_a_stack_that_never_came_up_is_deployed_afresh(run, name, sam_does, status, is_removed):
    create_stack(name, status)
    sam_does('[ "$1" = build ]')
    refusal(run, "deploy")
    assert set(sent()[0]) == {TOKEN, KEY}
    assert (stack_named(name) is None) == is_removed


def test_a_lookup_that_fails_is_not_taken_for_a_missing_stack(run, name, sam_does, monkeypatch):
    class AccessDeniedError(ServiceException):
        code, message = "AccessDenied", "Not allowed."

    def deny(*_):
        raise AccessDeniedError

    create_stack(name, "CREATE_COMPLETE")
    sam_does("true")
    monkeypatch.setattr(CloudFormationBackend, "describe_stacks", deny)
    assert "AccessDenied" in refusal(run, "deploy")
    assert sent() == unshown() == []


def test_a_stack_that_is_still_changing_is_left_alone(run, name, sam_does):
    create_stack(name, "CREATE_IN_PROGRESS")
    sam_does("true")
    assert "CREATE_IN_PROGRESS" in refusal(run, "deploy")
    assert sent() == unshown() == []


def test_a_failed_build_deploys_nothing(run, sam_does):
    sam_does("exit 1")
    assert "build failed" in refusal(run, "deploy")
    assert sent() == unshown() == []


@pytest.mark.parametrize("assignment", ["RetentionDay=3", "RetentionDays"])
def test_a_misspelt_parameter_is_refused_with_the_real_names(run, sam_does, assignment):
    sam_does("true")
    message = refusal(run, "deploy", assignment)
    assert repr(assignment) in message and "HistoryKeep" in message
    assert not Path("calls").exists()


@pytest.mark.parametrize(
    ("unset", "advice"), [("AWS_DEFAULT_REGION", "No AWS region"), ("AWS_ACCESS_KEY_ID", "No AWS credentials")]
)
def test_a_missing_region_or_credentials_gets_one_sentence(run, monkeypatch, unset, advice):
    monkeypatch.delenv(unset)
    assert advice in refusal(run, "deploy")


def test_aws_region_alone_chooses_the_region(run, monkeypatch):
    monkeypatch.delenv("AWS_DEFAULT_REGION")
    monkeypatch.setenv("AWS_REGION", "eu-west-1")
    assert re.fullmatch("There is no stack .*eu-west-1.*", refusal(run, "destroy"))


def test_declining_to_destroy_is_not_reported_as_done(run, name, sam_does):
    create_stack(name, "CREATE_COMPLETE")
    sam_does("true")
    assert "was not deleted" in refusal(run, "destroy")
    assert "--no-prompts" not in Path("calls").read_text()


def test_make_passes_its_variables_to_the_script(sam, name):
    assert "'Nonsense=1' must be NAME=VALUE" in make("deploy", "PARAMS=Tools=all Nonsense=1", "ROTATE=key").stderr
    assert f"There is no stack {name}" in make("destroy", f"STACK={name}").stderr


def test_a_misspelt_time_zone_is_refused_before_anything_is_deployed(run, sam_does):
    sam_does("true")
    assert "Pacific/Auckland" in refusal(run, "deploy", "Timezone=Pacific/Aukland")
    assert not Path("calls").exists()
