import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.reading.details import extract_details


@pytest.mark.parametrize(
    "detail",
    [
        *("$3,000", "€1.800,50", "£6k", "US$20", "200 bucks", "3 grand", "30%", "1,5 million", "$800 a month"),
        *("half a million", "two hundred and fifty euros", "twenty-five dollars", "10 kilos", "4500"),
        *("tomorrow", "Friday night", "next week", "1 March", "March 3rd", "15th of May", "2027-03-01", "5:30pm"),
        *("3 weeks", "2-3 years", "six months", "3-month", "12-month", "two-year"),
        *("Kwame", "New York", "Taylor Swift", "jake", "iPhone 17", "PS5", "MBA", "May"),
        *("Elden Ring", "Boston College", "Lincoln High School"),
        *("mother-in-law", "best friend", "ex-colleague", "mortgage"),
    ],
)
def test_an_english_detail_comes_whole_and_as_it_was_typed(detail):
    assert extract_details(f"So what about {detail}, then?") == (detail,)


@pytest.mark.parametrize(
    "detail",
    [
        *("4500元", "两万块", "两万五", "3万5", "二十多万", "２０％", "百分之二十", "１２，０００元"),
        *("半年", "三个月", "下周三", "十一点", "下午三点", "2026年3月1日", "三月五号"),
        *("表哥", "閨蜜", "男朋友", "深圳", "小王", "Kwame"),
    ],
)
def test_a_chinese_detail_comes_whole_and_as_it_was_typed(detail):
    assert extract_details(f"那么{detail}呢？") == (detail,)


@pytest.mark.parametrize(
    ("text", "details"),
    [
        ("she said “we need space” 3 weeks ago", ("we need space", "3 weeks")),
        ("He wrote 'I don't care about Sunday.' and left", ("I don't care about Sunday",)),
        ("他说「再等等」", ("再等等",)),
        ('The 65" one or the 55" one?', ()),
        ('He said "no", then "?!"', ()),
        (f'He said "{"blah " * 20}" and then "fine by me"', ("fine by me",)),
    ],
)
def test_a_short_quotation_is_one_detail(text, details):
    assert extract_details(text) == details


@pytest.mark.parametrize(
    "text",
    [
        "Should I do it or not? I may, I don't know.",
        "Thinking about it. Nobody asked. Recently moved on.",
        "Should I Just Give Up And Walk Away?",
        "WHY WON'T IT WORK",
        "Is 1080p a flat-out no-brainer?",
        "十分纠结，万一不行呢，千万别一块去看熊猫",
        "9" * 100,
    ],
)
def test_stop_words_half_words_and_look_alikes_are_not_details(text):
    assert extract_details(text) == ()


@pytest.mark.parametrize(
    ("text", "details"),
    [
        ("Kwame offered me his flat for a year", ("Kwame", "flat", "a year")),
        ("Should I lend Tom 500?", ("Tom", "500")),
        ("两周一次", ("两周",)),
        ("开口要五万周转", ("五万",)),
        ("My boss, my Boss, my BOSS", ("BOSS",)),
    ],
)
def test_neighbouring_words_decide_where_a_detail_ends(text, details):
    assert extract_details(text) == details


@pytest.mark.parametrize(
    ("text", "details"),
    [
        ("Mis padres son mayores y van a vender la casa en Madrid por 200.000 €", ("Madrid", "200.000 €")),
        ("Tôi có nên chuyển đến Đà Nẵng với 20 triệu không?", ("Đà Nẵng", "20 triệu")),
        ("大丈夫かな、3万円の時計を買うべきでしょうか", ("3万円",)),
        ("¿Debería pintar la cocina de azul?", ()),
    ],
)
def test_other_languages_give_only_names_and_amounts(text, details):
    assert extract_details(text) == details


def test_a_crowd_of_nouns_does_not_push_out_the_amount_name_or_date():
    details = extract_details("On Friday Dana wants $900: car, bike, sofa, piano, laptop, camera, guitar and boat.")
    assert len(details) == 6
    assert details[:3] == ("Friday", "Dana", "$900")


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([" ", "$", "12", "万", "两", '"', "Dana", "-", "k", "年", "㍿"]) | st.text(max_size=3)))
def test_details_are_few_short_and_the_persons_own(parts):
    text = "".join(parts)
    details = extract_details(text)
    assert len(details) <= 6
    assert all(0 < len(detail) <= 60 and detail in " ".join(text.split()) for detail in details)
