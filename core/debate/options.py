"""The options that a person is choosing between, and which of them a later remark means."""

import re
from collections.abc import Sequence

from core import limits
from core.refusal import Refusal
from core.text.folding import fold
from core.text.terms import is_word, terms

_BETWEEN = re.compile(r"\s*(?:[\n;；，、|]|,? or |, | vs\.? |还是)\s*")  # in a list that came as one text
_NEGATION = re.compile(r"n't\b|\b(?:not|no|never|dont|didnt|against)\b|[不没别]")
_PLACES = (
    "1|1st|first|a|一",
    "2|2nd|second|b|二",
    "3|3rd|third|c|三",
    "4|4th|fourth|d|四",
    "5|5th|fifth|e|五",
    "6|6th|sixth|f|六",
)


def distinct_options(options: Sequence[str]) -> tuple[str, ...]:
    """None at all is fine. Otherwise there must be a choice."""
    if len(options) == 1:
        options = _BETWEEN.split(options[0])
    distinct = tuple({_plain(option): option for option in options if option}.values())
    if distinct and not 2 <= len(distinct) <= limits.OPTIONS:
        raise Refusal(
            "invalid_argument",
            f"options must list 2 to {limits.OPTIONS} different ones, and has {len(distinct)}. "
            'Not doing it counts as one, as in ["buy the van", "keep the car"].',
        )
    return distinct


def option_meant(said: str, options: Sequence[str]) -> str:
    """By its wording, its place in the list, a part of it, or its words. With no list, what was said stands."""
    if not options:
        return said
    plain, words = _plain(said), _words(said)
    # "Buy the van" and "don't buy the van" share every telling word.
    alike = [_plain(option) if _is_negative(option) == _is_negative(said) else "" for option in options]
    tests: tuple[Sequence[int], ...] = (
        [plain == _plain(option) for option in options],
        [_names_place(plain, place) for place in range(len(options))],
        [f" {plain} " in f" {option} " for option in alike],
        [len(words & _words(option)) for option in alike],
        [len(plain) > 2 and plain in option for option in alike],
    )
    for fits in tests:
        if max(fits) and fits.count(max(fits)) == 1:
            return options[fits.index(max(fits))]
    raise Refusal(
        "invalid_argument",
        f"option must be one of: {'; '.join(options)}. If the user did something else, send actualChoice=neither "
        "and say what in outcomeNote.",
    )


def _plain(text: str) -> str:
    return " ".join(fold(text).strip(" .!。\"'").split())


def _words(text: str) -> set[str]:
    return set(filter(is_word, terms(text)))


def _is_negative(text: str) -> bool:
    return bool(_NEGATION.search(fold(text)))


def _names_place(plain: str, place: int) -> bool:
    return bool(re.fullmatch(rf"(the |option |#|第|选项)?({_PLACES[place]})( one| option|个|项)?", plain))
