from dataclasses import replace
from itertools import count

import pytest

from core.arena import moderating
from core.retention_sweep import do_a_share, sweep
from core.store import Due, Key, Put, Queue, Record, unavailable

both_stores = pytest.mark.both_stores


def swept(world, dry_run=False, **settings):
    removed = sweep(world.services(**settings).engine, dry_run=dry_run).removed
    return {kind: number for kind, number in removed.items() if number}


async def contexts(assistant, **arguments):
    return [debate["context"] for debate in await assistant.debates(**arguments)]


@both_stores
async def test_a_stale_open_debate_is_hidden_at_once_and_then_deleted(world, assistant):
    debate = await assistant.start()
    world.clock.advance(days=6.9)
    await assistant.next(debate)
    world.clock.advance(days=6.9)
    assert (swept(world), len(await assistant.debates())) == ({}, 1)
    world.clock.advance(days=0.1)
    assert (await assistant.refusal("continue_conflict_turn"))["error"] == "no_active_conflict"
    assert await assistant.debates() == []
    assert swept(world) == {"stale_debates": 1}
    assert world.dump() == {}


async def test_starting_the_same_debate_after_it_went_stale_starts_afresh(world, assistant):
    stale = await assistant.start()
    world.clock.advance(days=7)
    assert (await assistant.start())["conflictId"] != stale["conflictId"]


@both_stores
async def test_a_transcript_goes_after_fourteen_days_and_its_summary_stays(world, assistant):
    debate = (await assistant.play())[0]
    world.clock.advance(days=13.9)
    assert len((await assistant.whole(debate))["transcript"]) == 4
    world.clock.advance(days=0.2)
    whole = await assistant.whole(debate)
    assert (whole["transcript"], whole["winner"]) == ([], "angel")
    assert swept(world) == {"transcripts": 1}
    assert "Line 1" not in str(world.dump())
    assert (await assistant.end(debate, "angel"))["turnsPerformed"] == 4


@both_stores
async def test_a_changed_cap_applies_to_what_is_stored_and_totals_stay(world, assistant):
    for number in range(14):
        await assistant.report(await assistant.settle(f"Question {number}"))
    async with world.connect(history_keep=2) as capped:
        assert await contexts(capped) == ["Question 13", "Question 12"]
    assert swept(world, dry_run=True, history_keep=2) == {"debates": 12}
    assert len(await assistant.debates()) == 10
    assert swept(world, history_keep=2) == {"debates": 12}
    assert await contexts(assistant) == ["Question 13", "Question 12"]
    standing = await assistant.standing()
    assert (standing["relationship"]["totalConflicts"], standing["track_record"]["totalRecorded"]) == (14, 14)
    assert len(standing["recent_outcomes"]) == 2


async def test_a_cap_of_zero_keeps_only_the_bond(world):
    async with world.connect(history_keep=0) as assistant:
        await assistant.settle("Sell the van?")
        assert (await assistant.debates(), (await assistant.scores())["totalConflicts"]) == ([], 1)
    assert swept(world, history_keep=0) == {"debates": 1}
    assert "van" not in str(world.dump())


@both_stores
async def test_old_outcomes_go_but_stay_counted_once(world, assistant):
    debates = [await assistant.settle(f"Question {number}") for number in range(3)]
    for debate in debates:
        await assistant.report(debate, outcomeNote="A note")
    async with world.connect(outcome_keep=1) as capped:
        assert [bool(debate["outcome"]) for debate in await capped.debates()] == [True, False, False]
        assert len((await capped.standing())["recent_outcomes"]) == 1
    assert swept(world, outcome_keep=1) == {"outcomes": 2}
    assert (await assistant.report(debates[0], "devil"))["trackRecord"]["totalRecorded"] == 3


async def test_a_debate_just_given_an_outcome_counts_as_recent(world):
    async with world.connect(history_keep=2) as assistant:
        first = await assistant.settle("First")
        await assistant.settle("Second")
        await assistant.report(first)
        await assistant.settle("Third")
        assert await contexts(assistant) == ["Third", "First"]


