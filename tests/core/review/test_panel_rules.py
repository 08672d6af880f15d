"""What happens when the moderator acts between two steps of a command."""

import pytest

from core.arena import moderating, repository
from core.arena.creating import Plan, open_room
from core.refusal import Refusal
from core.review import argue_positions, panel_rules, report
from tests.core.review.samples import block, finding


@pytest.fixture
def run(world):
    return world.engine.run


@pytest.fixture
def room(run):
    return run(open_room, Plan(topic="T", names=("A", "B"), is_review=True))


def test_no_turn_begins_and_no_room_ends_over_the_moderators_head(run, room):
    state = run(panel_rules.load_state, room.id)
    changed = run(moderating.post, room.id, "Wait.")
    assert not run(panel_rules.begin_turn, room, ["B"])
    run(panel_rules.finish, state)
    assert run(repository.load, room.id) == changed


def test_a_reply_that_comes_after_the_end_is_not_posted(run, room):
    ended = run(moderating.complete, room.id)
    run(panel_rules.record_turn, room, "A", block())
    assert run(repository.load, room.id) == ended


def test_a_reply_for_a_deleted_room_is_refused(world, run, room):
    moderating.delete(world.engine, room.id, deadline=world.clock() + 60_000)
    with pytest.raises(Refusal, match="No room"):
        run(panel_rules.record_turn, room, "A", block())


def test_an_agent_that_never_spoke_has_no_position(run, room):
    assert argue_positions.final_positions(room, []) == []


def test_a_finding_with_no_place_is_still_reported(run, room):
    run(panel_rules.record_turn, room, "A", block({"claim": "No tests."}, finding(line=None)))
    checklist = report.as_markdown(run(panel_rules.load_state, room.id).review)
    assert "- [ ] **F1 major**: No tests.\n  - **Unverified:**" in checklist and "`ledger.py`:" in checklist
