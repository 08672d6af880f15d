import pytest

from tests.harness.assistant import SEED

LEGACY_SEED = {
    "coreDisagreement": "Family against savings",
    "angelPosition": "Keep it",
    "angelReasoning": "He still owes the last loan",
    "angelConcern": "Christmas gets awkward",
    "devilPosition": "Lend it",
    "devilReasoning": "He would do it for you",
    "devilTemptation": "Be the hero",
}


@pytest.mark.both_stores
async def test_a_first_debate_starts_from_a_new_bond(assistant):
    started = await assistant.start(seed=SEED)
    assert started["turn"] == {
        "index": 1,
        "maxTurns": 4,
        "speaker": "devil",
        "isDoubleTap": False,
        "turnsRemaining": 3,
        "shouldEnd": False,
    }
    assert started["conflict"] == {
        "coreDisagreement": SEED["tension"],
        "isRoleReversal": False,
        "absurdityLevel": 0.6,
        "brief": {"source": "constraint_seed", "topic": None, "userDetails": SEED["userDetails"]},
    }
    assert started["continuity"] == {"hasPrior": False}
    assert started["relationship"] == {
        "sessionId": "default",
        "domain": "general",
        "angelRespect": 0.5,
        "devilRespect": 0.5,
        "angelAnnoyance": 0.2,
        "devilAnnoyance": 0.2,
        "cooperation": 0.3,
        "recentWinner": None,
        "totalConflicts": 0,
    }


@pytest.mark.parametrize(("intensity", "turns", "absurdity"), [("low", 2, 0.3), ("medium", 4, 0.6), ("high", 6, 0.9)])
async def test_intensity_sets_the_turns_and_the_absurdity(assistant, intensity, turns, absurdity):
    results = await assistant.play(intensity=intensity)
    assert results[0]["conflict"]["absurdityLevel"] == absurdity
    assert [result["turn"]["turnsRemaining"] for result in results[:-1]] == list(reversed(range(turns)))
    assert results[-1]["turnsPerformed"] == turns


async def test_with_no_seed_the_brief_comes_from_a_template_and_the_context(assistant):
    brief = (await assistant.start("Should I lend my brother $2,000?"))["conflict"]["brief"]
    assert (brief["source"], brief["topic"]) == ("template", "lend_money")
    assert "$2,000" in brief["userDetails"]


async def test_a_legacy_seed_is_used_whole_and_gets_details_from_the_context(assistant):
    started = await assistant.start("Should I lend my brother $2,000?", seed=LEGACY_SEED)
    assert started["conflict"]["brief"]["source"] == "legacy_seed"
    assert "$2,000" in started["conflict"]["brief"]["userDetails"]
    whole = str(await assistant.whole(started))
    assert all(words in whole for words in LEGACY_SEED.values())


@pytest.mark.both_stores
async def test_starting_twice_gives_the_same_debate_while_it_is_on_turn_one(assistant):
    first = await assistant.start(seed=SEED)
    assert await assistant.start(seed=SEED) == first
    await assistant.next(first)
    assert (await assistant.start(seed=SEED))["conflictId"] != first["conflictId"]


@pytest.mark.both_stores
async def test_starting_abandons_the_open_debate_of_that_bond_and_no_other(assistant):
    replaced = await assistant.start("Sell the van?")
    others = [await assistant.start(domain="money"), await assistant.start(sessionId="work")]
    await assistant.start("Keep the van?")
    refusal = await assistant.refusal("continue_conflict_turn", conflictId=replaced["conflictId"])
    assert refusal["error"] == "conflict_not_open"
    assert [(await assistant.next(other))["turn"]["index"] for other in others] == [2, 2]
    assert (await assistant.scores())["totalConflicts"] == 0


async def test_the_likely_winner_is_not_shown_before_the_end(assistant):
    results = await assistant.play()
    opened = await assistant.start("Sell the van?")
    assert "likely" not in str([*results[:-1], await assistant.whole(opened)]).lower()