@both_stores
async def test_a_debate_with_a_day_to_revisit_is_kept_until_then_and_while_it_is_due(world):
    async with world.connect(history_keep=1) as assistant:
        pinned = (await assistant.play("Pinned"))[0]
        await assistant.call("update_debate", conflictId=pinned["conflictId"], revisitOn=world.clock.day(days=30))
        for context in ("Second", "Third"):
            await assistant.settle(context)
        world.clock.advance(days=28)
        swept(world, history_keep=1)
        assert await contexts(assistant) == ["Third", "Pinned"]
        assert len((await assistant.whole(pinned))["transcript"]) == 4
        world.clock.advance(days=2)
        swept(world, history_keep=1)
        assert await contexts(assistant, status="due") == ["Pinned"]
        await assistant.settle("Fourth")
        assert await contexts(assistant) == ["Fourth", "Pinned"]


async def test_never_keeps_everything(world):
    never = dict.fromkeys(("open_stale_days", "retention_days", "history_keep", "outcome_keep"), "never")
    async with world.connect(**never) as assistant:
        for _ in range(52):
            await assistant.report(await assistant.settle())
        await assistant.start()
    before = world.dump()
    world.clock.advance(days=10_000)
    assert (swept(world, **never), world.dump()) == ({}, before)


@both_stores
async def test_completed_rooms_go_only_when_asked(world, assistant):
    room, active = await assistant.open_room(), await assistant.open_room()
    await assistant.say(room, "Claude", "Spaces, obviously")
    world.engine.run(moderating.complete, room)
    world.clock.advance(days=31)
    assert swept(world) == {}
    async with world.connect(arena_retention_days=30) as strict:
        assert (await strict.refusal("read_messages", session_id=room))["error"] == "session_not_found"
        assert [it["session_id"] for it in (await strict.call("list_sessions"))["sessions"]] == [active]
    assert swept(world, arena_retention_days=30)["rooms"] == 1
    assert room not in str(world.dump())


@both_stores
async def test_a_record_with_a_fixed_time_goes_when_it_comes(world):
    world.engine.store.commit(
        [Put(Record(Key("codes", "code"), "v", "{}", Due(Queue.FIXED, world.clock() + 60_000)), None)]
    )
    assert swept(world) == {}
    world.clock.advance(minutes=1)
    assert (swept(world), world.dump()) == ({"credentials": 1}, {})


async def test_a_session_left_empty_is_dropped_in_time(world, assistant):
    await assistant.next(await assistant.start(sessionId="passing"), userInterjection="I want to kill myself")
    world.clock.advance(days=7)
    swept(world)
    assert world.dump() == {}


async def test_nothing_is_deleted_on_the_word_of_the_index_alone(world, assistant, monkeypatch):
    await assistant.report(await assistant.settle())
    await assistant.start()
    await assistant.start(sessionId="other")
    await assistant.open_room()
    before = world.dump()
    vanished = [Key("gone", sort) for sort in ("debate#0", "state#bond#money", "state#ledger#money", "head", "code")]
    monkeypatch.setattr(world.engine.store, "due", lambda *_: [*(Key(*key) for key in before), *vanished])
    assert not any(sweep(world.engine).removed.values())
    assert world.dump() == before


async def test_each_start_does_a_small_share(world, assistant):
    for number in range(8):
        await assistant.start("Stale", sessionId=f"session {number}")
    world.clock.advance(days=8)
    await assistant.start()
    assert sum("Stale" in body for body in world.dump().values()) == 5


async def test_a_share_stops_when_it_has_had_its_second(world, assistant):
    await assistant.start("Stale")
    world.clock.advance(days=8)
    do_a_share(replace(world.engine, clock=count(world.clock(), 1000).__next__), near="anywhere")
    assert "Stale" in str(world.dump())


async def test_a_failure_in_that_share_never_fails_the_debate(assistant, monkeypatch):
    def fail(*_, **__):
        raise unavailable("The index is down.")

    monkeypatch.setattr("infra.sqlite.store.SqliteStore.glance", fail)
    assert (await assistant.start())["turn"]["index"] == 1


@both_stores
async def test_sweeps_stop_at_their_deadline_and_finish_between_them(world, assistant):
    for number in range(12):
        await assistant.start(sessionId=f"session {number}")
    world.clock.advance(days=8)
    hurried = replace(world.engine, clock=count(world.clock()).__next__)
    sweeps = [sweep(hurried, deadline=hurried.clock() + 15) for _ in range(5)]
    assert (sweeps[0].is_finished, sweeps[-1].is_finished) == (False, True)
    assert sum(done.removed["stale_debates"] for done in sweeps) == 12
    assert world.dump() == {}
