import pytest

from core.refusal import Refusal
from tests.core.review.samples import DIFF, FINDING, block, vote, votes
from tests.core.transfer.moving import export, move, parsed, restore, unparsed


@pytest.fixture
async def room(assistant):
    files = {"a.diff": DIFF, "notes.md": "账本\n" * 15_000, "uv.lock": "x"}
    room = await assistant.open_room(review=True, blind_opening=True, files=files)
    await assistant.say(room, "Claude", block(FINDING))
    await assistant.say(room, "Codex", votes(vote("F1", "dispute")))
    return room


def changed(text, change):
    lines = parsed(text)
    change(next(it for it in lines if it["type"] == "room"))
    return unparsed(lines)


@pytest.mark.both_stores
async def test_a_review_moves_with_its_files_and_findings_and_goes_on(world, assistant, other, elsewhere, room):
    move(world, other)
    for tool, arguments in (("get_session_status", {}), ("read_messages", {"file": "*", "page": 2})):
        here, there = [await it.call(tool, session_id=room, **arguments) for it in (assistant, elsewhere)]
        assert here == there
    await elsewhere.say(room, "Claude", "Well?")
    await elsewhere.say(room, "Codex", votes(vote("F1", "agree")))
    move(other, world)
    (found,) = (await assistant.call("get_session_status", session_id=room))["findings"]
    assert (found["status"], found["quote_found"]) == ("agreed", True)
    assert export(world.engine) == export(other.engine)


async def test_the_same_room_with_other_files_is_left_out(world, room):
    before = export(world.engine)
    imported = restore(world.engine, changed(before, lambda line: line["attachments"]["files"].pop()))
    assert ([it.name for it in imported.rooms], export(world.engine)) == (["LEFT_OUT"], before)


@pytest.mark.parametrize(
    ("change", "flaw"),
    [
        (lambda line: line.pop("attachments"), "has_files"),
        (lambda line: line["room"].update(has_files=False), "has_files"),
        (lambda line: line["attachments"]["files"][0].update(text="x" * 1024 * 1024), "1 MB"),
        (lambda line: line["attachments"]["left_out"][0].update(reason="x" * 400_000), "400 KB"),
    ],
)
async def test_files_that_could_not_be_stored_are_refused(world, other, room, change, flaw):
    with pytest.raises(Refusal, match=flaw):
        restore(other.engine, changed(export(world.engine), change))
