from functools import reduce
from operator import getitem

import pytest

from core.refusal import Refusal
from core.transfer.parsing import MAX_LINE_BYTES, read
from tests.core.transfer.moving import export, parsed, unparsed
from tests.harness.environment import variables
from tests.harness.world import World

BOND, SETTLED, OPEN, ROOM, FIRST, SECOND, BLIND, END = range(2, 10)


@pytest.fixture(scope="module")
async def text(tmp_path_factory):
    world = World(variables(db_path=tmp_path_factory.mktemp("reading") / "state.sqlite3"))
    async with world.connect() as assistant:
        await assistant.report(await assistant.settle("表哥想借两万块，要不要借？"), outcomeNote="没借")
        await assistant.start()
        room = await assistant.open_room()
        await assistant.say(room, "Claude", "Tabs")
        await assistant.say(room, "Codex", "Spaces")
        world.clock.advance(minutes=1)
        await assistant.say(await assistant.open_room(blind_opening=True), "Claude", "Unseen")
    yield export(world.engine)
    world.close()


def lines(data):
    return list(read(data.splitlines(keepends=True)))


def refusal(data):
    with pytest.raises(Refusal) as caught:
        lines(data.encode() if isinstance(data, str) else data)
    return caught.value.message


async def test_a_file_saved_again_on_windows_reads_the_same(text):
    assert lines(f"{text}\n \n".replace("\n", "\r\n").encode("utf-8-sig")) == lines(text.encode())
    assert lines(text.rstrip().encode()) == lines(unparsed(parsed(text)).encode()) == lines(text.encode())


@pytest.mark.parametrize(("encoding", "line"), [("utf-16", 1), ("utf-32", 1), ("gbk", SETTLED)])
async def test_another_encoding_is_refused(text, encoding, line):
    assert f"line {line}: it is not UTF-8" in refusal(text.encode(encoding))
    assert "export again with `brain-fight-mcp export -o" in refusal(text.encode("utf-16-le"))


async def test_a_file_cut_short_anywhere_is_refused_at_that_line(text):
    data = text.encode()
    inside_a_character = data.index("表".encode()) + 1
    line_ends = [at + 1 for at, byte in enumerate(data[:-1]) if byte == ord("\n")]
    for size in (inside_a_character, *line_ends, *range(line_ends[0], len(data) - 1, 97)):
        assert f"line {len(data[:size].splitlines())}: the file is cut short" in refusal(data[:size])


@pytest.mark.parametrize("data", ["Date,Dilemma\n", '{"type":"log","version":1}\n', "[1]\n", "[" * 9_999])
def test_a_foreign_file_is_refused(data):
    assert "line 1: it is not the header" in refusal(data)


def test_an_empty_file_is_refused():
    assert "line 1: the file is empty" in refusal("\n")


def test_an_endless_line_is_refused():
    assert "line 1: it is longer" in refusal(b"x" * (MAX_LINE_BYTES + 1))


@pytest.mark.parametrize(
    ("order", "line", "cause"),
    [
        ([1, BOND, OPEN, END], 4, "it counts 7 lines between the header and itself, and the file has 2"),
        ([1, BOND, BOND], 3, "this bond came earlier"),
        ([1, OPEN, SETTLED, OPEN], 4, "this debate's id came earlier"),
        ([1, BOND, BLIND, OPEN], 4, "this session came earlier"),
        ([1, BLIND, BLIND], 3, "this room came earlier"),
        ([1, FIRST], 2, "this entry is not the next one"),
        ([1, ROOM, SECOND], 3, "this entry is not the next one"),
        ([1, ROOM, FIRST, BLIND], 4, "entry 2 of room"),
        ([1, ROOM, END], 3, "entry 1 of room"),
        ([1, 1], 2, "it is not a bond, debate, room, entry, person or end line"),
        ([*range(1, 10), 1], 10, "the file goes on after its end line"),
    ],
)
async def test_missing_repeated_and_misplaced_lines_are_refused(text, order, line, cause):
    assert f"line {line}: {cause}" in refusal(unparsed(parsed(text)[number - 1] for number in order))


async def test_a_garbled_line_is_refused(text):
    assert f"line {ROOM}: it is not valid JSON" in refusal(text.replace('"type":"room"', '"type":room', 1))


async def test_a_debate_within_every_limit_may_still_be_too_large_for_a_record(text):
    file = parsed(text)
    turn = {"speaker": "angel", "utterance": "\1" * 4_000, "interjections": ["\1" * 4_000]}
    file[OPEN - 1]["debate"] |= {"context": "\1" * 20_000, "intensity": "high", "turns": [turn] * 6}
    assert f"line {OPEN}: it is larger than the 400 KB" in refusal(unparsed(file))


@pytest.mark.parametrize(
    ("line", "path", "value", "cause"),
    [
        (1, "version", 3, "the format is 3 and this release reads up to 2"),
        (BOND, "scores.cooperation", 1.5, "'scores.cooperation' is wrong"),
        (BOND, "total", -1, "a count must be from 0"),
        (BOND, "track_record.devil.weighted_good", float("nan"), "a count must be from 0"),
        (BOND, "milestones", [["conflicts_10", 1]] * 2, "a milestone is listed twice"),
        (BOND, "session_id", "x" * 201, "session_id has 201 characters and the limit is 200"),
        (SETTLED, "debate.domain", "hobbies", "'debate.domain' is wrong"),
        (SETTLED, "debate.outcmoe", {}, "'debate.outcmoe' is wrong"),
        (SETTLED, "debate.session_id", "someone else", "this debate's id does not belong to its session"),
        (SETTLED, "debate.aliases", ["0" * 16 + "-" + "0" * 17], "this debate's id does not belong to its session"),
        (SETTLED, "debate.id", "UPPER", "a debate's id is in lower case"),
        (SETTLED, "debate.context", "x" * 20_001, "context has 20,001 characters and the limit is 20,000"),
        (SETTLED, "debate.outcome.note", "x" * 4_001, "an interjection or note has 4,001 characters"),
        (SETTLED, "debate.settlement.at", 10**18, "a time must be from 0"),
        (SETTLED, "debate.counted", None, "a debate with an outcome must say how it is counted"),
        (SETTLED, "debate.stakes", "painful", "a dangerous dilemma is never stored, and a settled debate has a winner"),
        (OPEN, "debate.stakes", "dangerous", "a dangerous dilemma is never stored"),
        (OPEN, "debate.turns", [], "an open debate has at least one turn"),
        (OPEN, "debate.turns", [{"speaker": "angel"}] * 5, "the number of turns must be from 0 to 4"),
        (ROOM, "room.id", "../etc", "a room's id is twelve hex digits"),
        (ROOM, "room.agents", [{"name": "Claude"}, {"name": "CLAUDE"}], "a room has 2 to 6 agents"),
        (ROOM, "room.turn", "Nobody", "it names an agent who is not in the room"),
        (FIRST, "entry.content", "x" * 24_001, "a message has 24,001 characters"),
        (BLIND, "held", [], "the held messages are not those that the room counts"),
    ],
    ids=lambda value: str(value)[:30],
)
async def test_a_value_that_the_tools_could_not_have_stored_is_refused(text, line, path, value, cause):
    file = parsed(text)
    *parents, name = path.split(".")
    reduce(getitem, parents, file[line - 1])[name] = value
    assert f"line {line}: {cause}" in refusal(unparsed(file))
