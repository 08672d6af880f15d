"""The scenarios' checks can fail: each is shown a store with one thing wrong."""

import json
from contextlib import closing

import pytest

from tests.faults.audit import audit
from tests.faults.workload import OWNERS_TOKEN, invite, lost, one_round
from tests.harness.environment import variables
from tests.harness.http import serving
from tests.harness.wire import Line
from tests.harness.world import World

NAME = "Person 1"


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A person's round: the store, the writes, and those of them that the person and the owner cannot see."""
    with closing(World(variables(db_path=tmp_path_factory.mktemp("audit") / "state.sqlite3"))) as world:
        tokens = invite(world.engine, 2)
        server = serving(world.services(http_token=OWNERS_TOKEN))
        with server as url, Line(url, tokens[NAME]) as person, Line(url, OWNERS_TOKEN) as owner:
            writes = list(one_round(person.call, NAME, 1))
            return world.dump(), writes, lost(person.call, writes), lost(owner.call, writes)


def kinds(dump):
    return {fault.partition(",")[0] for fault in audit(dump, spare_blocks=5)}


def test_a_sound_store_has_no_fault_and_an_empty_one_has_lost_every_write(played):
    dump, writes, lost_to_person, lost_to_owner = played
    assert (kinds(dump), lost_to_person, lost_to_owner) == (set(), [], writes)


@pytest.mark.parametrize(
    ("removed", "faults"),
    [
        ("|state#about#", {"missing recall entries"}),
        ("|reminder#", {"missing reminders", "next reminders"}),
        ("|state#reminders", {"next reminders"}),
        ("|state#ledger#", {"forecasts"}),
        ("|state#bond#", {"history", "exempt debates", "logged decisions"}),
        ("|debate#", {"stale recall entries", "stale reminders", "parked debates", "slots"}),
        ("|log#000000001", {"log"}),
        ("|piece#001", {"files"}),
        ("rooms|", {"list of rooms"}),
    ],
)
def test_a_missing_record_is_noticed(played, removed, faults):
    assert faults <= kinds({key: body for key, body in played[0].items() if removed not in key[1]})


@pytest.mark.parametrize(
    ("record", "change", "fault"),
    [
        ("person#", {"blocks": 0}, "count of bytes"),
        ("person#", {"blocks": 50}, "count of bytes"),
        ("person#", {"name": "Someone else"}, "others' text"),
        ("|head", {"held": 1}, "held messages"),
        ("|debate#", {"parked": False}, "open debates"),
    ],
)
def test_a_wrong_field_is_noticed(played, record, change, fault):
    changed = {key: json.dumps(json.loads(body) | change) for key, body in played[0].items() if record in key[1]}
    assert fault in kinds(played[0] | changed)
