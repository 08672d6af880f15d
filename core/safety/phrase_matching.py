"""Finds classes of phrases in English and Chinese text, in one pass."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from core.text.terms import entries, stem

HARMLESS = "harmless"
BREAK = "break"
WORD = 2
"""The width of a word. A Han character is half as wide, so that a distance means much the same in both languages."""

_MARK, _ANY, _END = ".", "_", ""
_MARK_WIDTHS = dict.fromkeys(",:、—–()", WORD) | dict.fromkeys(".!?;。", 3 * WORD)
_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[a-zß-ÿ]+|[.!?;。]+|[,:、—–()]|[^\W_]")
_SHORTEST_WITH_ENDING = 7
_LAST_LETTER = "ÿ"
"""Past this, text is read character by character."""

_Rest = tuple[str, str]
"""A class, and the slots that one of its phrases has yet to match."""


class Span(NamedTuple):
    start: int
    end: int


class Lexicon:
    """Phrases by class, in the notation of docs/safety.md."""

    def __init__(self, classes: Mapping[str, str], sought: Iterable[str]) -> None:
        self._phrases = {name: entries(listed) for name, listed in classes.items()}
        self.endings = tuple(ending for listed in classes.values() for ending in re.findall(r"\*(\w+)", listed))
        self.root = _Node(self, [(name, phrase) for name in sought for phrase in self._phrases.get(name, ())])

    def spread(self, name: str, phrase: str, onward: defaultdict[str, list[_Rest]]) -> None:
        """Files what is left of a phrase under each token that may come first."""
        slot, _, rest = phrase.partition(" ")
        if slot.endswith("?"):
            slot = slot[:-1]
            self.spread(name, rest, onward)
        left = name, rest
        for choice in slot.split("/"):
            if choice > _LAST_LETTER:
                onward[choice[0]].append((name, f"{choice[1:]} {rest}".strip()))
            elif choice.isalpha():
                onward[choice].append(left)
            elif "-" in choice:
                self.spread(name, f"{choice.replace('-', ' ')} {rest}", onward)
            elif choice.endswith("~"):
                onward[f"{stem(choice[:-1])}~"].append(left)
            elif choice.startswith("@"):
                for inner in self._phrases[choice[1:]]:
                    self.spread(name, f"{inner} {rest}", onward)
            elif ".." in choice:
                low, high = map(int, choice.split(".."))
                for number in range(low, high + 1):
                    onward[str(number)].append(left)
            else:
                onward[choice].append(left)


class _Node:
    """A trie that grows as it is walked: spelling out every phrase at the start would take seconds.

    Threads need no lock: a node is whole before it is shared, and two built for the same place are alike.
    """

    def __init__(self, lexicon: Lexicon, rests: Iterable[_Rest]) -> None:
        self._lexicon = lexicon
        self._children: dict[str, _Node] = {}
        self.onward: defaultdict[str, list[_Rest]] = defaultdict(list)
        for name, phrase in rests:
            lexicon.spread(name, phrase, self.onward)
        self.complete = {name for name, _ in self.onward.pop(_END, ())}

    def child(self, key: str) -> "_Node":
        if key not in self._children:
            self._children[key] = _Node(self._lexicon, dict.fromkeys(self.onward[key]))
        return self._children[key]


def find(folded: str, lexicons: Sequence[Lexicon]) -> dict[str, list[Span]]:
    """Where each class occurs, in order of ending, leaving out whatever lies wholly inside a harmless phrase."""
    tokens = _TOKEN.findall(f". {folded} .".replace("'", ""))
    offsets = [0, *accumulate(_MARK_WIDTHS.get(token[0]) or (WORD if token < "\u3000" else 1) for token in tokens)]
    matches = list(_matches(tokens, lexicons))

    harmless_to = [0] * len(tokens)
    for name, start, end in matches:
        if name == HARMLESS:
            harmless_to[start] = end
    harmless_to = list(accumulate(harmless_to, max))

    found = defaultdict(list)
    for name, start, end in matches:
        if end > harmless_to[start] or name == BREAK:
            found[name].append(Span(offsets[start], offsets[end]))
    return found


def _matches(tokens: Sequence[str], lexicons: Sequence[Lexicon]) -> Iterator[tuple[str, int, int]]:
    """Each class with its first token and the one after its last."""
    endings = tuple(ending for lexicon in lexicons for ending in lexicon.endings)
    walks: list[tuple[_Node, int]] = []
    for index, token in enumerate(tokens):
        keys = _keys(token, endings)
        for lexicon in lexicons:
            walks.append((lexicon.root, index))
        walks = [(node.child(key), start) for node, start in walks for key in keys if key in node.onward]
        for node, start in walks:
            for name in node.complete:
                yield name, start, index + 1


def _keys(token: str, endings: tuple[str, ...]) -> tuple[str, ...]:
    """Every way that a slot can name this token."""
    if token[0] in _MARK_WIDTHS:
        return (_MARK,)
    if token[0].isdigit() or not token.isascii():
        return token.partition(".")[0], _ANY
    keys = token, f"{stem(token)}~", _ANY
    if len(token) >= _SHORTEST_WITH_ENDING and token.endswith(endings):
        return *keys, *(f"*{ending}" for ending in endings if token.endswith(ending))
    return keys
