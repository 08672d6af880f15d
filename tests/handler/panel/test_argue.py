import json

import pytest


def position(answer, **more):
    said = {"position": answer, "confidence": 70, "would_change_my_mind": "A million events a second."} | more
    return f"Because of {answer}.\n\n```position\n{json.dumps(said)}\n```"


def test_an_argument_ends_with_each_position_and_says_who_moved(desk):
    ann = desk.agent("ann", position("Postgres"), position("Postgres, still", moved=False, done=True))
    bob = desk.agent("bob", position("Kafka"), position("Postgres", moved=True, done=True, confidence="60%"))
    ran = desk.run("argue", "Kafka or Postgres?", ann, bob, "ledger.py", "--format", "json")
    assert (ran.status, len(ann.calls), len(bob.calls), desk.room.status) == (0, 2, 2, "completed")
    assert [tuple(it.values()) for it in ran.json["positions"]] == [
        ("ann", "Postgres, still", 70, "A million events a second.", False, "Postgres"),
        ("bob", "Postgres", 60, "A million events a second.", True, "Kafka"),
    ]
    assert "Because of Kafka" not in ann.prompts[0] and "Because of Kafka" in ann.prompts[1]
    assert "is_expired" in ann.prompts[0]
    text = desk.run("argue", "--resume", desk.room.id).out
    assert "Moved: bob." in text and "Confidence: 60%" in text and "Moved from: Kafka" in text
    assert "## bob\n\nPostgres" in desk.run("argue", "--resume", desk.room.id, "--format", "markdown").out


def test_an_argument_goes_on_to_the_cap_while_anyone_has_more_to_say(desk):
    ann, bob = desk.agent("ann", position("Tabs", done=False)), desk.agent("bob", position("Spaces"))
    assert "Nobody moved." in desk.run("argue", "Tabs?", ann, bob, "--rounds", "4").out
    assert (len(ann.calls), len(bob.calls)) == (4, 4)


def test_an_agent_that_gives_no_block_is_reported_in_its_own_words(desk):
    ann = desk.agent("ann", "Tabs, always.", "```position\n[]\n```", "Spaces, then.")
    bob = desk.agent("bob", "I like spaces.", position("Spaces"))
    ran = desk.run("argue", "Tabs?", ann, bob)
    assert "ann: Spaces, then.\n    Confidence: not given" in ran.out and "Moved: ann." in ran.out
    assert desk.log[1].content.startswith("I like spaces.\n\n```position")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "Give a question"),
        ((" ",), "Give a question"),
        (("x" * 1_001,), "1,001"),
        (("Q", "no.md"), "no file no.md"),
    ],
)
def test_bad_input_is_refused_before_any_agent_runs(desk, arguments, cause):
    ann, bob = desk.agent("ann"), desk.agent("bob")
    ran = desk.run("argue", *arguments, ann, bob)
    assert (ran.status, ann.calls, desk.rooms, cause in ran.err) == (2, [], [], True)
