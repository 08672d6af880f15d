"""A text's tokens, each with the part that it plays in asking a question."""

import re
from enum import IntEnum, auto
from functools import cache, lru_cache
from typing import NamedTuple

from core.text.folding import fold
from core.text.language import Language, is_han, languages_in
from core.text.phrase_finder import Phrasebook
from core.text.spelling import corrected
from core.text.terms import is_past, stop_words, words_of
from core.text.tokens import split, token


class Role(IntEnum):
    CONTENT = auto()
    FILLER = auto()
    PRONOUN = auto()
    VAGUE = auto()
    LINK = auto()
    ASK = auto()
    INTEND = auto()
    ALTERNATIVE = auto()
    ASIDE = auto()
    PAUSE = auto()
    QUERY = auto()
    STOP = auto()


class Parsed(NamedTuple):
    """The lists run in step and end in a full stop, so the token after any phrase exists."""

    tokens: list[str]
    roles: list[Role]
    past: list[bool]
    languages: tuple[Language, ...]


_PUNCTUATION = {"?": Role.QUERY} | dict.fromkeys(".!;。\n", Role.STOP) | dict.fromkeys(",:()—–-~、", Role.PAUSE)
# Chinese asks by saying a verb twice around 不: 辞不辞职 is read as 是否辞职.
_VERB_NOT_VERB = re.compile(r"(\w\w?)不\1")


def parse(text: str) -> Parsed:
    folded = fold(text)
    languages = languages_in(folded)
    if "不" in folded:
        folded = _VERB_NOT_VERB.sub(lambda asked: f"是否{asked[1]}", folded)
    tokens, roles, past = map(list, zip(*filter(None, map(_read, split(folded + "\n"))), strict=True))
    for language in languages:
        reached = 0
        for start, end, labels in _roles(language).find(tokens):
            if start >= reached:
                roles[start:end] = [labels[0]] * (end - start)
                reached = end
    return Parsed(tokens, roles, past, languages)


@cache
def ignored(language: Language) -> frozenset[str]:
    """Articles and particles, left out of texts and phrases alike so that one phrase covers many wordings."""
    return frozenset(words_of(language).ignored.split())


@lru_cache(maxsize=4096)
def _read(word: str) -> tuple[str, Role, bool] | None:
    if word in _PUNCTUATION:
        return word, _PUNCTUATION[word], False
    language = Language.ZH if is_han(word[0]) else Language.EN
    if word in ignored(language):
        return None
    # Emoji and other symbols say nothing of a subject.
    is_filler = word.replace("'", "") in stop_words(language) or not word[-1].isalnum()
    role = Role.FILLER if is_filler else Role.CONTENT
    return token(corrected(word)), role, word.isascii() and is_past(word)


@cache
def _roles(language: Language) -> Phrasebook[Role]:
    lists = ((Role[name.upper()], listed) for name, listed in words_of(language).roles.items())
    return Phrasebook(lists, ignored(language))
