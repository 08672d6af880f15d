"""Finds the earlier debate that a new one may call back to."""

from collections.abc import Sequence

from core.reading.topics import GENERIC
from core.text.terms import is_commonplace, is_word, synonyms, terms

_SAME_TOPIC = 2.0
_DIFFERENT_TOPICS = -1.0
_COMMONPLACE = 0.4
# One shared word is enough when it is most of what a short dilemma says: "sell the van?" and "fix the van?".
_OVERLAP = 3.0
_ENOUGH = 2.0


def most_related(context: str, topic_id: str, earlier: Sequence[tuple[str, str]]) -> int | None:
    """The index of the closest of `earlier`, which holds contexts and topic ids newest first, if any is close."""
    if not earlier:
        return None
    subject = _subject(context)
    scores = [_topics(topic_id, other_id) + _words(subject, _subject(other)) for other, other_id in earlier]
    best = max(scores)
    return scores.index(best) if best >= _ENOUGH else None


def _subject(context: str) -> set[str]:
    return set(filter(is_word, terms(context)))


def _topics(one: str, other: str) -> float:
    if GENERIC in (one, other):
        return 0.0
    return _SAME_TOPIC if one == other else _DIFFERENT_TOPICS


def _words(new: set[str], old: set[str]) -> float:
    shared = [term for term in old if term in new or not synonyms(term).isdisjoint(new)]
    telling = sum(1 for term in shared if not is_commonplace(term))
    if not telling:
        return 0.0
    return telling + _COMMONPLACE * min(len(shared) - telling, 2) + _OVERLAP * telling / min(len(new), len(old))
