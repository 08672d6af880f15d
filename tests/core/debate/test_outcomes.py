import pytest


def counts(record):
    return {name: value for name, value in record.items() if value and name != "note"}


@pytest.mark.both_stores
async def test_a_later_report_updates_the_outcome_and_is_not_a_second_decision(assistant):
    debate = await assistant.settle()
    first = await assistant.report(debate, "devil", sentiment="good", outcomeNote="Free!")
    assert await assistant.report(debate, "devil", sentiment="good", outcomeNote="Free!") == first
    later = await assistant.report(debate, "devil", sentiment="regret", outcomeNote="Broke.")
    assert counts(later["trackRecord"]) == {
        "totalRecorded": 1,
        "devilChoiceCount": 1,
        "devilRegretCount": 1,
        "devilWeightedRegret": 1,
    }
    outcome = (await assistant.whole(debate))["outcome"]
    assert (outcome["outcomeNote"], outcome["earlierNotes"]) == ("Broke.", ["Free!"])
    assert len((await assistant.standing())["recent_outcomes"]) == 1


async def test_what_a_report_leaves_out_stays_except_a_feeling_about_another_choice(assistant):
    debate = await assistant.settle()
    await assistant.report(debate, "angel", sentiment="good", outcomeNote="Stayed")
    same, changed = [(await assistant.report(debate, choice))["recorded"] for choice in ("angel", "devil")]
    assert (same["sentiment"], same["outcomeNote"]) == ("good", "Stayed")
    assert (changed["sentiment"], changed["outcomeNote"]) == (None, "Stayed")


async def test_a_reports_weight_halves_every_sixty_days(world, assistant):
    await assistant.report(await assistant.settle(), "angel", sentiment="good")
    world.clock.advance(days=60)
    await assistant.report(await assistant.settle(), "angel", sentiment="good")
    world.clock.advance(days=60)
    record = (await assistant.standing())["track_record"]
    assert (record["angelGoodCount"], record["angelWeightedGood"]) == (2, 0.75)


async def test_neither_and_mixed_count_only_in_the_total(assistant):
    for choice in ("neither", "mixed"):
        record = (await assistant.report(await assistant.settle(), choice, sentiment="good"))["trackRecord"]
    assert counts(record) == {"totalRecorded": 2}


async def test_fewer_than_five_outcomes_are_too_early_to_read(assistant):
    records = [(await assistant.report(await assistant.settle()))["trackRecord"] for _ in range(5)]
    assert ["too early" in record.get("note", "") for record in records] == [True] * 4 + [False]


async def test_an_open_debate_takes_no_outcome(assistant):
    debate = await assistant.start()
    refusal = await assistant.refusal("record_decision_outcome", conflictId=debate["conflictId"], actualChoice="angel")
    assert "end_inner_conflict" in refusal["message"]


async def test_notes_past_their_total_are_refused_and_the_earlier_ones_stay(assistant):
    debate = await assistant.settle()
    for letter in "ab":
        await assistant.report(debate, outcomeNote=letter * 4000)
    arguments = {"conflictId": debate["conflictId"], "actualChoice": "angel", "outcomeNote": "c"}
    assert "8,000" in (await assistant.refusal("record_decision_outcome", **arguments))["message"]
    assert (await assistant.whole(debate))["outcome"]["earlierNotes"] == ["a" * 4000]


async def test_a_report_needs_a_choice_unless_it_adds_to_one_that_is_known(assistant):
    debate, logged = await assistant.settle(), await assistant.call("log_decision", context="Move?", choice="Stay")
    for entry, said in ((debate, {}), (debate, {"lesson": "Ask first"}), (logged, {})):
        refusal = await assistant.refusal("record_decision_outcome", conflictId=entry["conflictId"], **said)
        assert refusal["error"] == "invalid_argument"
        assert "actualChoice is required without option or happened: one of angel, devil" in refusal["message"]
