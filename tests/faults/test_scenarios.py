import pytest

from tests.faults.races import race, race_to_the_cap
from tests.faults.scenarios import crowd, kill_under_load

pytestmark = pytest.mark.programs


def test_every_acknowledged_write_survives_a_kill(tmp_path):
    assert kill_under_load(tmp_path / "state.sqlite3", kills=4)["message"] >= 8


def test_concurrent_people_with_retention_running_meet_no_error_and_the_totals_add_up(tmp_path):
    assert crowd(tmp_path / "state.sqlite3", clients=15, people=3, rounds=2) == 30


def test_rival_calls_to_two_servers_leave_every_record_in_step(sqlite):
    assert race(sqlite, rounds=2) == 72


def test_rival_calls_leave_every_record_in_step_on_dynamodb_too(dynamodb):
    assert race(dynamodb, rounds=1, persons=2) == 24


def test_two_servers_cannot_fill_a_space_past_its_cap(sqlite):
    assert race_to_the_cap(sqlite) > 1
