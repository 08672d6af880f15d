import pytest

from core.reading.topics import topic_file
from core.text.language import Language
from core.text.phrase_finder import Phrasebook
from core.text.spelling import corrected
from core.text.terms import entries, words_of
from core.text.tokens import split, token
from core.text.word_roles import ignored


def found(listed, text, skipped=frozenset({"my"})):
    tokens = [token(corrected(word)) for word in split(text) if word not in skipped]
    return [(start, end) for start, end, _ in Phrasebook([("label", listed)], skipped).find(tokens)]


@pytest.mark.parametrize(
    ("listed", "text", "spans"),
    [
        ("hand/put in? notice", "handed in my notice", [(0, 3)]),
        ("hand/put in? notice", "put notice", [(0, 2)]),
        ("hand/put in? notice", "hand in homework", []),
        ("leave best-friend/job", "left my best friend", [(0, 3)]),
        ("ex", "next exam", []),
        ("doctorate, quit", "quite a doctor", []),
        ("walk out?, walk out", "i walk out", [(1, 3), (1, 2)]),
        ("ask @ out, ask dana to", "ask dana out", [(0, 3)]),
        ("$ 1000", "$12,500.50 or $12.50", [(0, 2)]),
        ("quit my/work", "quit work", [(0, 2)]),
        ("换 份? 工作", "想换份工作", [(1, 5)]),
    ],
)
def test_phrases_match_whole_words_by_stem_and_longest_first(listed, text, spans):
    assert found(listed, text) == spans


def lists_of(language):
    file = topic_file(language)
    yield from (file.neutral, *file.things.values(), *words_of(language).roles.values())
    for topic in file.topics.values():
        yield from (topic.phrases, topic.alone, topic.hints)
        yield from (*topic.direct.values(), *topic.on.values(), *topic.given.values())


def spellings(phrase):
    """Enough of them to use each choice once."""
    slots = [slot.removesuffix("?").split("/") for slot in phrase.split()]
    return [" ".join(slot[at % len(slot)] for slot in slots) for at in range(max(map(len, slots)))]


@pytest.mark.parametrize("language", Language)
def test_every_listed_phrase_can_be_found(language):
    phrases = [phrase for listed in lists_of(language) for phrase in entries(listed)]
    dead = [text for phrase in phrases for text in spellings(phrase) if not found(phrase, text, ignored(language))]
    assert dead == []
