import pytest

from core.reading.relatedness import ENOUGH, Relatedness, subject_of
from core.reading.topics import match_topic


def related(context, *earlier):
    """The place of the closest, which is the first of any that tie."""
    new, *old = (subject_of(match_topic(text).id, [text]) for text in (context, *earlier))
    scores = list(map(Relatedness(new).of, old))
    return scores.index(max(scores)) if max(scores, default=0) >= ENOUGH else None


@pytest.mark.parametrize(
    ("context", "earlier"),
    [
        ("Should I hand in my notice?", "Should I quit my job?"),
        ("要不要辞职", "Should I quit my job?"),
        ("Should I sell the van?", "Should I fix the van?"),
        ("Should I clean the couch?", "Should I buy a $2,000 sofa?"),
        ("要不要给猫洗澡", "要不要养猫"),
        (
            "林姐问我愿不愿意代表部门去行业大会做演讲，接不接？",
            "有个外派一年的名额，主管林姐鼓励我报名，但我英语一般。",
        ),
        (
            "Callum's after our spare room for a month. Say yes?",
            "Callum wants me to drive a truck to the coast by dawn",
        ),
    ],
)
def test_the_same_topic_or_subject_beats_a_newer_debate(context, earlier):
    assert related(context, "Should I learn Italian?", earlier) == 1


@pytest.mark.parametrize(
    ("context", "earlier"),
    [
        ("Should I paint the kitchen?", "Should I learn Italian?"),
        ("Should I call my mum tomorrow?", "Should I paint the house tomorrow?"),
        ("Should I do it?", "Should I do it?"),
        ("我明天要不要剪头发", "我明天要不要去爬山"),
        ("¿Debería pintar la cocina?", "¿Debería llamar a mi abuela?"),
        ("台所を青く塗るべきでしょうか", "傘を持っていくべきでしょうか"),
    ],
)
def test_sharing_everyday_words_is_not_being_related(context, earlier):
    assert related(context, earlier) is None


def test_within_a_topic_shared_words_decide_and_then_recency():
    earlier = ["Should I lend Sam $50?", "Should I lend Priya $80?"]
    assert related("Should I lend Priya more money?", *earlier) == 1
    assert related("Should I lend Omar $20?", *earlier) == 0


@pytest.mark.parametrize("context", ["Should I quit my job at Northwind?", "should i quit my job at northwind"])
def test_a_shared_name_outweighs_the_same_topic_in_the_same_words(context):
    assert related(context, "Should I quit my job at the bank?", "Should I buy shares in Northwind?") == 1


def test_a_first_debate_has_nothing_to_call_back_to():
    assert related("Should I quit my job?") is None
