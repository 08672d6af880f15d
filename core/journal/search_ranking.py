"""Finds a debate from the way that someone speaks of it weeks later."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import log

from core.reading.topics import GENERIC, match_topic, topics_mentioned
from core.text.excerpt import excerpt
from core.text.folding import fold
from core.text.terms import is_word, synonyms, terms

_IN_REST = 0.5
_SYNONYM = 0.7
_HALF_WORD = 0.35
_TOPIC = 1.3
_AS_TYPED, _MOST_NAMES = 0.5, 8
_SHORTEST_PART = 4  # anything shorter lies inside too many words, as van does in advantage
_LENGTH_PENALTY, _PER_TERMS = 0.04, 12
_READ_FOR_TOPIC = 300


@dataclass(frozen=True, slots=True)
class Document:
    question: str
    rest: str
    topic_id: str


def rank(query: str, documents: Sequence[Document]) -> list[int]:
    """The indexes of the documents that match, best first. Ties keep the given order."""
    phrase = _folded(query)
    if not phrase:
        return []
    found = _by_terms(query, documents) if terms(query) else _by_whole_phrase(query, documents)
    if not found:
        return _containing(phrase, documents) or _by_parts(phrase, documents)
    if len(phrase) < _SHORTEST_PART:
        return found
    return list(dict.fromkeys([*found, *_containing(phrase, documents)]))


def possible_names(query: str) -> list[str]:
    """Words with a capital that give no term, such as C++ or the Will of "lending to Will"."""
    words = dict.fromkeys(word.strip("\"'(),.!?") for word in query.split())
    return [word for word in words if len(word) > 1 and word != word.lower() and not terms(word)][:_MOST_NAMES]


def whole_words(phrase: str) -> re.Pattern[str]:
    # The pattern begins with the phrase itself, which lets the regex engine skip to it.
    return re.compile(rf"{re.escape(phrase)}(?<![A-Za-z0-9]{re.escape(phrase)})(?![A-Za-z0-9])")


def _by_terms(query: str, documents: Sequence[Document]) -> list[int]:
    wanted = terms(query)
    held = [(terms(document.question), terms(document.rest)) for document in documents]
    whole = set(filter(is_word, wanted)) or wanted
    scores = [0.0] * len(documents)
    for term in sorted(whole):
        _add(scores, _matches(term, held), 1.0)
    if mentioned := topics_mentioned(query):
        _add(scores, [mentioned.get(_topic(document), 0.0) for document in documents], _TOPIC)
    matching = [at for at, score in enumerate(scores) if score]
    # Half a Chinese word may break a tie, but 南极 is no reason to return 南京.
    for term in sorted(wanted - whole):
        _add(scores, _matches(term, held), _HALF_WORD)
    for word in possible_names(query):
        _add(scores, _as_whole_words(word, documents), _AS_TYPED)
    return sorted(matching, key=lambda at: -scores[at] / (1 + _LENGTH_PENALTY * (len(held[at][0]) // _PER_TERMS)))


def _by_whole_phrase(query: str, documents: Sequence[Document]) -> list[int]:
    """For a query made only of words that usually say nothing, such as US or May. Its capitals count most."""
    folded = [Document(_folded(it.question), _folded(it.rest), it.topic_id) for it in documents]
    scores = list(zip(_as_whole_words(query, documents), _as_whole_words(_folded(query), folded), strict=True))
    return sorted((at for at, score in enumerate(scores) if any(score)), key=scores.__getitem__, reverse=True)


def _as_whole_words(phrase: str, documents: Sequence[Document]) -> list[float]:
    holds = whole_words(phrase).search
    return [1.0 if holds(it.question) else _IN_REST if holds(it.rest) else 0.0 for it in documents]


def _containing(phrase: str, documents: Sequence[Document]) -> list[int]:
    in_question = [at for at, it in enumerate(documents) if phrase in _folded(it.question)]
    in_rest = [at for at, it in enumerate(documents) if phrase in _folded(it.rest)]
    return list(dict.fromkeys([*in_question, *in_rest]))


def _by_parts(phrase: str, documents: Sequence[Document]) -> list[int]:
    """Finds a motorbike from "that bike of mine"."""
    words = {word for word in re.findall(r"\w+", phrase) if len(word) >= _SHORTEST_PART and terms(word)}
    texts = [_folded(f"{it.question} {it.rest}") for it in documents]
    counts = [sum(word in text for word in words) for text in texts]
    return sorted((at for at, count in enumerate(counts) if count), key=counts.__getitem__, reverse=True)


def _folded(text: str) -> str:
    return " ".join(fold(text).split())


def _topic(document: Document) -> str:
    """A debate that came with a seed was never given a topic."""
    if document.topic_id != GENERIC:
        return document.topic_id
    return match_topic(excerpt(document.question, _READ_FOR_TOPIC)).id


def _matches(term: str, held: list[tuple[set[str], set[str]]]) -> list[float]:
    others = synonyms(term)
    return [max(_match(term, others, question), _IN_REST * _match(term, others, rest)) for question, rest in held]


def _match(term: str, others: frozenset[str], held: set[str]) -> float:
    return 1.0 if term in held else 0.0 if others.isdisjoint(held) else _SYNONYM


def _add(scores: list[float], matches: list[float], weight: float) -> None:
    """The fewer documents a term matches, the more it is worth."""
    worth = weight * log(1 + len(matches) / (sum(matches) + 0.5))
    for at, match in enumerate(matches):
        scores[at] += worth * match
