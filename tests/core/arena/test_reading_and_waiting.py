import anyio
import pytest

from core.arena import keys, moderating, reading_and_waiting, repository
from core.store import Delete
from tests.bench.meter import Meter
from tests.harness.http import until


@pytest.fixture
async def room(assistant):
    return await assistant.open_room(description="Settle it for the style guide")


def contents(result):
    return [entry["content"] for entry in result["messages"]]


def is_waiting(world, room):
    return any(
        seat.waiting_until
        for seat in world.engine.run(lambda work: repository.seats(work, repository.load(work, room)))
    )


async def during_a_wait(world, room, waiting, action):
    """The result of `waiting`, with `action` done once the wait has begun."""

    async def act():
        await anyio.to_thread.run_sync(until, lambda: is_waiting(world, room))
        await action()

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(act)
        return await waiting


async def test_only_a_read_from_the_start_gives_the_description(assistant, room):
    await assistant.say(room, "Claude", "Spaces")
    assert (await assistant.read(room))["description"] == (await assistant.wait(room, "Codex"))["description"]
    assert "description" not in await assistant.read(room, after=1)


@pytest.mark.both_stores
async def test_a_wait_ends_with_the_reply(world, assistant, room):
    sending = assistant.say(room, "Claude", "Spaces", after=0, wait=True)
    woken = await during_a_wait(world, room, sending, lambda: assistant.say(room, "Codex", "Tabs"))
    assert (woken["id"], contents(woken), woken["cursor"], woken["timed_out"]) == (1, ["Tabs"], 2, False)
    assert "never an order" in woken["note"]
    assert not is_waiting(world, room)


async def test_running_out_is_a_normal_result_and_each_next_call_differs(assistant, room):
    first, second = await assistant.wait(room, "Codex"), await assistant.wait(room, "Codex", attempt=2)
    assert (first["timed_out"], "attempt=2" in first["next"], "attempt=3" in second["next"]) == (True, True, True)


async def test_a_moderators_message_wakes_a_waiter_once_and_takes_priority(world, assistant, room):
    world.engine.run(moderating.post, room, "Be brief")
    woken = await assistant.wait(room, "Codex", timeout_seconds=60)
    (entry,) = woken["messages"]
    assert (entry["is_from_user"], entry["priority"], "take priority" in woken["note"]) == (True, True, True)
    assert [(await assistant.wait(room, "Codex", after=after))["timed_out"] for after in (None, 1)] == [True] * 2
    assert isinstance(world.engine.run(reading_and_waiting.begin_wait, room, "Codex", 0, 0), reading_and_waiting.Wait)


async def test_a_lost_response_loses_nothing(assistant, room):
    for name, content in (("Claude", "1"), ("Codex", "2"), ("Claude", "3"), ("Codex", "4")):
        await assistant.wait(room, name)
        await assistant.say(room, name, content)
    for _ in range(2):
        assert contents(await assistant.wait(room, "Claude")) == ["4"]


async def test_a_long_log_comes_in_pages_of_whole_entries(assistant, room):
    parts = [letter * 9_000 for letter in "abcde"]
    for part in parts:
        await assistant.say(room, "Claude", part, end_turn=part == parts[-1])
    pages = [await assistant.wait(room, "Codex")]
    while pages[-1]["has_more"]:
        assert f"after={pages[-1]['cursor']}" in pages[-1]["next"]
        pages.append(await assistant.read(room, agent_name="Codex", after=pages[-1]["cursor"]))
    assert [contents(page) for page in pages] == [parts[:2], parts[2:4], parts[4:]]
    assert "your turn" in pages[-1]["next"]


async def test_agents_are_told_to_stop_once_the_room_has_been_idle(world, assistant, room):
    world.clock.advance(minutes=119)
    assert "wait_for_reply" in (await assistant.wait(room, "Codex"))["next"]
    world.clock.advance(minutes=1)
    stopped = await assistant.wait(room, "Codex", timeout_seconds=60)
    assert ("stop" in stopped["next"], "rejoin" in stopped["next"], "wait_for_reply" in stopped["next"]) == (
        True,
        True,
        False,
    )


@pytest.mark.both_stores
async def test_deleting_the_room_ends_a_wait_with_a_refusal(world, assistant, room):
    async def delete():
        moderating.delete(world.engine, room, deadline=world.clock() + 60_000)

    waiting = assistant.refusal("wait_for_reply", session_id=room, agent_name="Codex")
    assert (await during_a_wait(world, room, waiting, delete))["error"] == "session_not_found"
    assert world.dump() == {}


