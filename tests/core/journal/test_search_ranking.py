import json
from pathlib import Path

import pytest

from core.journal.search_ranking import Document, rank
from core.reading.topics import match_topic

TUNING = Path(__file__).parents[2] / "bench" / "data" / "topics.tuning.jsonl"
ROWS = [json.loads(line) for line in TUNING.read_text(encoding="utf-8").splitlines()]


def others(topic):
    rows = [row for row in ROWS if row["topic"] != topic][::4][:199]
    assert len(rows) == 199
    return [Document(row["context"], "", row["topic"]) for row in rows]


def plain(*questions):
    return [Document(question, "", "generic") for question in questions]


@pytest.mark.parametrize("seeded", [False, True])
@pytest.mark.parametrize(
    ("query", "question"),
    [
        ("I ended up quitting", "Should I quit my job tomorrow?"),
        ("I ended up quitting", "Should I hand in my notice?"),
        ("quitting went well", "Should I resign?"),
        ("那笔钱我还是借了", "表哥想跟我借两万块，说半年就还"),
        ("最後還是辭了", "我明天要不要裸辞？"),
        ("I did buy it", "A €1.800,50 sofa, 30% off until Sunday. Buy it?"),
        ("I did buy it", "Should I get the $2,000 camera?"),
        ("we moved after all", "Dana offered me a room in Berlin. Do I relocate?"),
        ("we broke up", "Should I dump Chris?"),
        ("I said sorry", "Should I apologize to Ben?"),
    ],
)
def test_a_remark_weeks_later_finds_its_debate_among_200(query, question, seeded):
    topic = match_topic(question).id
    documents = [*others(topic), Document(question, "", "generic" if seeded else topic)]
    assert rank(query, documents)[0] == 199


@pytest.mark.parametrize("query", ["zeppelin", "it went well", "我去了南极", "", "?!"])
def test_a_query_that_matches_nothing_gives_nothing(query):
    assert rank(query, [*others("generic"), *plain("要不要搬去南京")]) == []


def test_a_named_thing_beats_the_topic():
    assert rank("I quit the choir", plain("Should I quit my job?", "Should I leave the choir?"))[0] == 1
    assert rank("I bought the sofa", plain("Should I buy a car?", "Should I buy a couch?"))[0] == 1


def test_a_bare_verb_finds_the_debates_that_it_may_mean():
    assert rank("I unblocked him", plain("Should I learn Italian?", "Should I call my ex?")) == [1]


def test_the_question_counts_for_more_than_the_notes():
    documents = [Document("Should I travel?", "Ask about the kayak", "generic"), *plain("Should I paint the kayak?")]
    assert rank("kayak", documents) == [1, 0]


def test_accents_may_be_left_out_and_ties_keep_their_order():
    assert rank("da nang", plain("Có nên đi Đà Nẵng?", "Có nên ngủ sớm?", "Có nên đi Đà Nẵng?")) == [0, 2]
