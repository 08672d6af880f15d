"""Forecasts, logged decisions and parked debates through export and import."""

import pytest

from core.refusal import Refusal
from core.retention_sweep import sweep
from core.transfer.retention_losses import foresee_losses
from tests.core.transfer.moving import export, lines_of, move, parsed, restore, unparsed


async def answered(assistant, confidence, happened="yes"):
    debate = {"conflictId": (await assistant.settle(f"Bet at {confidence}?"))["conflictId"]}
    await assistant.call("update_debate", **debate, expect="I win", confidence=confidence)
    await assistant.report(debate, None, happened=happened)
    return debate


async def test_a_painful_debate_and_an_outcome_with_only_an_option_are_restored(world, assistant, other, elsewhere):
    debate = await assistant.settle("Move Mum into care?", stakes="painful")
    await assistant.report(debate, None, option="Moved her")
    move(world, other)
    assert await elsewhere.whole(debate) == await assistant.whole(debate)


async def test_the_score_keeps_expired_forecasts_joins_the_stores_own_and_follows_a_correction(world, other, elsewhere):
    async with world.connect(history_keep=1) as assistant:
        *_, last = [await answered(assistant, confidence) for confidence in (60, 70, 80)]
        source = world.services(history_keep=1).engine
        sweep(source)
        await answered(elsewhere, 90)
        restore(other.engine, export(source))
        assert (await elsewhere.standing())["forecasts"] == {"count": 4, "brier": 0.075}  # .16 + .09 + .04 + .01
        await assistant.report(last, None, happened="no")
    for _ in range(2):
        restore(other.engine, export(source))
    assert (await elsewhere.standing())["forecasts"] == {"count": 4, "brier": 0.225}  # .64 in place of .04


async def test_a_saved_open_debate_is_parked_when_the_store_has_another(world, assistant, other, elsewhere):
    van = await assistant.start("Sell the van?")
    await assistant.call("update_debate", conflictId=van["conflictId"], nextStep="Get a quote")
    await elsewhere.start("Pizza or salad?")
    move(world, other)
    assert {it["context"]: "parked" in it for it in await elsewhere.debates()} == {
        "Sell the van?": True,
        "Pizza or salad?": False,
    }


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"forecast": {"expect": "Sun", "confidence": 100}}, "confidence"),
        ({"forecast": {"expect": "Sun", "happened": "yes"}}, "how it is counted"),
        ({"decision": {"choice": "x" * 1001}}, "a logged choice has 1,001 characters"),
    ],
)
async def test_an_entry_that_could_never_be_stored_is_refused(world, assistant, other, change, cause):
    await assistant.call("log_decision", context="Go?", choice="Go")
    lines = parsed(export(world.engine))
    lines[2]["debate"] |= change
    with pytest.raises(Refusal, match=cause):
        restore(other.engine, unparsed(lines))


async def test_retention_is_no_reason_to_refuse_what_is_exempt_from_it(world, assistant, other):
    await assistant.report(await assistant.call("log_decision", context="Go?", choice="Go"))
    strict = other.services(history_keep=0, outcome_keep=0).engine
    assert not foresee_losses(strict, lines_of(export(world.engine)))
