"""Which records of a long journal are worth ranking first, judged from their raw text without decoding them."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import compress
from math import log

from core.journal.search_ranking import possible_names, whole_words
from core.reading.topics import topics_mentioned
from core.store import Record
from core.text.folding import fold
from core.text.terms import is_word, spellings, synonyms, terms

ROUND = 500
_MOST_CLUES = 40


def rounds(query: str, records: Sequence[Record]) -> Iterator[list[Record]]:
    """Batches to rank, most promising first, each in the given order. The first is topped up with the newest."""
    promise = _promise(query, records) if len(records) > ROUND else [0.0] * len(records)
    order = sorted(range(len(records)), key=lambda at: -promise[at])
    order = order[: max(ROUND, sum(map(bool, promise)))]
    for first in range(0, len(order), ROUND):
        yield [records[at] for at in sorted(order[first : first + ROUND])]


def _promise(query: str, records: Sequence[Record]) -> list[float]:
    """The fewer records hold a clue, the more it is worth."""
    clues = _clues(query)
    needs_folding = not all(piece.isascii() for clue in clues for piece in clue)
    as_typed = [whole_words(phrase) for phrase in dict.fromkeys((query, *possible_names(query)))]
    holders: list[list[int]] = [[] for _ in range(len(clues) + len(as_typed))]
    for at, record in enumerate(records):
        text = _in_ascii(record.body) + (fold(record.body) if needs_folding else "")
        found = [any(map(text.__contains__, clue)) for clue in clues]
        found += [pattern.search(record.body) is not None for pattern in as_typed]
        for held in compress(holders, found):
            held.append(at)
    promise = [0.0] * len(records)
    for held in holders:
        for at in held:
            promise[at] += log(1 + len(records) / len(held))
    return promise


def _clues(query: str) -> list[set[str]]:
    """Each is a set of pieces of text, any one of which suggests a match."""
    wanted = terms(query)
    clues = []
    for term in sorted(set(filter(is_word, wanted)) or wanted, key=lambda term: (-len(term), term))[:_MOST_CLUES]:
        clues.append(_beginnings(term))
        clues.append(set().union(*map(_beginnings, synonyms(term))))
    clues.append({f'"topic":"{_in_ascii(topic)}"' for topic in topics_mentioned(query)})
    if not wanted:
        clues.append({max(re.split(r'[\s"\\,.]', fold(query)), key=len)})
    return list(filter(None, clues))


def _beginnings(term: str) -> set[str]:
    """A stem's last letter is not in every form of its word: bakeri is the stem of bakery, and move of moving."""
    return {term[:-1] if len(term) > 3 and term[-1] in "ei" else term, *spellings(term)}


def _in_ascii(text: str) -> str:
    """In lower case, without accents, commas or full stops. It is many times faster than `fold`."""
    plain = unicodedata.normalize("NFKD", text.replace("đ", "d").replace("Đ", "d")).encode("ascii", "ignore")
    return plain.translate(None, b",.").lower().decode()
