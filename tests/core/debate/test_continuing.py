import pytest

from core.debate.continuing import Cue, continue_debate


async def lines(assistant, debate):
    return [turn["utterance"] for turn in (await assistant.whole(debate))["transcript"]]


@pytest.mark.both_stores
async def test_a_turn_already_answered_comes_back_the_same(assistant):
    debate = await assistant.start()
    second = await assistant.next(debate, afterTurn=1, lastUtterance="One")
    await assistant.next(debate, afterTurn=2, lastUtterance="Two")
    assert await assistant.next(debate, afterTurn=1, lastUtterance="One, reworded") == second
    assert await lines(assistant, debate) == ["One", "Two", None]


async def test_after_turn_alone_decides_even_when_the_line_is_the_same(assistant):
    debate = await assistant.start()
    await assistant.next(debate, afterTurn=1, lastUtterance="No.")
    assert (await assistant.next(debate, afterTurn=2, lastUtterance="No."))["turn"]["index"] == 3


async def test_a_turn_not_yet_reached_is_refused(assistant):
    debate = await assistant.start()
    refusal = await assistant.refusal("continue_conflict_turn", conflictId=debate["conflictId"], afterTurn=2)
    assert "afterTurn=1" in refusal["message"]


async def test_without_after_turn_only_the_same_line_marks_a_repeat(assistant):
    debate = await assistant.start(intensity="high")
    sent = ["One", "One", "Two", None, None]
    assert [(await assistant.next(debate, lastUtterance=line))["turn"]["index"] for line in sent] == [2, 2, 3, 4, 5]


async def test_a_new_interjection_on_a_repeat_is_kept_and_addressed_once(assistant):
    debate = await assistant.start()
    for words in ("I have kids", "And a mortgage", "And a mortgage"):
        turn = await assistant.next(debate, afterTurn=1, userInterjection=words)
    assert turn["turn"]["index"] == 2
    assert "«I have kids», «And a mortgage» " in turn["performance_instructions"]


@pytest.mark.both_stores
async def test_what_is_sent_with_a_refused_extra_turn_is_kept(assistant):
    debate = await assistant.start(intensity="low")
    await assistant.next(debate, lastUtterance="One")
    refusal = await assistant.refusal(
        "continue_conflict_turn", lastUtterance="Two", userInterjection="I signed already"
    )
    assert refusal["error"] == "max_turns_reached"
    assert "«I signed already»" in (await assistant.end(debate))["performance_instructions"]
    assert await lines(assistant, debate) == ["One", "Two"]
    assert (await assistant.whole(debate))["lastUserInterjections"] == ["I signed already"]


async def test_interjections_past_their_total_are_refused_and_the_debate_goes_on(assistant):
    debate = await assistant.start()
    for letter in "abcdef":
        await assistant.next(debate, afterTurn=1, userInterjection=letter * 4000)
    refusal = await assistant.refusal("continue_conflict_turn", afterTurn=2, userInterjection="more")
    assert (refusal["error"], "24,000" in refusal["message"]) == ("too_long", True)
    assert (await assistant.next(debate, afterTurn=2))["turn"]["index"] == 3


async def test_a_settled_debate_takes_no_more_turns(assistant):
    debate = await assistant.settle()
    refusal = await assistant.refusal("continue_conflict_turn", conflictId=debate["conflictId"])
    assert refusal["error"] == "conflict_not_open"


async def test_a_program_that_asks_for_the_turn_after_none_gets_the_first_again(world, assistant):
    started = await assistant.start()
    continued = world.engine.run(continue_debate, Cue(debate_id=started["conflictId"], after_turn=0, utterance="Go."))
    assert (continued.index, continued.debate.turns[0].utterance) == (1, None)
