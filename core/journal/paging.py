"""Reading a session's debates a bounded stretch at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from core.debate import keys
from core.debate.debate import Debate
from core.debate.hiding_expired import visible
from core.debate.session_memory import Session
from core.store import Record
from core.unit_of_work import decode


@dataclass
class Stretch:
    """Iterates over the debates that a caller may see.

    The bounds count what is read, so expired debates that no sweep has reached cannot make a stretch longer.
    """

    session: Session
    rest: str | None = None  # where reading goes on from; None again once the last debate has been passed
    newest_first: bool = True
    most_records: int = 500
    most_bytes: int = 1_000_000

    def __iter__(self) -> Iterator[Debate]:
        return debates_in(self.session, self.records())

    def records(self, batch: int = 50) -> Iterator[Record]:
        """The stretch as it is stored, with whatever has expired."""
        session, after, size = self.session, keys.DEBATE + self.rest if self.rest else None, 0
        records = session.work.records(
            session.stage.partition, keys.DEBATE, after=after, descending=self.newest_first, batch=batch
        )
        for passed, record in enumerate(records):
            if passed == self.most_records or size >= self.most_bytes:
                return
            yield record
            size += len(record.body.encode())
            self.rest = record.key.sort.removeprefix(keys.DEBATE)
        self.rest = None


def debates_in(session: Session, records: Iterable[Record]) -> Iterator[Debate]:
    return filter(None, (visible(session, decode(Debate, record)) for record in records))
