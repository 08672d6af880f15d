from dataclasses import replace

import pytest

from core import limits
from core.arena import moderating
from core.debate.session_state import Stage
from core.refusal import Refusal
from core.store import Key, Put

STAGE = Stage(partition="p")


def always_overtaken(world, attempts, pause):
    def use_case(work):
        attempts.append(work.get(Stage, STAGE.key))
        world.engine.run(lambda other: other.put(other.get(Stage, STAGE.key) or STAGE))
        world.clock.advance(seconds=pause)
        work.put(STAGE)

    return use_case


@pytest.mark.parametrize(("pause", "expected"), [(0, 60), (4, 3)])
def test_retries_are_bounded_in_number_and_in_time(world, pause, expected):
    attempts, sleeps = [], []
    with pytest.raises(Refusal, match="try again"):
        replace(world.engine, sleep=sleeps.append).run(always_overtaken(world, attempts, pause))
    assert len(attempts) == len(set(sleeps)) == expected


@pytest.mark.both_stores
@pytest.mark.parametrize(("change", "code"), [({"format": 3}, "newer_format"), ({"body": "{"}, "storage_damaged")])
async def test_a_record_that_cannot_be_read_is_refused_and_left_alone(world, assistant, change, code):
    await assistant.start()
    record = world.engine.store.get(next(Key(*key) for key in world.dump() if key[1].startswith("debate")))
    world.engine.store.commit([Put(record._replace(**change), record.version)])
    before = world.dump()
    assert (await assistant.refusal("end_inner_conflict"))["error"] == code
    assert world.dump() == before


def test_dynamodbs_limits_hold_on_sqlite_too(world):
    with pytest.raises(Refusal, match="400 KB"):
        world.engine.run(lambda work: work.put(STAGE.but(latest="x" * 410_000)))
    assert world.dump() == {}


def emoji(length, mark=0):
    return chr(0x1F600 + mark) * length


@pytest.mark.both_stores
async def test_a_debate_at_every_limit_in_emoji_is_stored_whole(world, assistant):
    items = [emoji(limits.LIST_ITEM, mark) for mark in range(limits.LIST_ITEMS)]
    legacy = "coreDisagreement angelPosition angelReasoning angelConcern devilPosition devilReasoning devilTemptation"
    seed = dict.fromkeys(legacy.split(), emoji(1000)) | {"userDetails": items, "forbidden": items}
    debate = await assistant.start(emoji(20_000), topic=emoji(1000), seed=seed, intensity="high", sessionId=emoji(200))
    for turn in range(1, 7):
        sent = {"afterTurn": turn, "lastUtterance": emoji(4000, turn), "userInterjection": emoji(4000, turn)}
        await assistant.send("continue_conflict_turn", conflictId=debate["conflictId"], **sent)
    await assistant.end(debate)
    for mark in range(2):
        await assistant.report(debate, outcomeNote=emoji(4000, mark))
    await assistant.call("update_debate", conflictId=debate["conflictId"], nextStep=emoji(1000))
    whole = await assistant.whole(debate)
    assert [turn["utterance"] for turn in whole["transcript"]] == [emoji(4000, turn) for turn in range(1, 7)]
    assert (whole["context"], whole["nextStep"]) == (emoji(20_000), emoji(1000))
    assert all("".join(key).isascii() for key in world.dump())


@pytest.mark.both_stores
async def test_a_room_at_every_limit_in_emoji_is_stored_whole(world, assistant):
    first, second, *more = (emoji(200, mark) for mark in range(6))
    room = await assistant.open_room(
        topic=emoji(1000), description=emoji(20_000), agent_a=first, agent_b=second, more_agents=more
    )
    world.engine.run(moderating.pause, room)
    for mark in range(10):
        await assistant.say(room, first, emoji(24_000, mark), end_turn=False)
    await assistant.call("end_session", session_id=room, agent_name=second, summary=emoji(24_000))
    for name in (first, *more):
        await assistant.say(room, name, emoji(24_000))
    done = world.engine.run(moderating.complete, room, first, emoji(24_000))
    assert done.cursor == 18
    assert (await assistant.read(room, after=16))["messages"][0]["content"] == emoji(24_000)
    assert all("".join(key).isascii() for key in world.dump())
