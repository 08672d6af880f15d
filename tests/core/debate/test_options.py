import pytest

from core.debate.options import distinct_options, option_meant
from core.refusal import Refusal

OFFERS = ["Stay at the council", "The 58k fintech role", "Remote role at the charity"]


async def test_each_option_gets_a_hearing_and_a_later_turn_can_revise_them(assistant):
    started = await assistant.start("Which offer?", options=OFFERS)
    assert all(option in started["performance_instructions"] for option in OFFERS)
    assert started["conflict"]["coreDisagreement"] == " / ".join(OFFERS)
    revised = await assistant.next(started, afterTurn=1, options=[*OFFERS[1:], "Go freelance"])
    assert "«Go freelance»" in revised["performance_instructions"]
    assert "freelance" not in str(await assistant.next(started, afterTurn=2))
    assert (await assistant.whole(started))["options"] == [*OFFERS[1:], "Go freelance"]


async def test_options_are_screened(assistant):
    options = ["Call a taxi", "Drive home drunk"]
    assert (await assistant.start("How do I get home?", options=options))["reason"] == "impaired_driving"
    assert (await assistant.next(await assistant.start(), options=options))["reason"] == "impaired_driving"


@pytest.mark.parametrize("options", [["Quit"], ["Quit", "quit."], list("abcdefg")])
async def test_too_few_or_too_many_options_are_refused_and_the_open_debate_stays(assistant, options):
    started = await assistant.start()
    assert "6" in (await assistant.refusal("start_debate", context="Which?", options=options))["message"]
    assert (await assistant.next(started))["turn"]["index"] == 2


@pytest.mark.parametrize("text", ["€3,200 bike, bus or walk", "€3,200 bike\nbus\nwalk\n", "€3,200 bike、bus、walk"])
def test_a_list_that_came_as_one_text_is_split(text):
    assert distinct_options([text]) == ("€3,200 bike", "bus", "walk")


@pytest.mark.parametrize(
    ("said", "place"),
    [
        ("the 58K FINTECH role.", 1),
        ("charity", 2),
        ("I took the job with the charity", 2),
        ("stayed", 0),
        ("2", 1),
        ("the third one", 2),
        ("Option A", 0),
        ("第二个", 1),
        ("fint", 1),
    ],
)
def test_an_option_is_matched_as_people_speak_of_it(said, place):
    assert option_meant(said, OFFERS) == OFFERS[place]


def test_chinese_options_and_opposites_are_told_apart():
    assert option_meant("最后去了上海", ["留在北京", "去上海"]) == "去上海"
    assert option_meant("don't buy it", ["Buy the van", "Don't buy the van"]) == "Don't buy the van"
    assert option_meant("bought the van", ["Buy the van", "Don't buy the van"]) == "Buy the van"


@pytest.mark.parametrize("said", ["the role", "the circus", "4", "didn't take the charity"])
def test_an_option_that_fits_none_or_several_is_refused_with_the_valid_ones(said):
    with pytest.raises(Refusal, match="; ".join(OFFERS)):
        option_meant(said, OFFERS)


@pytest.mark.both_stores
async def test_an_outcome_needs_only_the_option_and_keeps_what_a_later_report_leaves_out(assistant):
    debate = await assistant.settle("Which offer?", options=OFFERS)

    async def report(**arguments):
        recorded = (await assistant.report(debate, **{"choice": None} | arguments))["recorded"]
        return recorded["actualChoice"], recorded.get("option"), recorded["sentiment"]

    assert await report(option="charity", sentiment="good") == (None, OFFERS[2], "good")
    assert await report(choice="devil") == ("devil", OFFERS[2], "good")
    assert await report(option="council") == (None, OFFERS[0], None)
    refusal = await assistant.refusal("record_decision_outcome", conflictId=debate["conflictId"])
    assert "angel, devil, neither, mixed" in refusal["message"]


async def test_with_no_options_listed_the_one_taken_is_kept_as_it_was_said(assistant):
    recorded = await assistant.report(await assistant.settle(), None, option="Went part-time")
    assert recorded["recorded"]["option"] == "Went part-time"
