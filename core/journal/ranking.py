"""Finds a debate from the way that someone speaks of it weeks later."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log

from core.reading.topics import GENERIC, match_topic, topics_mentioned
from core.text.excerpt import excerpt
from core.text.terms import is_word, synonyms, terms

_IN_REST = 0.5
_SYNONYM = 0.7
_HALF_WORD = 0.35
_TOPIC = 1.3
_LENGTH_PENALTY, _PER_TERMS = 0.04, 12
_READ_FOR_TOPIC = 300


@dataclass(frozen=True, slots=True)
class Document:
    question: str
    rest: str
    topic_id: str


def rank(query: str, documents: Sequence[Document]) -> list[int]:
    """The indexes of the documents that match, best first. Ties keep the given order."""
    wanted = terms(query)
    if not wanted:
        return []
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
    return sorted(matching, key=lambda at: -scores[at] / (1 + _LENGTH_PENALTY * (len(held[at][0]) // _PER_TERMS)))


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
