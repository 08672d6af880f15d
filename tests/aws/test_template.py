import json
import re
import subprocess

import pytest

from handler.settings import Settings, read_settings, variable
from handler.tools.call_context import ALLOWANCE
from infra.dynamodb import TABLE
from tests.aws.tooling import FUNCTIONS, PARAMETERS, RESOURCES, TEMPLATE, properties
from tests.harness.environment import ROOT, variables
from tests.harness.gateway import Instance

SHARED = TEMPLATE["Globals"]["Function"]
HASHES = {"HttpTokenSha256": "a" * 64, "ModeratorKeySha256": "b" * 64}
RETENTION = ["OpenStaleDays", "RetentionDays", "HistoryKeep", "OutcomeKeep", "ArenaRetentionDays", "ArenaIdleMinutes"]
TYPED = ["never", "0", "3", "2.5", "999999", "999999999", "-1", "1e9", "soon", "all", "debate,arena", "debates", ""]
TYPED += ["https://debates.example.com", "https://example.com/path", "example.com", "C" * 64, "c" * 63]
TYPED += ["UTC", "Pacific/Auckland", "America/Argentina/Buenos_Aires", "Auckland"]


def references(function):
    """Each variable, and the parameter or resource that it is set from."""
    own = properties(function).get("Environment", {"Variables": {}})
    return {name: value["Ref"] for name, value in (SHARED["Environment"]["Variables"] | own["Variables"]).items()}


def settings_of(function, **given):
    values = {name: parameter.get("Default") for name, parameter in PARAMETERS.items()} | HASHES | {"Table": "table"}
    return read_settings({name: (values | given)[source] for name, source in references(function).items()})


def accepts(parameter, value):
    return re.fullmatch(PARAMETERS[parameter]["AllowedPattern"], value) is not None


@pytest.mark.parametrize("function", FUNCTIONS)
def test_every_variable_is_a_real_setting_and_comes_from_the_parameter_of_its_name(function):
    assert set(references(function)) <= {variable(name) for name in Settings.model_fields}
    for name, source in references(function).items():
        assert name.removeprefix("BRAIN_FIGHT_").replace("_", "") == source.upper()


def test_a_stack_with_no_overrides_has_the_same_settings_as_a_laptop():
    assert settings_of("RetentionFunction") == Settings(table="table")
    assert settings_of("AppFunction") == Settings(
        table="table", http_token_sha256="a" * 64, moderator_key_sha256="b" * 64
    )


@pytest.mark.parametrize("parameter", sorted(set(references("AppFunction").values()) - {"Table"}))
def test_no_value_that_cloudformation_accepts_stops_the_function_from_starting(parameter):
    accepted = [value for value in TYPED if accepts(parameter, value)]
    assert 0 < len(accepted) < len(TYPED)
    for value in accepted:
        settings_of("AppFunction", **{parameter: value})


@pytest.mark.parametrize("parameter", RETENTION)
def test_a_retention_parameter_takes_never_and_reaches_both_functions(parameter):
    assert accepts(parameter, "never") and accepts(parameter, "3")
    app, retention = (settings_of(function, **{parameter: "3"}).policy for function in FUNCTIONS)
    assert app == retention != Settings().policy


def test_the_table_is_the_one_that_create_table_makes_with_backups_and_outlives_the_stack():
    table = dict(properties("Table"))
    assert table.pop("PointInTimeRecoverySpecification")["PointInTimeRecoveryEnabled"] is True
    assert table == TABLE
    assert RESOURCES["Table"]["DeletionPolicy"] == "RetainExceptOnCreate"
    assert RESOURCES["Table"]["UpdateReplacePolicy"] == "Retain"


def test_the_schedule_that_keeps_the_app_warm_is_on_unless_switched_off_and_sends_the_plain_event():
    schedule = properties("AppFunction")["Events"]["Warm"]["Properties"]
    assert schedule == {"Schedule": "rate(5 minutes)", "State": {"Fn::If": ["KeepsWarm", "ENABLED", "DISABLED"]}}
    assert TEMPLATE["Conditions"]["KeepsWarm"] == {
        "Fn::Equals": [{"Ref": "KeepWarm"}, PARAMETERS["KeepWarm"]["Default"]]
    }


def test_the_serverless_transform_accepts_the_template(sam):
    assert subprocess.run([sam, "validate"], cwd=ROOT).returncode == 0


def test_a_wait_ends_before_the_function_does_and_the_function_before_the_gateway():
    assert ALLOWANCE / 1000 < properties("AppFunction")["Timeout"] < 30


def test_the_api_is_throttled_has_no_stage_prefix_and_leaves_tokens_to_the_app():
    api = properties("Api")
    assert api["StageName"] == "$default"
    assert set(api["DefaultRouteSettings"]) == {"ThrottlingRateLimit", "ThrottlingBurstLimit"}
    assert "Auth" not in api


def test_no_function_reserves_concurrency_which_a_new_account_has_too_little_of():
    assert not [key for name in FUNCTIONS for key in SHARED | properties(name) if "Concurren" in key]


def test_what_is_billed_by_the_month_exists_only_with_an_alarm_address():
    monthly = [each for each in RESOURCES.values() if each["Type"].endswith(("::Alarm", "::MetricFilter"))]
    assert {each.get("Condition") for each in monthly} == {"HasAlarms"}


def test_the_failure_alarm_sees_a_storage_failure_and_a_fault_but_not_a_good_call(dynamodb, tmp_path):
    terms = re.findall(r'\$\.(\w+) = "(\w+)"', properties("AppFailures")["FilterPattern"])
    start = json.loads((ROOT / "infra/aws/events/start-debate.json").read_text())

    def alarming(storage, *events):
        log = tmp_path / "log"
        with log.open("w") as errors, Instance(storage | variables(http_token="local-token"), errors=errors) as app:
            for event in events:
                app.invoke(event)
        lines = [json.loads(line) for line in log.read_text().splitlines()]
        return [any(line.get(field) == value for field, value in terms) for line in lines]

    assert alarming(variables(table="missing"), start) == [True]
    assert alarming(dynamodb, start, {"not": "an API event"}) == [False, True]


def test_the_manual_lists_every_parameter_with_its_default():
    manual = (ROOT / "docs/aws.md").read_text().partition("## Parameters")[2].partition("\n## ")[0]
    listed = dict(re.findall(r"^\| `([A-Z]\w+)` \| `?(.*?)`? ?\|", manual, re.MULTILINE))
    assert listed == {name: str(parameter.get("Default", "generated")) for name, parameter in PARAMETERS.items()}
