import pytest

from core.arena import moderating, reading_and_waiting
from core.arena.moderator_view import glance
from core.clock import MINUTE


@pytest.fixture
async def room(assistant):
    return await assistant.open_room()


@pytest.fixture
def seen(world, room):
    return lambda: world.engine.run(glance, room).presences


async def test_an_agent_is_absent_until_it_calls_and_writing_once_it_knows_its_turn(assistant, room, seen):
    assert seen() == ("absent", "absent")
    await assistant.read(room, agent_name="Claude")
    await assistant.wait(room, "Codex")
    assert seen() == ("writing", "waiting")
    await assistant.say(room, "Claude", "Tabs.")
    assert seen() == ("waiting", "waiting")
    await assistant.wait(room, "Codex")
    assert seen() == ("waiting", "writing")


async def test_a_silent_agent_has_left_after_a_minute_or_after_ten_on_its_turn(world, assistant, room, seen):
    await assistant.read(room, agent_name="Claude")
    await assistant.wait(room, "Codex")
    world.clock.advance(minutes=2)
    assert seen() == ("writing", "left")
    world.engine.run(moderating.pause, room)
    assert seen() == ("waiting", "left")
    world.clock.advance(minutes=8)
    assert seen() == ("left", "left")


async def test_an_agent_in_a_long_wait_has_not_left(world, room, seen):
    world.engine.run(reading_and_waiting.begin_wait, room, "Codex", None, world.clock() + 5 * MINUTE)
    world.clock.advance(minutes=4)
    assert seen() == ("absent", "waiting")
    world.engine.run(moderating.complete, room)
    assert seen() == ("finished", "finished")


async def test_an_agent_that_only_sends_is_present_for_a_minute_after_each_send(world, assistant, room, seen):
    await assistant.say(room, "Claude", "Tabs.")
    await assistant.say(room, "Codex", "Spaces.")
    world.engine.run(moderating.post, room, "Go on.")
    assert seen() == ("waiting", "waiting")
    world.clock.advance(minutes=2)
    await assistant.say(room, "Claude", "First,", end_turn=False)
    assert seen() == ("writing", "left")


@pytest.mark.parametrize("reopen", [moderating.resume, moderating.pause])
async def test_in_a_reopened_room_an_agent_is_gone_until_it_calls_again(world, assistant, room, seen, reopen):
    await assistant.say(room, "Claude", "Tabs.")
    await assistant.wait(room, "Codex")
    world.engine.run(moderating.complete, room)
    await assistant.wait(room, "Codex")
    world.engine.run(reopen, room)
    assert seen() == ("left", "left")
    await assistant.read(room, agent_name="Claude")
    assert seen() == ("waiting", "left")
    await assistant.say(room, "Codex", "Spaces.")
    assert seen()[1] == "waiting"
