import pytest

from core.retention_sweep import sweep

NOTHING_KEPT = {"retention_days": 0, "history_keep": 0, "outcome_keep": 0, "open_stale_days": 0}


async def log(assistant, context="Join Northwind?", choice="Join them", **arguments):
    return await assistant.call("log_decision", context=context, choice=choice, **arguments)


@pytest.mark.both_stores
async def test_a_logged_decision_is_found_and_forgotten_like_a_debate_and_moves_no_score(world, assistant):
    before = await assistant.scores()
    logged = await log(assistant, reasons="Marguerite runs it.\nShort commute.", expect="Still there", confidence=80)
    assert await assistant.scores() == before
    for query in ("northwind", "marguerite", "still there"):
        assert [it["conflictId"] for it in await assistant.debates(query=query)] == [logged["conflictId"]]
    whole = await assistant.whole(logged)
    assert (whole["choice"], whole["reasons"]) == ("Join them", "Marguerite runs it.\nShort commute.")
    assert (whole["expect"], whole["confidence"], whole["winner"], "brief" in whole) == ("Still there", 80, None, False)
    await assistant.call("forget_debate", conflictId=logged["conflictId"], confirm=True)
    assert "Northwind" not in str(world.dump())


async def test_a_later_debate_recalls_what_was_chosen_why_and_what_was_learned(assistant):
    logged = await log(assistant, "Should I join Northwind?", reasons="Marguerite runs it", domain="career")
    await assistant.report(logged, None, lesson="Managers move on")
    direction = (await assistant.start("Should I leave Northwind?"))["performance_instructions"]
    assert "Join them: Marguerite runs it" in direction and "Managers move on" in direction


async def test_logging_leaves_the_debate_under_way_alone(assistant):
    debate = await assistant.start()
    await log(assistant)
    assert (await assistant.call("continue_conflict_turn"))["conflictId"] == debate["conflictId"]


async def test_a_call_that_is_sent_twice_logs_once_but_the_same_decision_next_day_is_another(world, assistant):
    first, again, other = await log(assistant), await log(assistant), await log(assistant, choice="Stay")
    world.clock.advance(days=1)
    later = await log(assistant)
    assert first == again
    assert len({it["conflictId"] for it in (first, other, later)}) == len(await assistant.debates()) == 3


async def test_a_dangerous_decision_gets_the_care_response_and_is_not_stored(world, assistant):
    answer = await log(assistant, "What to do tonight", "I am going to kill myself")
    assert (answer["staged"], world.dump()) == (False, {})


async def test_it_needs_no_choice_to_say_how_it_went_and_outlasts_every_retention_rule(world):
    async with world.connect(**NOTHING_KEPT) as assistant:
        logged = await log(assistant)
        await assistant.call("record_decision_outcome", conflictId=logged["conflictId"], sentiment="good", lesson="Ask")
        world.clock.advance(days=900)
        sweep(world.services(**NOTHING_KEPT).engine)
        outcome = (await assistant.whole(logged))["outcome"]
        counts = (await assistant.call("reset_relationship"))["wouldDelete"]
    assert (outcome["sentiment"], outcome["lesson"], counts["debates"], counts["outcomes"]) == ("good", "Ask", 1, 1)


async def test_it_has_no_turns_and_no_winner(assistant):
    logged = await log(assistant)
    await assistant.refusal("continue_conflict_turn", conflictId=logged["conflictId"])
    await assistant.refusal("update_debate", conflictId=logged["conflictId"], winner="devil")
    assert (await assistant.end(logged, "devil"))["relationship"]["totalConflicts"] == 0


@pytest.mark.parametrize("day", ["next spring", "2031-02-30", "01/03/2031"])
async def test_a_bad_date_is_refused_with_an_example(world, assistant, day):
    refusal = await assistant.refusal("log_decision", context="Go?", choice="Go", revisitOn=day)
    assert ("2030-03-01" in refusal["message"], world.dump()) == (True, {})
