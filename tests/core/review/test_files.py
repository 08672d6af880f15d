import json

import pytest

from core import retention_sweep
from core.arena import moderating
from core.refusal import Refusal
from core.review.files import MAX_BYTES, RoomFiles, prepare
from tests.core.review.samples import DIFF, LEDGER

PLAN = {"topic": "T", "agent_a": "A", "agent_b": "B"}


def attached(**contents):
    return [{"name": name, "content": content} for name, content in contents.items()]


async def pages(assistant, room, file):
    read = [await assistant.read(room, file=file)]
    while read[-1]["has_more"]:
        assert f"page={len(read) + 1}" in read[-1]["next"]
        read.append(await assistant.read(room, file=file, page=len(read) + 1))
    return read


@pytest.mark.both_stores
async def test_a_whole_megabyte_is_stored_and_comes_back_as_it_was(world, assistant):
    texts = {"wide": "账本🙂\n" * 40_000, "empty": "", "quoted": '"\\\t\x01\n' * 50_000}
    texts["rest"] = "x" * (MAX_BYTES - len("".join(texts.values()).encode()))
    room = await assistant.open_room(files=attached(**texts))
    assert {it.name: it.text for it in world.engine.run(lambda work: RoomFiles(work, room).all()).files} == texts


async def test_one_byte_more_is_refused_with_the_largest_files_and_opens_no_room(assistant):
    refusal = await assistant.refusal("create_session", **PLAN, files=attached(small="x", big="x" * MAX_BYTES))
    assert "big (1,024 KB), small (1 KB)" in refusal["message"] and "Narrow" in refusal["message"]
    assert (await assistant.call("list_sessions"))["sessions"] == []


@pytest.mark.parametrize(
    ("given", "cause"), [([(str(n), "") for n in range(1001)], "1,001 files"), ([("x" * 301, "")], "300 characters")]
)
def test_too_many_files_or_too_long_a_name_is_refused(given, cause):
    with pytest.raises(Refusal, match=cause):
        prepare(given)


async def test_an_agent_reads_a_file_with_its_line_numbers(assistant):
    room = await assistant.open_room(files=[{"name": "old/ledger.py", "content": LEDGER}, *attached(change=DIFF)])
    assert "   6 |    return row[1] <" in (await assistant.read(room, file="old/ledger.py"))["content"]
    diff = (await assistant.read(room, file="src/ledger.py"))["content"]
    assert "     |-        return row[1] < time.time()\n  14 |+        return" in diff


async def test_pages_fit_a_result_and_lose_nothing(assistant):
    room = await assistant.open_room(files=attached(lines='say("a")\n' * 4_000, one_line="\\" * 30_000))
    read = await pages(assistant, room, "*")
    assert max(len(json.dumps(it, ensure_ascii=False)) for it in read) < 25_000
    whole = "".join(it["content"] for it in read)
    assert (whole.count('|say("a")\n'), whole.count("\\")) == (4_000, 30_000)
    refusal = await assistant.refusal("read_messages", session_id=room, file="*", page=len(read) + 1)
    assert f"1 to {len(read)}" in refusal["message"]


async def test_a_file_that_is_not_there_is_refused_with_those_that_are(assistant):
    for files, advice in ((attached(ledger=LEDGER), "one of: ledger"), ([], "It has none")):
        room = await assistant.open_room(files=files)
        assert advice in (await assistant.refusal("read_messages", session_id=room, file="other.py"))["message"]


async def test_binary_files_and_lock_files_are_left_out_and_listed(assistant):
    image = "diff --git a/my logo.png b/my logo.png\nindex 1..2\nBinary files a/my logo.png and b/my logo.png differ\n"
    diff = image + DIFF + DIFF.replace("src/ledger.py", "web/package-lock.json")
    opened = await assistant.call("create_session", **PLAN, files=attached(change=diff, blob="a\0b"))
    assert opened["files"] == ["src/ledger.py"]
    assert opened["left_out"] == ["my logo.png (binary)", "web/package-lock.json (lock file)", "blob (binary)"]


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": "x = 1"},
        {"name": "a.py", "content": "x = 1"},
        '[{"path": "a.py", "text": "x = 1"}]',
        ['{"name": "a.py", "content": "x = 1"}', {"name": "", "content": ""}],
    ],
)
async def test_files_are_taken_as_models_send_them(assistant, files):
    room = await assistant.open_room(files=files)
    assert (await assistant.read(room, file="*"))["content"] == "===== a.py =====\n   1 |x = 1\n"


@pytest.mark.parametrize("files", [["src/a.py"], "src/a.py", [{"name": "a.py"}], [{"content": "x"}], [{"uri": "a.py"}]])
async def test_a_path_without_its_content_is_refused(assistant, files):
    assert "cannot open a path" in (await assistant.refusal("create_session", **PLAN, files=files))["message"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_a_diff_saved_on_another_system_is_the_same_diff(encoding, ending):
    assert prepare([("a.diff", DIFF.replace("\n", ending).encode(encoding))]) == prepare([("a.diff", DIFF)])


@pytest.mark.both_stores
@pytest.mark.parametrize("is_by_retention", [False, True])
async def test_files_go_when_their_room_does(world, assistant, is_by_retention):
    room = await assistant.open_room(files=attached(secret_name="secret text\n" * 6_000))
    files = world.engine.run(RoomFiles, room)
    if is_by_retention:
        world.engine.run(moderating.complete, room)
        world.clock.advance(days=2)
        retention_sweep.sweep(world.services(arena_retention_days=1).engine)
    else:
        moderating.delete(world.engine, room, deadline=world.clock() + 60_000)
    assert not [body for body in world.dump().values() if "secret" in body]
    with pytest.raises(Refusal, match="deleted"):
        files.all()