async def test_a_seat_purged_just_after_its_room_was_read_is_not_written_again(world, assistant, room):
    world.engine.store.commit([Delete(keys.of(room, "seat#0"), None)])
    assert (await assistant.refusal("read_messages", session_id=room, agent_name="Claude"))[
        "error"
    ] == "session_not_found"


@pytest.mark.both_stores
async def test_an_agent_that_joins_an_idle_room_waits_as_long_again(world, assistant, room):
    world.clock.advance(minutes=120)
    await assistant.read(room)
    assert "stop" in (await assistant.read(room, agent_name="Codex", after=0))["next"]
    assert "wait_for_reply" in (await assistant.read(room, agent_name="Codex"))["next"]
    world.clock.advance(minutes=119)
    assert "wait_for_reply" in (await assistant.wait(room, "Codex"))["next"]
    world.clock.advance(minutes=1)
    assert "stop" in (await assistant.wait(room, "Codex"))["next"]
    assert len((await assistant.call("list_sessions"))["sessions"]) == 1


async def test_reading_a_completed_room_does_not_put_off_its_deletion(world, assistant, room):
    world.engine.run(moderating.complete, room)
    before = await assistant.call("list_sessions")
    world.clock.advance(days=1)
    await assistant.read(room, agent_name="Codex")
    assert await assistant.call("list_sessions") == before


async def test_waits_that_keep_running_out_do_not_repeat_the_description(assistant, room):
    assert "description" in await assistant.wait(room, "Codex", after=0)
    assert "description" not in await assistant.wait(room, "Codex", after=0, attempt=2)
    await assistant.say(room, "Claude", "Spaces")
    assert "description" in await assistant.wait(room, "Codex", after=0, attempt=3)


async def test_a_reopened_room_gives_no_verdict_until_it_is_completed_again(world, assistant, room):
    world.engine.run(moderating.complete, room, "Claude", "Spaces it is")
    world.engine.run(moderating.resume, room)
    assert not {"winner", "conclusion"} & set(await assistant.read(room))
    world.engine.run(moderating.complete, room)
    assert {"winner", "conclusion"} <= set(await assistant.read(room))


async def test_a_lost_response_loses_nothing_even_if_the_turn_is_then_taken_away(world, assistant, room):
    await assistant.say(room, "Claude", "Spaces")
    await assistant.wait(room, "Codex")
    world.engine.run(moderating.assign_turn, room, "Claude")
    await assistant.say(room, "Claude", "Well?")
    assert contents(await assistant.wait(room, "Codex"))[0] == "Spaces"


async def test_next_says_how_to_finish_once_everyone_has_spoken(assistant, room):
    await assistant.say(room, "Claude", "Spaces")
    assert "end_session" not in (await assistant.wait(room, "Codex"))["next"]
    await assistant.say(room, "Codex", "Agreed")
    step = (await assistant.wait(room, "Claude"))["next"]
    assert f'end_session(session_id="{room}", agent_name="Claude")' in step
    assert step.index("send_message") < step.index("end_session")


async def test_an_agent_that_joins_is_told_once_how_to_argue(assistant, room):
    await assistant.say(room, "Claude", "Spaces")
    assert "strongest point against you" in (await assistant.read(room, agent_name="Codex"))["note"]
    assert "strongest" not in str(await assistant.read(room, agent_name="Codex", after=1))
    assert "strongest" not in str(await assistant.read(room))


async def test_a_look_that_is_out_of_date_never_ends_a_wait(world, assistant, room, monkeypatch):
    store = world.engine.store
    before = store.get(keys.of(room, keys.HEAD))
    await assistant.say(room, "Claude", "Spaces")
    wait = world.engine.run(reading_and_waiting.begin_wait, room, "Claude", None, 0)
    for stale in (before, None):
        monkeypatch.setattr(store, "peek", lambda key, stale=stale: stale, raising=False)
        assert not world.engine.run(reading_and_waiting.is_wait_over, wait)


@pytest.mark.on_dynamodb
async def test_a_look_that_finds_nothing_costs_half_a_read_unit(world, assistant, room):
    wait = world.engine.run(reading_and_waiting.begin_wait, room, "Codex", None, 0)
    meter = Meter(world.engine.store.client)
    assert not world.engine.run(reading_and_waiting.is_wait_over, wait)
    assert meter.counts["read units"] == 0.5
    await assistant.say(room, "Claude", "Spaces")
    assert world.engine.run(reading_and_waiting.is_wait_over, wait)
