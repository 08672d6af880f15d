import pytest

from core.clock import DAY, MINUTE
from core.refusal import Refusal
from core.retention_policy import Policy
from handler.settings import read_settings, sha256
from tests.harness.environment import variables


def test_the_defaults():
    settings = read_settings(variables(table="", http_token=" ", history_keep=""))
    assert (settings.table, settings.token_hash, settings.http_host, settings.http_port) == (
        None,
        None,
        "127.0.0.1",
        8000,
    )
    assert (settings.policy, settings.vacuum_after) == (Policy(7 * DAY, 14 * DAY, 50, 50, None, 120 * MINUTE), 25)


def test_every_age_and_count_accepts_never():
    names = "open_stale_days retention_days history_keep outcome_keep arena_retention_days arena_idle_minutes"
    settings = read_settings(variables(**dict.fromkeys(names.split(), " Never"), vacuum_min_deleted="never"))
    assert (settings.policy, settings.vacuum_after) == (Policy(*[None] * 6), None)


@pytest.mark.parametrize(("vacuum", "after"), [("ON", 1), ("off", None), ("auto", 7)])
def test_vacuum(vacuum, after):
    assert read_settings(variables(vacuum=vacuum, vacuum_min_deleted=7)).vacuum_after == after


def test_a_flag_wins_and_a_hash_stands_in_for_a_secret():
    environment = variables(http_port=1, http_token="old", moderator_key_sha256=sha256("key").upper())
    settings = read_settings(environment, http_port="2", http_token="new", http_host=None)
    assert (settings.http_port, settings.token_hash, settings.moderator_hash) == (2, sha256("new"), sha256("key"))
    assert "new" not in repr(settings)


@pytest.mark.parametrize("url", ["https://a.example/", "https://a.example/mcp", "https://a.example/mcp/"])
def test_the_public_url_may_be_the_connector_url(url):
    assert read_settings(variables(public_url=url)).public_url == "https://a.example"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("retention_days", value) for value in ("-1", "soon", "nan", "inf")],
        ("history_keep", "1.5"),
        ("http_port", "65536"),
        ("http_token_sha256", "hunter2"),
        ("public_url", "a.example"),
        ("tools", "debate,karaoke"),
        ("tools", ","),
        ("table", "a b"),
        ("vacuum", "sometimes"),
    ],
)
def test_a_bad_value_is_refused_by_name_and_never_echoed(name, value):
    with pytest.raises(Refusal, match=f"^BRAIN_FIGHT_{name.upper()} must be [a-z]") as refusal:
        read_settings(variables(**{name: value}))
    assert "hunter2" not in refusal.value.message


def test_an_empty_token_flag_does_not_start_an_open_server():
    with pytest.raises(Refusal, match=r"^--token must be"):
        read_settings({}, http_token="")


def test_the_two_secrets_must_differ():
    with pytest.raises(Refusal, match="must differ"):
        read_settings(variables(http_token="same", moderator_key_sha256=sha256("same")))


@pytest.mark.parametrize("typed", ["America/New_York", "america/new york"])
def test_a_time_zone_is_read_however_it_is_capitalised(typed):
    assert read_settings({"BRAIN_FIGHT_TIMEZONE": typed}).zone.key == "America/New_York"


@pytest.mark.parametrize("typed", ["Auckland", "Pacific", "+13:00", "../zone", "zone.tab", "x" * 300])
def test_an_unknown_time_zone_is_refused_with_an_example(typed):
    with pytest.raises(Refusal, match=r"BRAIN_FIGHT_TIMEZONE must be .* Pacific/Auckland"):
        read_settings({"BRAIN_FIGHT_TIMEZONE": typed})


@pytest.mark.parametrize("home", ["${HOME}", "$HOME", "${env:HOME}", "%HOME%"])
def test_a_variable_that_a_client_left_in_the_path_is_expanded(home):
    settings = read_settings({"HOME": "/home/me", "BRAIN_FIGHT_DB_PATH": f"{home}/a$b/100%/state.sqlite3"})
    assert str(settings.db_path) == "/home/me/a$b/100%/state.sqlite3"


@pytest.mark.parametrize(("name", "rest"), [("BRAIN_FIGHT_DB_PATH", "/state.sqlite3"), ("BRAIN_FIGHT_HTTP_TOKEN", "")])
def test_a_variable_that_cannot_be_expanded_is_refused_by_name(name, rest):
    with pytest.raises(Refusal, match=name + r" holds \$\{workspaceFolder\}"):
        read_settings({name: "${workspaceFolder}" + rest})


def test_a_database_under_a_folder_named_after_a_variable_is_not_left_behind(tmp_path, monkeypatch):
    path = tmp_path / "${HOME}" / "state.sqlite3"
    path.parent.mkdir()
    path.touch()
    monkeypatch.chdir(tmp_path)
    with pytest.raises(Refusal, match="There is a database at"):
        read_settings({"BRAIN_FIGHT_DB_PATH": "${HOME}/state.sqlite3"})
    assert read_settings({"BRAIN_FIGHT_DB_PATH": str(path)}).db_path == path
