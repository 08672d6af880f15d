"""Finds listed phrases in a sequence of tokens."""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from typing import Generic, TypeVar

from core.text.terms import entries
from core.text.tokens import split, token

Label = TypeVar("Label")

_ANY = "@"


class _Node(Generic[Label]):
    """A place in a trie. Its branches are spelt out when a text first gets here: few of them are ever needed."""

    __slots__ = ("following", "labels", "rests")

    def __init__(self) -> None:
        self.labels: list[Label] = []
        self.rests: list[tuple[str, str, Label]] = []
        self.following: dict[str, _Node[Label]] | None = None

    def add(self, slots: str, label: Label) -> None:
        slot, _, rest = slots.partition(" ")
        if slot:
            self.rests.append((slot, rest, label))
            if slot[-1] == "?":
                self.add(rest, label)
        elif label not in self.labels:
            self.labels.append(label)


class Phrasebook(Generic[Label]):
    """Labelled phrases, in the notation of docs/reading.md: `hand/put in? notice`."""

    def __init__(self, lists: Iterable[tuple[Label, str]], ignored: Set[str]) -> None:
        self._ignored = ignored
        # A word begins as its stem does, so a phrase can be shelved without the cost of stemming it.
        self._shelves: dict[str, _Node[Label]] = defaultdict(_Node)
        for label, listed in lists:
            for phrase in entries(listed):
                first, _, rest = phrase.partition(" ")
                for opening in first.split("/"):
                    shelf = opening[:2].rstrip("-") if opening < "~" else opening[0]
                    self._shelves[shelf].rests.append((opening, rest, label))

    def find(self, tokens: Sequence[str]) -> list[tuple[int, int, list[Label]]]:
        """Each match as start, end and labels: from left to right, and the longest first."""
        matches: list[tuple[int, int, list[Label]]] = []
        for start, head in enumerate(tokens):
            node, end, longest = self._shelves.get(head[:2]), start, len(matches)
            while node and node.rests and end < len(tokens):
                following = node.following or self._branch(node)
                node = following.get(tokens[end]) or following.get(_ANY)
                end += 1
                if node and node.labels:
                    matches.insert(longest, (start, end, node.labels))
        return matches

    def _branch(self, node: _Node[Label]) -> dict[str, _Node[Label]]:
        following: dict[str, _Node[Label]] = defaultdict(_Node)
        for slot, rest, label in node.rests:
            for choice in slot.removesuffix("?").split("/"):
                if words := [word for word in split(choice) if word not in self._ignored]:
                    following[token(words[0])].add(" ".join([*words[1:], rest]), label)
        if anything := following.get(_ANY):
            for head in following.keys() - {_ANY}:
                following[head].rests += anything.rests
        # Set only when whole, as other threads are reading.
        node.following = following
        return following
