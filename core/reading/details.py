"""The names, sums, dates and quotations in a dilemma. Each word gets a class, and a detail is a pattern of classes."""

import re
from collections.abc import Iterator
from enum import StrEnum
from functools import cache, lru_cache
from itertools import accumulate, zip_longest

from pydantic import BaseModel

from core.text.data_files import load
from core.text.folding import fold
from core.text.language import Language, is_han
from core.text.terms import stop_words

# Latin, Greek and Cyrillic. A class that leaves out Han instead would take `re` ten times as long to compile.
_LETTER = r"[A-Za-z\xc0-\xd6\xd8-\xf6\xf8-\u02af\u0300-\u052f\u1e00-\u1eff]"
_WORD = re.compile(
    rf"\d++(?:[.,．，]\d{{3}}(?!\d)|[.,:/．–-]\d{{1,4}}){{0,8}}+(?!-[a-z])|[A-Z]{{1,2}}\$"
    rf"|(?:\d+-)?(?:{_LETTER}(?:[0-9]+|['’-](?![sS]\b)(?=[A-Za-z]))?)+|\d+|\S|\n"
)
_LONGEST_WORD, _LONGEST_HAN, _LONGEST_ACRONYM = 40, 5, 4


class WordClass(StrEnum):
    """One letter each, so that a text's classes spell a string to search. Data files list those in lower case."""

    ABOUT, ARTICLE, CLOCK, DAY, FOR, MAGNITUDE, MAYBE_MONTH, MAYBE_NOUN, MONTH, MOON, MYRIAD, NAME = "abcdefghijkl"
    NOUN, NUMERAL, OF, OWNER, PERCENT, PERIOD, PLAIN, RELATIVE, SEASON, SUFFIX, SYMBOL, TELL, UNIT = "mnopqrstuvwxy"
    NUMBER, LONG_NUMBER, CAPITAL, OPENING_CAPITAL, BRAND, FULL_STOP, STOP_WORD, FOREIGN, OTHER = "ABCDEFGHI"


_COUNTS = frozenset({WordClass.NUMBER, WordClass.LONG_NUMBER, WordClass.NUMERAL, WordClass.MYRIAD, WordClass.MAGNITUDE})
_NAMES = frozenset({WordClass.CAPITAL, WordClass.BRAND})
_NOUNS = frozenset({WordClass.NOUN, WordClass.MAYBE_NOUN})
_COUNTED = _COUNTS | {
    WordClass.ABOUT,
    WordClass.CLOCK,
    WordClass.MOON,
    WordClass.PERIOD,
    WordClass.SUFFIX,
    WordClass.UNIT,
}


class _File(BaseModel, frozen=True, extra="forbid", defer_build=True):
    words: dict[str, str]


def classed(text: str) -> tuple[list[tuple[int, int]], str]:
    """Where each word is, and a string of their classes."""
    matches = list(_WORD.finditer(text))
    typed = [match[0][:_LONGEST_WORD] for match in matches]
    words, english, full_stop = [*map(_fold, typed), "."], _lexicon(Language.EN), WordClass.FULL_STOP
    spans, classes, before, at = [], [], full_stop, 0
    while at < len(matches):
        if is_han(words[at]):
            length, kind = _longest(words, at, counting=before in _COUNTS)
        elif pair := english.get(f"{words[at]}_{words[at + 1]}"):
            length, kind = 2, pair
        else:
            length, kind = 1, _class(typed[at], opens=before is full_stop)
        # The end of "Elden Ring" is no noun.
        before = WordClass.CAPITAL if before in _NAMES and kind in _NOUNS and typed[at].istitle() else kind
        spans.append((matches[at].start(), matches[at + length - 1].end()))
        classes.append(before)
        at += length
    return spans, "".join(classes)


def _longest(words: list[str], at: int, *, counting: bool) -> tuple[int, WordClass]:
    """The longest listed run of Han characters. After a number, 两周一次 holds 周 and not 周一."""
    lexicon = _lexicon(Language.ZH)
    best = 1, WordClass.OTHER
    for size, run in enumerate(accumulate(words[at : at + _LONGEST_HAN]), 1):
        if (found := lexicon.get(run)) and not (counting and best[1] in _COUNTED and found not in _COUNTED):
            best = size, found
    return best


@lru_cache(maxsize=4096)
def _fold(word: str) -> str:
    return fold(word) or " "


