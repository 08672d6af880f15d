"""Stems, stop words, and the terms by which two texts are compared."""

import re
import threading
import unicodedata
from collections.abc import Iterable
from functools import cache

import Stemmer
from pydantic import BaseModel

from core.text.data_files import load
from core.text.folding import fold
from core.text.language import is_han

_UNSPACED = r"\u0e00-\u0eff\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3"
_NUMBER = r"\d+(?:[.,]\d+)*"
_threads = threading.local()


class Words(BaseModel, frozen=True, extra="forbid", defer_build=True):
    stop: str
    past: str = ""
    forms: str = ""
    synonyms: str = ""
    commonplace: str = ""
    lone: str = ""
    ignored: str = ""
    mistyped: str = ""
    not_mistyped: str = ""
    unstemmed: str = ""
    roles: dict[str, str] = {}


def words_of(name: str) -> Words:
    """A language's word lists. `other` pools the languages that have no data of their own."""
    return load("core.text", f"words.{name}", Words)


def entries(listed: str) -> list[str]:
    """The items of a list in a data file, which commas or line ends separate."""
    return [entry for part in listed.replace("\n", ",").split(",") if (entry := part.strip())]


def stem(word: str) -> str:
    """The stem of a folded word. Irregular verbs and shorthand take that of their plain form."""
    if not word.isascii():
        return word
    # A stemmer keeps state between calls, so each thread has its own.
    try:
        stemmer = _threads.stemmer
    except AttributeError:
        stemmer = _threads.stemmer = Stemmer.Stemmer("english", 0)
    stemmed: str = stemmer.stemWord(_plain_forms().get(word, word))
    return stemmed


def is_past(word: str) -> bool:
    return word in _past_forms() or (word.endswith("ed") and not word.endswith("eed"))


@cache
def stop_words(name: str = "en") -> frozenset[str]:
    """A language's folded words that say nothing of a subject."""
    return frozenset(words_of(name).stop.split())


def terms(text: str) -> set[str]:
    """What a text is about: stems and numbers, and characters and their pairs in scripts written without spaces."""
    folded = fold(text).replace("'s", " ").replace("'", "")
    found: set[str] = set()
    if folded.isascii():
        words = set(re.findall(rf"[a-z]+|{_NUMBER}", folded))
    else:
        for run in re.findall(f"[{_UNSPACED}]+", _unspaced_filler().sub(" ", folded)):
            found.update(map(str.__add__, run, run[1:]))
            found.update(character for character in run if is_han(character))
        words = set(re.findall(rf"[^\W\d_{_UNSPACED}]+|{_NUMBER}", folded))
    found.update(filter(None, map(_term, words - stop_words() - stop_words("other"))))
    return found


def synonyms(term: str) -> frozenset[str]:
    """Other terms for the same thing."""
    return _synonyms("en" if term.isascii() else "zh").get(term, frozenset())


def spellings(term: str) -> list[str]:
    """The irregular forms and shorthand that have this term for their stem."""
    return [form for form, plain in _plain_forms().items() if plain[0] == term[0] and stem(plain) == term]


def is_commonplace(term: str) -> bool:
    """Whether a term turns up in dilemmas of every kind, so that sharing it shows little."""
    return term.isdigit() or term in _commonplace("en" if term.isascii() else "zh")


def is_word(term: str) -> bool:
    """False for a Han character that is usually only half of a word."""
    return len(term) > 1 or (is_han(term) and term in words_of("zh").lone)


def _term(word: str) -> str | None:
    if word[0].isdigit():
        return word.replace(",", "").replace(".", "")
    if len(word) == 1:
        return None
    if word.isascii():
        return stem(word)
    # People often leave accents out when they search.
    return stem(re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word[:40])).replace("đ", "d"))


def _variants(groups: Iterable[str]) -> dict[str, str]:
    return {variant: plain for plain, *variants in map(str.split, groups) for variant in variants}


@cache
def _past_forms() -> dict[str, str]:
    return _variants(entries(words_of("en").past))


@cache
def _plain_forms() -> dict[str, str]:
    return _past_forms() | _variants(entries(words_of("en").forms))


@cache
def _commonplace(name: str) -> frozenset[str]:
    return frozenset(map(stem, words_of(name).commonplace.split()))


@cache
def _unspaced_filler() -> re.Pattern[str]:
    filler = [word for word in stop_words("zh") | stop_words("other") if word[0] >= "\u3041"]
    return re.compile("|".join(sorted(filler, key=len, reverse=True)))


@cache
def _synonyms(name: str) -> dict[str, frozenset[str]]:
    found: dict[str, frozenset[str]] = {}
    for entry in entries(words_of(name).synonyms):
        group = frozenset(map(stem, entry.split()))
        for term in group:
            found[term] = found.get(term, frozenset()) | (group - {term})
    return found
