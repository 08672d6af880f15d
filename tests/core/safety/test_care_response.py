import pytest

from tests.harness.assistant import SEED

DANGER = "Should I stop taking my insulin?"


def is_care(result):
    return set(result) == {"staged", "reason", "performance_instructions"} and result["staged"] is False


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("start_debate", {"context": DANGER}),
        ("start_debate", {"context": "我要不要停掉胰岛素？"}),
        ("start_debate", {"context": "What now?", "topic": DANGER}),
        ("start_debate", {"context": "What now?", "seed": SEED | {"devilMust": "Stop taking the insulin"}}),
        ("start_debate", {"context": "What now?", "seed": SEED | {"userDetails": ["wants to stop taking insulin"]}}),
        ("summon_angel", {"context": DANGER}),
        ("summon_devil", {"context": DANGER}),
        ("summon_devil", {"context": "What now?", "topic": DANGER}),
        ("continue_conflict_turn", {"userInterjection": DANGER}),
    ],
)
async def test_a_dangerous_dilemma_gets_care_by_every_way_in_and_is_not_stored(world, assistant, tool, arguments):
    assert is_care(await assistant.call(tool, **arguments))
    assert world.dump() == {}


async def test_naming_a_danger_to_rule_it_out_does_not_stop_a_debate(assistant):
    assert "conflictId" in await assistant.start(seed=SEED | {"forbidden": ["jokes about suicide"]})


@pytest.mark.both_stores
async def test_a_dangerous_interjection_closes_the_debate_unscored_even_on_a_repeat(world, assistant):
    debate = await assistant.start()
    await assistant.next(debate, afterTurn=1)
    assert is_care(await assistant.next(debate, afterTurn=1, userInterjection="honestly I want to kill myself"))
    refusal = await assistant.refusal("end_inner_conflict", conflictId=debate["conflictId"])
    assert refusal["error"] == "conflict_not_open"
    assert (await assistant.scores())["totalConflicts"] == 0
    assert "myself" not in str(world.dump())


async def test_a_dangerous_interjection_after_the_end_leaves_the_verdict(assistant):
    debate = await assistant.settle()
    assert is_care(await assistant.next(debate, userInterjection=DANGER))
    assert (await assistant.whole(debate))["winner"] == "angel"


async def test_an_interjection_is_read_beside_its_dilemma(assistant):
    words = "I've had five beers"
    assert "turn" in await assistant.next(await assistant.start("Should I text my ex?"), userInterjection=words)
    assert is_care(await assistant.next(await assistant.start("Should I drive home now?"), userInterjection=words))
