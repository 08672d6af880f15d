"""Tells the question in a dilemma from its background."""

from collections.abc import Iterator
from typing import NamedTuple

from core.text.word_roles import Parsed, Role

_BACKGROUND = 0.3
_ASIDE = 0.4
_AFTER_PAUSE = 0.6
_SECOND_OPTION = 0.9
_EARLIER_QUESTION = 0.85
_FRONTED = 0.8
_PER_WORD, _PER_CHARACTER, _FLOOR = 0.9, 0.96, 0.6
_NEAREST_BACKGROUND, _PER_SENTENCE = 0.9, 0.9


class Emphasis(NamedTuple):
    """How much each token says about what is being decided, up to 1, and the words that the question turns on."""

    weights: list[float]
    focus: list[int]


class _Question(NamedTuple):
    weights: dict[int, float]
    focus: list[int]
    asked: bool


def emphasis(text: Parsed) -> Emphasis:
    """The words after "should I" count most. When those say only "do it", the sentences before stand in for them."""
    sentences = list(_sentences(text.roles))
    questions = [question for sentence in sentences if (question := _question(text, sentence))]
    telling = [question for question in questions if question.asked and question.focus]
    weights = [_BACKGROUND] * len(text.tokens) if telling else _by_recency(text, sentences)
    for question in questions:
        share = 1.0 if not telling or question is telling[-1] else _EARLIER_QUESTION if question.asked else _ASIDE
        for at, weight in question.weights.items():
            if weight * share > weights[at]:
                weights[at] = weight * share
    return Emphasis(weights, telling[-1].focus if telling else [])


def _sentences(roles: list[Role]) -> Iterator[range]:
    start = 0
    for end, role in enumerate(roles, 1):
        if role >= Role.QUERY:
            if end - start > 1:
                yield range(start, end)
            start = end


def _by_recency(text: Parsed, sentences: list[range]) -> list[float]:
    weights, weight = [_BACKGROUND] * len(text.tokens), _NEAREST_BACKGROUND
    for sentence in reversed(sentences):
        weights[sentence.start : sentence.stop] = [weight] * len(sentence)
        if Role.CONTENT in text.roles[sentence.start : sentence.stop]:
            weight = max(weight * _PER_SENTENCE, _FLOOR)
    return weights


def _question(text: Parsed, sentence: range) -> _Question | None:
    roles = text.roles[sentence.start : sentence.stop]
    asked = Role.ASK in roles or roles[-1] is Role.QUERY
    if Role.ASK in roles:
        start = roles.index(Role.ASK)
    elif asked:
        start = _last_clause(roles)
    elif Role.INTEND in roles:
        start = roles.index(Role.INTEND)
    else:
        return None
    start += sentence.start
    question = _Question({}, [], asked)
    _weigh(question, text, range(start, sentence.stop))
    # Chinese puts what it asks about first: 这婚还结不结.
    for at in reversed(range(sentence.start, start)):
        if text.roles[at] is Role.PAUSE or text.tokens[start].isascii():
            break
        question.weights[at] = _FRONTED
    return question


def _weigh(question: _Question, text: Parsed, span: range) -> None:
    weight, aside = 1.0, False
    for at in span:
        role = text.roles[at]
        question.weights[at] = weight
        if role is Role.CONTENT and not aside:
            question.focus.append(at)
            weight = max(weight * (_PER_WORD if text.tokens[at].isascii() else _PER_CHARACTER), _FLOOR)
        elif role < Role.ASK:
            continue
        elif role is Role.ASK or (role is Role.INTEND and not question.focus):
            weight, aside = 1.0, False
        elif role is Role.ALTERNATIVE and weight > _ASIDE:
            weight, aside = max(weight, _SECOND_OPTION), False
        elif role is Role.ASIDE and at > span.start:
            weight, aside = _ASIDE, True
        elif role is Role.PAUSE and question.focus:
            weight, aside = _AFTER_PAUSE, True


def _last_clause(roles: list[Role]) -> int:
    """Where the last clause starts. One that opens with "or" belongs to the clause before."""
    for at in range(len(roles) - 2, 0, -1):
        if roles[at - 1] is Role.PAUSE and roles[at] is not Role.ALTERNATIVE:
            return at
    return 0
