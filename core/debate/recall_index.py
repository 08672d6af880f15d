"""What a session's settled debates were about, so that a new one finds the closest without reading any of them.

The index is a fixed number of small pages, so a lookup costs the same however much is stored, and settling a debate
rewrites only one. A full page drops its least useful entry. An entry only suggests: the debate decides what is seen.
"""

from typing import NamedTuple
from zlib import crc32

from core.debate import keys
from core.debate.debate import Debate
from core.reading.relatedness import ENOUGH, Relatedness, Subject, subject_of
from core.store import Key, Record
from core.unit_of_work import Stored, Work

PAGES = 32
PAGE_SIZE = 16
_KNOWN_OUTCOME = 0.75  # of two debates that are about as close, the one with a known end teaches more


class IndexEntry(NamedTuple):
    place: str  # the debate's sort key without its prefix, which orders entries by age
    subject: Subject
    is_painful: bool
    has_outcome: bool


class IndexPage(Stored):
    partition: str
    number: int
    entries: tuple[IndexEntry, ...] = ()

    @property
    def key(self) -> Key:
        return Key(self.partition, f"{keys.RECALL}{self.number:02}")


class RecallIndex:
    def __init__(self, work: Work, partition: str, records: list[Record] | None) -> None:
        """`records` are all of the pages, or None to fetch each when it is needed."""
        self._work, self._partition, self._is_whole = work, partition, records is not None
        self._pages = {page.number: page for page in (work.adopt(IndexPage, record) for record in records or ())}

    @property
    def is_empty(self) -> bool:
        return not self._pages

    def closest(self, subject: Subject, *, with_painful: bool) -> list[Key]:
        """The related debates, closest first and then newest."""
        relatedness = Relatedness(subject)
        rated = [
            (score + _KNOWN_OUTCOME * entry.has_outcome, entry.place)
            for page in self._pages.values()
            for entry in page.entries
            if (with_painful or not entry.is_painful) and (score := relatedness.of(entry.subject)) >= ENOUGH
        ]
        return [Key(self._partition, keys.DEBATE + place) for _, place in sorted(rated, reverse=True)]

    def follow(self, debate: Debate, old: Debate | None, new: Debate | None) -> None:
        if _indexed_texts(old) == _indexed_texts(new):
            return
        place = debate.key.sort.removeprefix(keys.DEBATE)
        page = self._page(crc32(place.encode()) % PAGES)
        entries = [entry for entry in page.entries if entry.place != place]
        if new and (texts := _indexed_texts(new)):
            entries.sort(key=lambda entry: (entry.has_outcome, bool(entry.subject.names), entry.place), reverse=True)
            subject = subject_of(new.brief.topic, filter(None, texts))
            entries[PAGE_SIZE - 1 :] = [IndexEntry(place, subject, new.is_painful, new.outcome is not None)]
        self._pages[page.number] = page.but(entries=tuple(entries))
        if entries:
            self._work.put(self._pages[page.number])
        elif page.entries:
            self._work.delete(page.key)

    def _page(self, number: int) -> IndexPage:
        empty = IndexPage(partition=self._partition, number=number)
        if number in self._pages or self._is_whole:
            return self._pages.get(number, empty)
        return self._work.get(IndexPage, empty.key) or empty


def _indexed_texts(debate: Debate | None) -> tuple[str | None, ...]:
    """Empty unless it is settled. Having an outcome at all shows as a longer tuple."""
    if debate is None or debate.settlement is None:
        return ()
    reported = (debate.outcome.option, debate.outcome.note, debate.outcome.lesson) if debate.outcome else ()
    return (debate.topic, debate.context, *debate.options, debate.upshot, *reported)
