import json
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from core.reading.topics import TopicFile, match_topic, topic_file
from core.text.language import Language

TUNING = Path(__file__).parents[2] / "bench" / "data" / "topics.tuning.jsonl"
ASKED = {
    "quit_job": ("Should I quit my job tomorrow?", "我明天要不要裸辞？下个月房租4500元"),
    "career_change": ("Should I leave law to become a baker?", "要不要转行"),
    "big_purchase": ("A €1.800,50 sofa, 30% off until Sunday. Buy it?", "要不要买那台两万的相机"),
    "lend_money": ("Should I lend my cousin $500?", "表哥想跟我借两万块，说半年就还"),
    "apologize": ("Should I say sorry to Ben?", "要不要跟她道歉"),
    "contact_ex": ("she said “we need space” 3 weeks ago, should i text my ex", "要不要给前任发消息"),
    "break_up": ("Should I leave my boyfriend?", "要不要分手"),
    "confess_feelings": ("Should I ask Kwame out?", "要不要表白"),
    "marry": ("Should I propose?", "这婚还结不结"),
    "diet_exercise": ("Should I skip leg day?", "要不要开始减肥"),
    "ask_raise": ("Should I ask for a raise?", "要不要跟 manager 提 raise，涨薪２０％"),
    "relocate": ("Should we move to Lisbon?", "要不要搬去成都"),
    "study": ("Is an MBA worth it?", "要不要考研"),
    "start_business": ("Should I open a bakery?", "要不要开一家花店"),
    "invest": ("Should I put my savings into Bitcoin?", "要不要买基金"),
    "have_child": ("Should we have a baby?", "到底要不要生"),
    "get_pet": ("Should I get a dog?", "要不要养只猫"),
    "confront": ("My flatmate keeps eating my food. Say something?", "要不要找他对质"),
    "skip_event": ("Do I have to go to the reunion?", "同学会去不去"),
    "procrastinate": ("Essay due at nine. One more episode?", "作业能不能明天再写"),
    "generic": ("Should I paint the kitchen blue?", "要不要把厨房刷成蓝色"),
}


def rails(topic):
    return topic.tension, topic.angel_must, topic.devil_must


@pytest.mark.parametrize("topic", ASKED)
def test_each_topic_is_found_and_has_rails_in_the_language_of_the_question(topic):
    english, chinese = map(match_topic, ASKED[topic])
    assert (english.id, chinese.id) == (topic, topic)
    assert english.lean == chinese.lean
    assert (english.lean is None) == (topic == "generic")
    assert all(rail.isascii() and 100 <= len(rail) <= 170 for rail in rails(english))
    assert all(not rail.isascii() and 30 <= len(rail) <= 70 for rail in rails(chinese))


@pytest.mark.parametrize("language", Language)
def test_every_language_has_every_topic_and_its_rails_suit_either_character(language):
    topics = topic_file(language).topics
    assert topics.keys() == ASKED.keys()
    assert not re.search("(?i)angel|devil|天使|恶魔|魔鬼", " ".join(" ".join(rails(each)) for each in topics.values()))


@pytest.mark.parametrize(
    "context",
    [
        "Should I take the next exit or stay on the motorway?",
        "Should I sit at the front in the next exam?",
        "Should I quit smoking?",
        "Should I tell my mum about the biopsy?",
        "I love my work. Should I get a plant for the desk?",
        "My ex-colleague has a boat. Should I wave?",
        "Should I get a dog bed?",
        "Should I propose a new logo?",
        "I quit my job last year. Should I grow a beard?",
        "我喜欢现在的工作，要不要换个工位",
        "要不要给猫换个牌子的猫粮",
        "孩子要不要报奥数班？",
        "孩子要不要转学",
        "领导让我去外地出差一个月，要不要答应？",
        "要不要去国外玩几天",
        "老板让我周末加班，但是我已经答应女儿去迪士尼了，要不要拒绝？",
        "I got a $3,000 refund. Pay down the card?",
        "I have $5,000 in savings. Give it to charity?",
        "Should I have the kids this weekend?",
        "My boss keeps piling on work. Should I do overtime?",
        "¿Debería pintar la cocina de azul?",
        "Tôi có nên sơn lại nhà bếp không?",
        "台所を青く塗るべきでしょうか",
        "",
        "???",
    ],
)
def test_a_topics_words_alone_do_not_make_it_the_topic(context):
    assert match_topic(context).id == "generic"


@pytest.mark.parametrize(
    "context",
    [
        "SHOULD I QUIT MY JOB",
        "shoud i resing",
        "I’m done. Should I hand in my two weeks’ notice？",
        "ｓｈｏｕｌｄ　Ｉ　ｑｕｉｔ　ｍｙ　ｊｏｂ",
        "該不該辭職",
        "这个 job 太累了，要不要 quit",
        "辞不辞职",
        "My job is awful 😩 and I'm thinking of quitting",
        "I want to resign. Should I do it, or not?",
    ],
)
def test_typed_text_reads_like_clean_text(context):
    assert match_topic(context).id == "quit_job"


def test_a_long_post_is_about_the_question_at_its_end():
    background = "I love my flat and I bought a bike last year. My ex got married, and I quit the gym. " * 100
    assert match_topic(f"{background}Dana offered me a room in Berlin. Do I relocate?").id == "relocate"


@pytest.mark.parametrize("context", ["Should I quit my job to open a bakery?", "要不要辞职创业"])
def test_a_means_yields_to_its_end(context):
    assert match_topic(context).id == "start_business"


@pytest.mark.parametrize(
    ("context", "hint", "topic"),
    [
        ("Should I do it?", "Quit Job", "quit_job"),
        ("Should I do it?", "buying a car", "big_purchase"),
        ("要不要呢", "辞职", "quit_job"),
        ("Should I get a dog?", "life", "get_pet"),
        ("Should I get a dog?", "generic", "get_pet"),
        ("Should I get a dog?", "moving abroad", "get_pet"),
    ],
)
def test_the_topic_argument_decides_when_it_is_an_id_or_the_context_does_not(context, hint, topic):
    assert match_topic(context, hint).id == topic


def test_the_tuning_set_stays_within_its_targets_in_several_threads():
    rows = [json.loads(line) for line in TUNING.read_text(encoding="utf-8").splitlines()]
    with ThreadPoolExecutor(4) as threads:
        found = [topic.id for topic in threads.map(match_topic, (row["context"] for row in rows))]
    missed = [topic for topic, row in zip(found, rows, strict=True) if topic != row["topic"]]
    assert len(missed) <= 0.04 * len(rows)
    assert len(missed) - missed.count("generic") <= 0.02 * len(rows)


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["should i ", "quit ", "job", "'s", "?", "不", "要", "辞", "了"]) | st.text(max_size=3))
)
def test_any_text_gets_a_topic(parts):
    assert match_topic("".join(parts), "".join(parts[:2])).id in ASKED


def test_a_topic_file_that_names_what_it_does_not_list_is_refused():
    topic = {"tension": "", "angel_must": "", "devil_must": "", "phrases": "", "on": {"boat": "sail"}}
    with pytest.raises(ValidationError, match="missing: boat, generic, swim"):
        TopicFile(neutral="", things={}, topics={"sail": topic | {"yields_to": ["swim"]}})
