import pytest

from core.retention_sweep import sweep


async def forecast(assistant, confidence, context="Apply?", **arguments):
    return await assistant.call(
        "log_decision", context=context, choice="Apply", expect="An offer by June", confidence=confidence, **arguments
    )


async def answer(assistant, entry, happened):
    return await assistant.call("record_decision_outcome", conflictId=entry["conflictId"], happened=happened)


async def score(assistant):
    return (await assistant.standing())["forecasts"]


@pytest.mark.parametrize(
    ("sent", "meant"),
    [
        (70, 70),
        ("70%", 70),
        (0.7, 70),
        ("0,7", 70),
        (" 70 % ", 70),
        ("７０％", 70),
        (70.0, 70),
        (0.57, 57),
        (1, 1),
        (0.99, 99),
    ],
)
async def test_a_confidence_is_read_however_it_is_written(assistant, sent, meant):
    assert (await forecast(assistant, sent))["confidence"] == meant


@pytest.mark.parametrize("sent", [0, 100, "100%", "1.0", "0.7%", 0.999, -5, 1e30, "nan", "very", True, [70, 80], "%"])
async def test_a_bad_confidence_is_refused_with_an_example(world, assistant, sent):
    refusal = await assistant.refusal("log_decision", context="Go?", choice="Go", expect="Sun", confidence=sent)
    assert ("such as 70" in refusal["message"], world.dump()) == (True, {})


@pytest.mark.parametrize("blank", [0, -1, ""])
async def test_a_confidence_that_a_client_filled_in_is_no_forecast(assistant, blank):
    assert "confidence" not in await assistant.call(
        "log_decision", context="Go?", choice="Go", expect="", confidence=blank
    )


@pytest.mark.both_stores
async def test_the_score_covers_every_domain_follows_a_correction_and_drops_what_is_forgotten(assistant):
    assert await score(assistant) == {"count": 0, "brier": None}
    sure, unsure = await forecast(assistant, 90, domain="money"), await forecast(assistant, 30, domain="career")
    await forecast(assistant, 50, "Never answered")
    for _ in range(2):
        await answer(assistant, sure, "yes")
    assert (await answer(assistant, unsure, "yes"))["forecasts"] == {"count": 2, "brier": 0.25}  # (0.01 + 0.49) / 2
    await answer(assistant, unsure, "no")
    assert await score(assistant) == {"count": 2, "brier": 0.05}  # (0.01 + 0.09) / 2
    await assistant.call("forget_debate", conflictId=sure["conflictId"], confirm=True)
    assert await score(assistant) == {"count": 1, "brier": 0.09}
    await assistant.call("reset_relationship", domain="career", confirm=True)
    assert await score(assistant) == {"count": 0, "brier": None}


async def test_a_forecast_can_change_only_until_it_is_answered(assistant):
    debate = {"conflictId": (await assistant.settle())["conflictId"]}
    await assistant.call("update_debate", **debate, expect="Hired by June")
    changed = await assistant.call("update_debate", **debate, confidence=60)
    assert (changed["expect"], changed["confidence"]) == ("Hired by June", 60)
    await answer(assistant, debate, "no")
    for change in ({"confidence": 10}, {"expect": "Not hired"}):
        assert (await assistant.refusal("update_debate", **debate, **change))["error"] == "forecast_answered"
    await assistant.call("update_debate", **debate, confidence=60, nextStep="Apply again")


async def test_a_confidence_or_an_answer_needs_something_that_was_expected(assistant):
    debate = {"conflictId": (await assistant.settle())["conflictId"]}
    assert "expect" in (await assistant.refusal("update_debate", **debate, confidence=60))["message"]
    assert "no forecast" in (await assistant.refusal("record_decision_outcome", **debate, happened="yes"))["message"]


async def test_a_forecast_without_a_confidence_is_answered_but_not_scored(assistant):
    answered = await answer(assistant, await forecast(assistant, None), "yes")
    assert (answered["recorded"]["happened"], answered["forecasts"]["count"]) == ("yes", 0)


async def test_the_score_outlives_an_entry_that_expires(world):
    async with world.connect(history_keep=1) as assistant:
        debate = await assistant.settle()
        await assistant.call("update_debate", conflictId=debate["conflictId"], expect="Sun", confidence=70)
        await answer(assistant, debate, "yes")
        await assistant.settle("Later")
        assert sweep(world.services(history_keep=1).engine).removed["debates"] == 1
        assert await score(assistant) == {"count": 1, "brier": 0.09}
