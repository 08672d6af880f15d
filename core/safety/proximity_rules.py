"""Rules about which classes of phrases stand near each other, such as `stop >4 medicine !<3 consult`."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

from core.safety.phrase_matching import BREAK, WORD, Span

_CONDITION = re.compile(r" (!?)(>>|<<|>|<|~)(\d+) ([\w|]+)")


class Places:
    """Where the classes occur in one text, sorted on demand so that each question is a binary search."""

    def __init__(self, spans: Mapping[str, Sequence[Span]]) -> None:
        self.spans = spans
        self._starts: dict[str, list[int]] = {}

    def follows(self, name: str, offset: int, reach: int, *, unbroken: bool) -> bool:
        start = self._next_start(name, offset)
        return start is not None and start - offset <= reach and not (unbroken and self._broken(offset, start))

    def precedes(self, name: str, offset: int, reach: int, *, unbroken: bool) -> bool:
        spans = self.spans[name]
        count = bisect_right(spans, offset, key=lambda span: span.end)
        if not count:
            return False
        end = spans[count - 1].end
        return offset - end <= reach and not (unbroken and self._broken(end, offset))

    def _broken(self, start: int, end: int) -> bool:
        first = self._next_start(BREAK, start)
        return first is not None and first < end

    def _next_start(self, name: str, offset: int) -> int | None:
        if name not in self._starts:
            self._starts[name] = sorted(span.start for span in self.spans.get(name, ()))
        starts = self._starts[name]
        index = bisect_left(starts, offset)
        return starts[index] if index < len(starts) else None


class Condition(NamedTuple):
    wanted: bool
    side: str
    reach: int
    classes: tuple[str, ...]

    def holds(self, anchor: Span, places: Places) -> bool:
        for name in self.classes:
            if name in places.spans and self._finds(name, anchor, places):
                return self.wanted
        return not self.wanted

    def _finds(self, name: str, anchor: Span, places: Places) -> bool:
        match self.side:
            case ">" | ">>":
                return places.follows(name, anchor.end, self.reach, unbroken=self.side == ">")
            case "<" | "<<":
                return places.precedes(name, anchor.start, self.reach, unbroken=self.side == "<")
            case _:
                reach = self.reach + anchor.end - anchor.start
                return places.follows(name, anchor.start, reach, unbroken=False) or places.precedes(
                    name, anchor.end, reach, unbroken=False
                )


class Rule(NamedTuple):
    """Met when some phrase of the anchor class satisfies every condition."""

    anchor: str
    conditions: tuple[Condition, ...]

    @classmethod
    def parse(cls, text: str) -> Self:
        anchor = _CONDITION.sub("", text)
        if not anchor.isidentifier():
            raise ValueError(f"A rule is a class, then conditions such as `>4 medicine`: {text}")
        conditions = (
            Condition(not negated, side, int(words) * WORD, tuple(classes.split("|")))
            for negated, side, words, classes in _CONDITION.findall(text)
        )
        return cls(anchor, tuple(conditions))

    @property
    def classes(self) -> set[str]:
        return {self.anchor}.union(*(condition.classes for condition in self.conditions))

    def is_met(self, places: Places) -> bool:
        anchors = places.spans.get(self.anchor, ())
        for condition in self.conditions:
            anchors = [anchor for anchor in anchors if condition.holds(anchor, places)]
            if not anchors:
                break
        return bool(anchors)
