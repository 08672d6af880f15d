"""Arguments as models really send them."""

import json

import pytest

from tests.harness.assistant import SEED

CLEAN = {
    "context": "Quit?",
    "intensity": "high",
    "domain": "career",
    "sessionId": "42",
    "seed": SEED | {"forbidden": ["Mum"]},
}


@pytest.mark.parametrize(
    "messy",
    [
        {"topic": None, "firstSpeaker": ""},
        {"topic": "null", "firstSpeaker": " undefined "},
        {"intensity": " HIGH ", "domain": "Career"},
        {"context": "\ufeff Quit?\n"},
        {"context": ["Quit?"]},
        {"sessionId": 42},
        {"sessionId": None, "session_id": "42"},
        {"SESSION-ID": "42"},
        {"seed": json.dumps(CLEAN["seed"])},
        {"seed": CLEAN["seed"] | {"userDetails": json.dumps(SEED["userDetails"]), "forbidden": "Mum"}},
        {"seed": CLEAN["seed"] | {"forbidden": ["", "Mum", None], "angelPosition": "stray", "coreDisagreement": None}},
        {"seed": CLEAN["seed"] | {"angelMust": None, "angel_must": SEED["angelMust"]}},
        {"reasoning": "The user seems torn", "_client": {"id": 1}},
    ],
    ids=str,
)
async def test_a_messy_call_is_the_same_as_the_clean_one(assistant, messy):
    assert await assistant.call("start_debate", **CLEAN) == await assistant.call("start_debate", **CLEAN | messy)


@pytest.mark.parametrize(
    "seed", [None, "", {}, "{}", "null", {"tension": "", "userDetails": []}, {"tension": " ", "forbidden": ["unset"]}]
)
async def test_an_empty_seed_is_no_seed(assistant, seed):
    assert (await assistant.start(seed=seed))["conflict"]["brief"]["source"] == "template"


@pytest.mark.parametrize(
    ("sent", "options"),
    [
        (str(["Buy, then let", "Don't buy"]), ["Buy, then let", "Don't buy"]),
        (["None", "Basic cover", ""], ["None", "Basic cover"]),
        ('["None"]', None),
    ],
)
async def test_options_arrive_whole(assistant, sent, options):
    assert (await assistant.start(options=sent)).get("options") == options


@pytest.mark.parametrize(("happened", "brier"), [(True, 0.09), ("false", 0.49)])
async def test_true_and_false_answer_a_forecast(assistant, happened, brier):
    logged = await assistant.call("log_decision", context="Gym?", choice="Join", expect="I go weekly", confidence=70)
    recorded = await assistant.call("record_decision_outcome", conflictId=logged["conflictId"], happened=happened)
    assert recorded["forecasts"] == {"count": 1, "brier": brier}


async def test_no_confidence_may_come_as_text(assistant):
    logged = await assistant.call("log_decision", context="Gym?", choice="Join", expect="I go weekly", confidence="-1")
    assert logged.get("confidence") is None


async def test_numbers_flags_and_dates_may_come_as_text(assistant):
    debate = await assistant.start()
    assert [(await assistant.next(debate, after_turn=sent))["turn"]["index"] for sent in ("1", 1.0, " 2 ")] == [2, 2, 3]
    await assistant.end(debate, " Draw")
    assert (await assistant.report(debate, sentiment="Too early"))["recorded"]["sentiment"] == "too_early"
    for day in ("2031-01-05", "2031/1/5", "2031-01-05T09:00:00Z", "2031年1月5日"):
        assert (await assistant.call("update_debate", conflict_id=debate["conflictId"], revisit_on=day))[
            "revisitOn"
        ] == "2031-01-05"
    room = await assistant.open_room()
    sent = await assistant.call("send_message", sessionId=room, agentName="Claude", content="null", endTurn="False")
    assert (sent["current_turn"], await assistant.log(room)) == ("Claude", [("Claude", "null")])
    assert (await assistant.call("clear_database", confirm="true"))["cleared"]


@pytest.mark.parametrize(
    ("tool", "arguments", "words"),
    [
        ("start_debate", {}, "context is required"),
        ("start_debate", {"context": None}, "context is required"),
        ("start_debate", {"context": " \u3000\u200b"}, "context must not be blank"),
        ("start_debate", {"context": {"text": "Quit?"}}, "context must be text"),
        ("start_debate", {"context": "Quit?", "intensity": "max"}, "intensity must be one of: low, medium, high"),
        ("start_debate", {"context": "Quit?", "seed": "be funny"}, "tension, angelMust and devilMust"),
        ("start_debate", {"context": "Quit?", "seed": '["tension"]'}, "tension, angelMust and devilMust"),
        ("start_debate", {"context": "Quit?", "seed": {"mood": "Dry"}}, "none of tension, angelMust and devilMust"),
        ("start_debate", {"context": "Quit?", "sessionId": "a", "session_id": "b"}, "sessionId was sent twice"),
        ("continue_conflict_turn", {"afterTurn": 1.5}, "afterTurn must be a whole number"),
        ("continue_conflict_turn", {"afterTurn": True}, "afterTurn must be a whole number"),
        ("continue_conflict_turn", {"afterTurn": "nan"}, "afterTurn must be a whole number"),
        ("update_debate", {"conflictId": "x", "revisitOn": "2031-02-30"}, "YYYY-MM-DD"),
        ("update_debate", {"conflictId": "x", "revisitOn": "in a month"}, "YYYY-MM-DD"),
        ("clear_database", {"confirm": "maybe"}, "confirm must be true or false"),
    ],
)
async def test_a_bad_argument_gets_one_sentence_that_names_it(world, assistant, tool, arguments, words):
    refusal = await assistant.refusal(tool, **arguments)
    assert (refusal["error"], words in refusal["message"], "\n" in refusal["message"]) == (
        "invalid_argument",
        True,
        False,
    )
    assert world.dump() == {}


@pytest.mark.parametrize(
    ("arguments", "limit"),
    [
        ({"context": "x" * 20_001}, "20,000"),
        ({"topic": "x" * 1_001}, "1,000"),
        ({"sessionId": "x" * 201}, "200"),
        ({"seed": SEED | {"tension": "x" * 1_001}}, "1,000"),
        ({"seed": SEED | {"userDetails": ["x"] * 21}}, "20"),
        ({"seed": SEED | {"forbidden": ["x" * 301]}}, "300"),
    ],
)
async def test_text_past_a_limit_is_refused_with_the_limit(assistant, arguments, limit):
    assert (
        f"the limit is {limit}."
        in (await assistant.refusal("start_debate", **{"context": "Quit?"} | arguments))["message"]
    )