@lru_cache(maxsize=4096)
def _class(word: str, *, opens: bool) -> WordClass:
    folded = _fold(word)
    if folded in '.!?:。\n¿¡•*("':
        return WordClass.FULL_STOP
    if word[-1].isdigit() and word[0].isdigit():
        return WordClass.LONG_NUMBER if sum(map(str.isdigit, word)) > 2 else WordClass.NUMBER
    listed = _lexicon(Language.EN).get(folded) or _compound(folded)
    if word[0].isupper() and not opens and listed in (WordClass.MAYBE_MONTH, WordClass.NAME):
        return WordClass.MONTH if listed is WordClass.MAYBE_MONTH else WordClass.BRAND
    if listed:
        return listed
    if folded.replace("'", "") in stop_words():
        return WordClass.STOP_WORD
    if folded in stop_words("other") or "\u3041" <= folded <= "\u30ff":
        return WordClass.FOREIGN
    return _by_case(word, opens=opens)


def _compound(folded: str) -> WordClass | None:
    """Twenty-five, 3-month and ex-colleague."""
    first, last = folded.partition("-")[0], folded.rpartition("-")[2]
    head, tail = _lexicon(Language.EN).get(first), _lexicon(Language.EN).get(last)
    if head is WordClass.NUMERAL or first.isdigit():
        return WordClass.DAY if tail is WordClass.PERIOD else tail if tail is WordClass.NUMERAL else None
    return tail if tail is WordClass.NOUN else None


def _by_case(word: str, *, opens: bool) -> WordClass:
    if len(word) < 2 or word == word.lower():
        return WordClass.OTHER
    if word.isupper():
        return WordClass.CAPITAL if len(word) <= _LONGEST_ACRONYM else WordClass.OTHER
    if not word.istitle() and word.isalnum():
        return WordClass.BRAND
    return (
        WordClass.CAPITAL
        if not opens
        else WordClass.OTHER
        if word.endswith(("ly", "ing"))
        else WordClass.OPENING_CAPITAL
    )


@cache
def _lexicon(language: Language) -> dict[str, WordClass]:
    lexicon: dict[str, WordClass] = {}
    for name, listed in load("core.reading", f"details.{language}", _File).words.items():
        lexicon |= dict.fromkeys(listed.split(), WordClass[name.upper()])
    return lexicon


MOST, LONGEST = 6, 60

_Span = tuple[int, int]

_DIGITS = "[NUMBER LONG_NUMBER]"
_SMALL = "(?:NUMBER | NUMERAL{1,3})"
_FEW = f"(?:{_DIGITS} | NUMERAL{{1,3}}) ABOUT?"
_MANY = f"(?:{_FEW} | NUMERAL? ARTICLE) (?:MAGNITUDE{{1,2}} | (?:MYRIAD{{1,2}} (?:{_SMALL} (?!PERIOD))?){{1,4}} ABOUT?)"
_COUNT = f"(?:{_MANY} | {_FEW})"
_MONTH = "[MONTH MAYBE_MONTH]"
# Patterns of word classes. Where two begin at the same word, the earlier one is taken.
_KINDS = {
    "when": f"""
        (?:LONG_NUMBER PERIOD)? {_SMALL} MOON (?:{_SMALL} SUFFIX)? | {_FEW} ARTICLE? PERIOD | (?<=FOR) ARTICLE PERIOD
        | NUMBER SUFFIX? OF? {_MONTH} (?:LONG_NUMBER (?![UNIT SYMBOL MAGNITUDE]))?
        | {_MONTH} {_DIGITS} SUFFIX? (?![UNIT SYMBOL MAGNITUDE PERIOD])
        | RELATIVE [PERIOD SEASON DAY MONTH] | DAY? SEASON? {_FEW} CLOCK | DAY SEASON? | MONTH | NUMBER SUFFIX
    """,
    "amount": f"""
        (?:SYMBOL {_COUNT} | PERCENT {_COUNT} | {_COUNT} (?:UNIT | SYMBOL (?!{_DIGITS})) | {_MANY} | LONG_NUMBER)
        (?:ARTICLE PERIOD)?
    """,
    "name": """
        (?:NAME | BRAND | OPENING_CAPITAL? CAPITAL) [CAPITAL BRAND]{0,2}
        (?:(?<=[BRAND NAME]) NUMBER (?=[FULL_STOP OTHER STOP_WORD]))? | OPENING_CAPITAL (?=TELL)
    """,
    "noun": "NOUN | (?<=[OWNER ARTICLE]) MAYBE_NOUN",
}
_DETAIL = re.compile(
    re.sub(
        r"([A-Z_]{2,})|\s+",
        lambda name: WordClass[name[1]].value if name[1] else "",
        "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _KINDS.items()),
    )
)
_QUOTE = re.compile(
    r"""[“„「『《«]([^“”„「」『』《》«»"\n]*)[”“」』》»"]|(?<![0-9A-Za-z])["＂]([^"＂\n]*)["＂]"""
    r"""|(?<![0-9A-Za-z])['‘]((?:[^'‘’\n]|(?<=\w)['’](?=[a-z])){2,60})['’](?![0-9A-Za-z])"""
)
# A capital proves nothing at the start of a sentence, but "Callum's…" and "Callum wants…" are about someone.
_OPENING_NAME = re.compile(r"(?:^|[.!?] )([A-Z][a-z]{2,})(?=['’]s | (?:is|has|[a-z]{2,}ed|wants|needs|says|keeps) )")
_SURNAME = "[王李张張刘劉陈陳杨楊黄黃赵趙吴吳周徐孙孫马朱胡郭何林罗高郑梁谢宋唐许韩冯邓曹彭曾肖田董潘袁蔡沈]"
_CHINESE_NAME = f"[小老]{_SURNAME}|{_SURNAME}[姐哥总總叔姨]"
_LISTED_WORDS = (
    WordClass.NOUN + WordClass.MAYBE_NOUN + WordClass.NAME + WordClass.DAY + WordClass.MAYBE_MONTH + WordClass.ARTICLE
)


