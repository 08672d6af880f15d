"""How closely an earlier dilemma bears on a new one. A shared name counts most, then the topic, then other words."""

from collections.abc import Iterable
from typing import NamedTuple

from core.reading.details import extract_names
from core.reading.topics import GENERIC
from core.text.excerpt import excerpt
from core.text.terms import is_commonplace, is_word, synonyms, terms

ENOUGH = 2.0

_READ, _NAMES_KEPT, _WORDS_KEPT = 1_000, 8, 32
_NAME, _MOST_FROM_WORDS = 6.0, 3.5
_SAME_TOPIC, _DIFFERENT_TOPICS = 2.0, -1.0
_COMMONPLACE = 0.4
# One shared word is enough when it is most of what a short dilemma says: "sell the van?" and "fix the van?".
_OVERLAP = 3.0


class Subject(NamedTuple):
    """What a dilemma is about, small enough to keep hundreds. Spaces separate the terms."""

    topic: str
    names: str
    words: str  # the names too


def subject_of(topic: str | None, texts: Iterable[str]) -> Subject:
    read = [excerpt(text, _READ) for text in texts]
    named = terms(" ".join(name for text in read for name in extract_names(text)))
    names = sorted(term for term in named if is_word(term) and not is_commonplace(term))[:_NAMES_KEPT]
    # The earlier texts say more, and in each the longer words do.
    found = (sorted(filter(is_word, terms(text)), key=lambda term: (-len(term), term)) for text in read)
    words = sorted((word for listed in found for word in listed), key=is_commonplace)
    return Subject(topic or GENERIC, " ".join(names), " ".join(list(dict.fromkeys(names + words))[:_WORDS_KEPT]))


class Relatedness:
    """Rates earlier subjects against a new one. It takes `ENOUGH` to be worth bringing up."""

    def __init__(self, new: Subject) -> None:
        self._topic = new.topic
        self._names = set(new.names.split())
        self._words = set(new.words.split())
        self._meanings = self._words.union(*map(synonyms, self._words))
        self._telling = {term for term in self._meanings if not is_commonplace(term)}

    def of(self, old: Subject) -> float:
        words = old.words.split()
        score = self._topics(old.topic)
        if telling := len(self._telling.intersection(words)):
            shared = self._meanings.intersection(words)
            # People often type a name in lower case, so it is enough that either text shows it to be one.
            names = shared & self._words & self._names.union(old.names.split())
            overlap = _OVERLAP * telling / min(len(self._words), len(words))
            weight = telling + _COMMONPLACE * min(len(shared) - telling, 2) + overlap
            score += _NAME * len(names) + min(weight, _MOST_FROM_WORDS) + weight / 100
        return score

    def _topics(self, other: str) -> float:
        if GENERIC in (self._topic, other):
            return 0.0
        return _SAME_TOPIC if self._topic == other else _DIFFERENT_TOPICS
