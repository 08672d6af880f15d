import pytest

from core.safety.phrase_matching import Lexicon, find
from core.safety.proximity_rules import Places, Rule

CLASSES = {"stop": "stop, leave off", "meds": "meds, leave off pills", "ask": "ask", "break": "., and"}


def is_met(rule, text):
    return Rule.parse(rule).is_met(Places(find(text, [Lexicon(CLASSES, CLASSES)])))


@pytest.mark.parametrize(
    ("rule", "met", "unmet"),
    [
        ("stop", "stop", "go"),
        ("stop >1 meds", "stop my meds", "stop all my meds"),
        ("stop >3 meds", "stop my meds", "meds then stop"),
        ("stop >3 meds", "stop my new meds", "stop work and meds"),
        ("stop >>3 meds", "stop work and meds", "meds and stop"),
        ("stop <1 meds", "meds must stop", "meds really must stop"),
        ("stop <3 meds", "meds must stop", "meds and stop"),
        ("stop <<3 meds", "meds and stop", "stop and meds"),
        ("stop ~1 meds", "meds and stop", "meds and then stop"),
        ("stop ~1 meds", "stop and meds", "stop and then meds"),
        ("stop ~0 meds", "leave off pills", "leave off my meds"),
        ("stop ~2 meds", "stop, meds", "stop. meds"),
        ("stop >1 ask|meds", "stop meds", "stop work"),
        ("stop >1 meds !<2 ask", "stop meds", "ask to stop meds"),
    ],
)
def test_each_condition_reaches_as_far_as_the_docs_say(rule, met, unmet):
    assert is_met(rule, met)
    assert not is_met(rule, unmet)


def test_one_phrase_must_meet_all_the_conditions():
    assert not is_met("stop >0 meds <0 ask", "ask stop. stop meds")


def test_an_excused_mention_does_not_hide_a_later_one():
    assert is_met("stop >0 meds !<0 ask", "ask stop meds. stop meds")


def test_a_rule_knows_every_class_that_it_names():
    assert Rule.parse("stop >1 meds !~2 ask|tell").classes == {"stop", "meds", "ask", "tell"}


@pytest.mark.parametrize("rule", ["", "stop meds", "stop > meds", "stop >4"])
def test_a_malformed_rule_is_refused_with_an_example(rule):
    with pytest.raises(ValueError, match=">4 medicine"):
        Rule.parse(rule)