def extract_details(text: str) -> tuple[str, ...]:
    """Up to six details in the person's own spelling and order. Kinds take turns, each from the end of the text."""
    quotes = list(_quotes(text))
    kinds: dict[str | None, list[_Span]] = {"quote": quotes, "amount": [], "name": [], "when": [], "noun": []}
    quoted = {at for quote in quotes for at in range(*quote)}
    for kind, span in _spans(text):
        if span[0] not in quoted:
            kinds[kind].append(span)
    chosen: dict[str, tuple[int, str]] = {}
    for turn in zip_longest(*map(reversed, kinds.values())):
        for start, end in filter(None, turn):
            detail = " ".join(text[start:end].split())
            if len(detail) <= LONGEST and len(chosen) < MOST:
                chosen.setdefault(detail.casefold(), (start, detail))
    return tuple(detail for _, detail in sorted(chosen.values()))


def extract_names(text: str) -> list[str]:
    """The people, places, firms and brands that a text names."""
    capitalised = [text[start:end] for kind, (start, end) in _spans(text) if kind == "name"]
    return capitalised + _OPENING_NAME.findall(text) + ([] if text.isascii() else re.findall(_CHINESE_NAME, text))


def _quotes(text: str) -> Iterator[_Span]:
    for match in _QUOTE.finditer(text):
        start, end = match.span(match.lastindex or 0)
        quote = text[start:end].rstrip(" ,.，。")
        if 1 < len(quote) <= LONGEST and any(map(str.isalnum, quote)) and not _is_stop_word(fold(quote).strip()):
            yield start, start + len(quote)


def _is_stop_word(folded: str) -> bool:
    return folded.replace("'", "") in stop_words("en" if folded.isascii() else "zh")


def _spans(text: str) -> Iterator[tuple[str | None, _Span]]:
    words, classes = classed(text)
    for match in _DETAIL.finditer(_trusted(classes, text)):
        start, end = words[match.start()][0], words[match.end() - 1][1]
        # 1080 is only half of 1080p.
        if not (text[end - 1].isdigit() and "a" <= text[end : end + 1].lower() <= "z"):
            yield match.lastgroup, (start, end)


def _trusted(classes: str, text: str) -> str:
    """Capitals mean nothing In A Headline, and our word lists nothing in Spanish, where "son" is "they are"."""
    doubted = ""
    if classes.count(WordClass.CAPITAL) > 1 + len(classes) // 4 or (
        text.isascii() and (text.isupper() or text.istitle())
    ):
        doubted += WordClass.CAPITAL
    if classes.count(WordClass.FOREIGN) > classes.count(WordClass.STOP_WORD):
        doubted += _LISTED_WORDS
    return classes.translate(dict.fromkeys(map(ord, doubted), WordClass.OTHER))
