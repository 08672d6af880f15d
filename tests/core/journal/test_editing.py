from pathlib import Path
from random import Random

import pytest

from tests.harness.rigging import set_scores


async def update(assistant, debate, **changes):
    return await assistant.call("update_debate", conflictId=debate["conflictId"], **changes)


async def forget(assistant, debate, confirm=True):
    return await assistant.call("forget_debate", conflictId=debate["conflictId"], confirm=confirm)


@pytest.mark.both_stores
async def test_a_corrected_winner_leaves_the_scores_as_if_it_had_been_judged_so(assistant):
    for session, first in (("right", "devil"), ("wrong", "angel")):
        debate = await assistant.settle(winner=first, sessionId=session)
        await assistant.settle(winner="draw", sessionId=session)
    for _ in range(2):
        await update(assistant, debate, winner="devil")
    assert await assistant.scores(sessionId="wrong") == await assistant.scores(sessionId="right") | {
        "sessionId": "wrong"
    }
    assert [it["winner"] for it in (await assistant.standing(sessionId="wrong"))["recent_memory"]] == ["draw", "devil"]


async def test_a_correction_takes_back_only_what_the_verdict_really_moved(world, assistant):
    set_scores(world, angel_respect=0.99)
    corrected = await update(assistant, await assistant.settle(winner="angel"), winner="draw")
    assert (corrected["relationship"]["angelRespect"], corrected["relationship"]["recentWinner"]) == (0.99, "draw")


async def test_a_correction_mends_a_streak(assistant):
    debates = [await assistant.settle(winner=winner) for winner in ("angel", "devil", "angel", "angel")]
    await update(assistant, debates[1], winner="angel")
    assert (await assistant.settle(winner="angel"))["milestones_reached"] == ["angel_streak_5"]


async def test_a_correction_takes_back_the_milestone_that_the_wrong_verdict_earned(assistant):
    *_, tenth = [await assistant.settle(winner=winner) for winner in ["devil"] * 5 + ["angel"] * 5]
    for winner, streak in (("draw", set()), ("angel", {"angel_streak_5"}), ("devil", set())):
        await update(assistant, tenth, winner=winner)
        assert set((await assistant.standing())["milestones_reached"]) == {"devil_streak_5", "conflicts_10"} | streak
        assert set((await assistant.end(tenth))["milestones_reached"]) == {"conflicts_10"} | streak


async def test_a_day_that_has_already_passed_is_pointed_out_with_todays_date(world, assistant):
    debate = await assistant.settle()
    assert world.clock.day() in (await update(assistant, debate, revisitOn=world.clock.day(days=-300)))["note"]
    assert "note" not in await update(assistant, debate, revisitOn=world.clock.day(days=1))


async def test_an_open_debate_whose_day_has_passed_is_still_listed(world, assistant):
    debate = await assistant.start(domain="money")
    for days in (40, 1):
        await update(assistant, debate, revisitOn=world.clock.day(days=days))
    await assistant.settle()
    world.clock.advance(days=9)
    assert len((await assistant.call("end_inner_conflict"))["stillOpen"]) == 1


async def test_an_open_debate_has_no_winner_to_correct(assistant):
    debate = await assistant.start()
    refusal = await assistant.refusal("update_debate", conflictId=debate["conflictId"], winner="angel")
    assert "end_inner_conflict" in refusal["message"]


async def test_an_update_with_nothing_to_change_says_what_it_takes(assistant):
    debate = await assistant.settle()
    assert (
        "nextStep"
        in (await assistant.refusal("update_debate", conflictId=debate["conflictId"], step="Call"))["message"]
    )


async def test_a_debate_is_due_from_its_day_until_it_is_reported_on(world, assistant):
    debate = await assistant.settle()
    await assistant.report(debate)
    await update(assistant, debate, nextStep="Ask for a sabbatical")
    assert (await update(assistant, debate, revisitOn=world.clock.day(days=3)))["due"] is False
    world.clock.advance(days=3)
    (due,) = await assistant.debates(status="due")
    assert (due["due"], due["nextStep"]) == (True, "Ask for a sabbatical")
    await assistant.report(debate)
    assert await assistant.debates(status="due") == []


async def test_looking_back_puts_a_debate_back_under_the_cap_as_the_newest(world):
    async with world.connect(history_keep=1) as assistant:
        debate = await assistant.start("Pinned")
        await update(assistant, debate, revisitOn=world.clock.day(days=9))
        await assistant.end(debate)
        await assistant.settle("Later")
        assert len(await assistant.debates()) == 2
        await update(assistant, debate, revisitOn=world.clock.day(days=-1))
        await assistant.report(debate)
        assert [it["context"] for it in await assistant.debates()] == ["Pinned"]


async def test_without_confirm_nothing_is_forgotten(world, assistant):
    debate = await assistant.settle("Sell the van?")
    before = world.dump()
    assert (await forget(assistant, debate, confirm=False))["wouldDelete"]["context"] == "Sell the van?"
    assert world.dump() == before


@pytest.mark.both_stores
async def test_forgetting_takes_the_outcome_its_counts_and_every_callback(world, assistant):
    older = [await assistant.settle(f"Question {number}") for number in range(5)]
    secret = await assistant.settle("Should I lend Zebulon money?")
    await assistant.report(secret, "devil", sentiment="regret", outcomeNote="Zebulon vanished")
    assert "Zebulon" in (await assistant.start("Should I lend my aunt money?"))["performance_instructions"]
    await forget(assistant, secret)
    standing = await assistant.standing()
    assert "Zebulon" not in str([await assistant.start("Should I lend my aunt money?"), standing, world.dump()])
    assert [it["conflictId"] for it in standing["recent_memory"]] == [it["conflictId"] for it in reversed(older)]
    assert not any(value for name, value in standing["track_record"].items() if name != "note")


async def test_forgetting_a_sessions_only_open_debate_leaves_nothing(world, assistant):
    await forget(assistant, await assistant.start())
    assert world.dump() == {}


@pytest.mark.parametrize("vacuum", ["auto", "off"])
async def test_forgotten_text_is_in_no_byte_of_the_file_however_busy_it_was(world, sqlite, vacuum):
    random, folder = Random(7), Path(sqlite["BRAIN_FIGHT_DB_PATH"]).parent
    async with world.connect(vacuum=vacuum) as assistant:
        debates = {}
        for number in range(120):
            mark = f"zq{number:03}qz"
            context = f"{mark} " * random.choice((1, 5, 30, 120, 700))
            debates[mark] = await assistant.start(
                context, sessionId=f"session {number % 40}", domain=("money", "health", "career")[number // 40]
            )
        for _ in range(3):
            for mark in random.sample(sorted(debates), len(debates)):
                await assistant.next(debates[mark], lastUtterance=f"{mark} {random.random()} " * random.randint(1, 30))
        for mark in random.sample(sorted(debates), len(debates)):
            await assistant.end(debates[mark])
        for mark in random.sample(sorted(debates), len(debates)):
            await forget(assistant, debates[mark])
            assert not any(mark.encode() in path.read_bytes() for path in folder.iterdir())
