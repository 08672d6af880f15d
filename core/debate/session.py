"""One person's memory across chats: its stage, bonds and ledgers, read in one request and kept in step."""

from collections.abc import Callable, Iterator
from itertools import islice

from core.clock import HOUR
from core.debate import keys
from core.debate.bond import Bond
from core.debate.debate import Debate, Summary
from core.debate.enums import Domain
from core.debate.index_records import HISTORY, OUTCOMES, SessionName, Slot, pointers_to
from core.debate.recall_index import PAGES, RecallIndex
from core.debate.session_state import Opening, Stage
from core.debate.track_record import Ledger
from core.retention_policy import has_lapsed
from core.store import Key
from core.unit_of_work import Work, decode

REMEMBERED = 5


class Session:
    """The repository for debates. Every change to one goes through `replace`, which updates whatever refers to it."""

    def __init__(self, work: Work, partition: str, *, to_recall: bool = False) -> None:
        self.work = work
        self.stage = Stage(partition=partition)
        self.bonds: dict[Domain, Bond] = {}
        self.ledgers: dict[Domain, Ledger] = {}
        self._is_listed = False
        pages = []
        for record in work.records(partition, keys.STATE, after=None if to_recall else keys.BOND, batch=PAGES + 32):
            if record.key.sort.startswith(keys.RECALL):
                pages.append(record)
            elif record.key.sort.startswith(keys.BOND):
                bond = work.adopt(Bond, record)
                self.bonds[bond.domain] = bond
            elif record.key.sort.startswith(keys.LEDGER):
                ledger = work.adopt(Ledger, record)
                self.ledgers[ledger.domain] = ledger
            else:
                self.stage = work.adopt(Stage, record)
                self._is_listed = True
        self.recall_index = RecallIndex(work, partition, pages if to_recall else None)

    @classmethod
    def named(cls, work: Work, session_id: str) -> "Session":
        return cls(work, keys.partition(session_id))

    def bond(self, session_id: str, domain: Domain) -> Bond:
        return self.bonds.get(domain) or Bond(session_id=session_id, domain=domain)

    def ledger(self, session_id: str, domain: Domain) -> Ledger:
        return self.ledgers.get(domain) or Ledger(session_id=session_id, domain=domain)

    def shelved(self, shelf: str, domain: Domain, count: int, *, newest: bool) -> Iterator[Debate]:
        """The debates at one end of a shelf."""
        partition, prefix = self.stage.partition, keys.slots(shelf, domain, self.stage.generation(domain))
        for record in islice(self.work.records(partition, prefix, descending=newest, batch=min(count, 100)), count):
            # Missing only if another writer removed it just now, and then this work's commit conflicts.
            if debate := self.work.get(Debate, Key(partition, decode(Slot, record).debate)):
                yield debate

    def is_wiped(self, debate: Debate) -> bool:
        return debate.generation != self.stage.generation(debate.domain)

    def set_stage(self, stage: Stage) -> None:
        if stage != self.stage:
            self.stage = stage
            self.work.put(stage)

    def set_bond(self, bond: Bond) -> None:
        if bond != self.bonds.get(bond.domain):
            self.bonds[bond.domain] = bond
            self.work.put(bond)
            self._list(bond.session_id)
            self.set_stage(self.stage.but(has_bonds=True))

    def set_ledger(self, ledger: Ledger) -> None:
        if ledger != self.ledger(ledger.session_id, ledger.domain):
            self.ledgers[ledger.domain] = ledger
            self.work.put(ledger)
            # Every write to the bond is then a guard: a wipe that has not seen this ledger yet cannot commit.
            self.work.put(self.bond(ledger.session_id, ledger.domain))

    def replace(self, old: Debate | None, new: Debate) -> None:
        """Store `new` in place of `old`, which is the debate as it was read, or None for a new one."""
        if new != old:
            self._list(new.session_id)
            self.work.put(new)
            self._follow(new, old, new)

    def remove(self, debate: Debate) -> None:
        self.work.delete(debate.key)
        self.work.erase()
        self._follow(debate, debate, None)

    def abandon(self, debate: Debate) -> None:
        self.remove(debate)
        self.set_stage(self.stage.abandoning(debate.id))

    def refresh_memory(self, forgotten: Debate) -> None:
        """Fill the gap that a removed debate left among the few that are remembered."""
        for shelf in (HISTORY, OUTCOMES):
            for debate in self.shelved(shelf, forgotten.domain, REMEMBERED + 1, newest=True):
                if debate.id != forgotten.id:
                    self._remember(debate, debate, debate)

    def wipe(self, domains: list[Domain]) -> None:
        """Delete these bonds and hide their debates, which a purge then removes."""
        for domain in domains:
            for held in (self.bonds.pop(domain, None), self.ledgers.pop(domain, None)):
                if held:
                    self.work.delete(held.key)
                    self.work.erase()
        if self._is_listed:
            self.set_stage(self.stage.wiped(domains).but(has_bonds=bool(self.bonds)))

    def close_if_bare(self) -> None:
        if self._is_listed and self.stage.is_bare:
            self.work.delete(self.stage.key)
            self.work.delete(Key(keys.SESSIONS, self.stage.partition))
            self.work.erase()

    def still_open(self) -> dict[Domain, str]:
        stale, now = self.work.policy.open_stale, self.work.now
        return {domain: it.id for domain, it in self.stage.open.items() if not has_lapsed(it.touched_at, stale, now)}

    def _list(self, session_id: str) -> None:
        if not self._is_listed:
            self._is_listed = True
            self.work.put(SessionName(session_id=session_id))

    def _follow(self, debate: Debate, old: Debate | None, new: Debate | None) -> None:
        before, after = pointers_to(old), pointers_to(new)
        for key in before.keys() - after.keys():
            self.work.delete(key)
        for key in after.keys() - before.keys():
            self.work.put(after[key])
        self.recall_index.follow(debate, old, new)
        if not self.is_wiped(debate):
            self._restage(debate, old, new)
            if debate.settlement:
                self._remember(debate, old, new)

    def _restage(self, debate: Debate, old: Debate | None, new: Debate | None) -> None:
        opened, duels, domain = dict(self.stage.open), dict(self.stage.duels), debate.domain
        held = opened.get(domain)
        if new and not new.settlement and not new.room_id:
            if held is None or held.id != new.id or abs(new.resting_since - held.touched_at) > HOUR:
                opened[domain] = Opening(id=new.id, touched_at=new.resting_since)
        elif held and held.id == debate.id:
            del opened[domain]
        if step := _is_duel(new) - _is_duel(old):
            duels[domain] = duels.get(domain, 0) + step
        self.set_stage(self.stage.but(open=opened, duels=duels))

    def _remember(self, debate: Debate, old: Debate | None, new: Debate | None) -> None:
        bond, ledger = self.bond(debate.session_id, debate.domain), self.ledger(debate.session_id, debate.domain)
        summary = new.summary(new.settlement) if new and new.settlement else None
        self.set_bond(
            bond.but(
                memory=_exchange(bond.memory, debate.id, summary, lambda it: it.settled_at),
                history=bond.history.moved(old.recent_at if old else None, new.recent_at if new else None),
                pinned=bond.pinned + bool(new and new.pinned) - bool(old and old.pinned),
            )
        )
        reported = summary if summary and summary.outcome else None
        self.set_ledger(
            ledger.but(
                recent=_exchange(ledger.recent, debate.id, reported, lambda it: _reported_at(it) or 0),
                outcomes=ledger.outcomes.moved(_reported_at(old), _reported_at(new)),
            )
        )


def session_ids(work: Work, *, after: str | None = None) -> Iterator[str]:
    """Every session's id, in an order that means nothing but lets a caller go on `after` one."""
    records = work.records(keys.SESSIONS, "", after=None if after is None else keys.partition(after))
    return (decode(SessionName, record).session_id for record in records)


def _is_duel(debate: Debate | None) -> bool:
    return debate is not None and debate.room_id is not None and debate.settlement is None


def _reported_at(debate: Debate | Summary | None) -> int | None:
    return debate.outcome.at if debate and debate.outcome else None


def _exchange(
    summaries: tuple[Summary, ...], debate_id: str, new: Summary | None, order: Callable[[Summary], int]
) -> tuple[Summary, ...]:
    others = [summary for summary in summaries if summary.id != debate_id]
    return tuple(sorted([new, *others] if new else others, key=order, reverse=True)[:REMEMBERED])
