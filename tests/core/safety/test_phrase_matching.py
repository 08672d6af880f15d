import pytest

from core.safety.phrase_matching import WORD, Lexicon, Span, find


def found(text, **classes):
    return find(text, [Lexicon(classes, classes)])


@pytest.mark.parametrize(
    ("phrase", "matched", "unmatched"),
    [
        ("red car", "a red car", "a red cart"),
        ("red/blue car", "blue car", "green car"),
        ("red old? car", "red car", "red new car"),
        ("give up on?", "give up", "give on"),
        ("red/dark-blue car", "dark blue car", "blue car"),
        ("drive~ home", "drove home", "driver home"),
        ("red _ car", "red sports car", "red, car"),
        ("2..4 cars", "4 cars", "5 cars"),
        ("40..43 degrees", "40.5 degrees", "39.5 degrees"),
        ("*pril", "lisinopril", "april"),
        ("go .", "shall we go", "go home"),
        ("dont go", "don't go", "do go"),
        ("开车/骑车 回", "我骑车回家", "我坐车回家"),
        ("喝 了? 2..4 杯", "喝3杯", "喝了5杯"),
    ],
)
def test_each_piece_of_the_notation_matches_what_the_docs_say(phrase, matched, unmatched):
    assert "thing" in found(matched, thing=phrase)
    assert "thing" not in found(unmatched, thing=phrase)


def test_a_slot_can_stand_for_another_class():
    classes = {"colour": "red, dark blue", "car": "@colour car"}
    assert "car" in found("a dark blue car", **classes)
    assert "car" not in found("a dark car", **classes)


def test_a_class_that_is_not_sought_is_only_a_building_block():
    lexicon = Lexicon({"colour": "red", "car": "@colour car"}, ["car", "absent"])
    assert set(find("a red car", [lexicon])) == {"car"}


def test_no_phrase_runs_across_punctuation():
    assert not found("it was red. car trouble", thing="red car")


def test_what_lies_inside_a_harmless_phrase_is_not_read():
    assert not found("career suicide", danger="suicide", harmless="career suicide")


def test_a_harmless_phrase_excuses_only_its_own_words():
    assert len(found("career suicide, or suicide", danger="suicide", harmless="career suicide")["danger"]) == 1


def test_a_phrase_that_reaches_past_a_harmless_one_is_read():
    assert "danger" in found("能不能开车", danger="能不能 开车", harmless="不能 开车")


def test_a_break_counts_even_inside_a_harmless_phrase():
    assert "break" in found("stop by", **{"break": "by", "harmless": "stop by"})


def test_two_han_characters_are_as_wide_as_one_word():
    (english,) = found("car", thing="car")["thing"]
    (chinese,) = found("汽车", thing="汽车")["thing"]
    assert english == chinese == Span(english.start, english.start + WORD)


def test_classes_of_one_name_are_joined_across_languages():
    lexicons = [Lexicon({"car": "car"}, ["car"]), Lexicon({"car": "汽车"}, ["car"])]
    assert len(find("car 汽车", lexicons)["car"]) == 2
