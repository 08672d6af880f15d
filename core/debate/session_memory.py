"""One person's memory across chats: its stage, bonds and ledgers, read in one request and kept in step."""

from collections.abc import Callable, Iterator

from core.clock import HOUR
from core.debate import keys
from core.debate.angel_devil_bond import Bond
from core.debate.confidence_forecast import ForecastTally, pooled
from core.debate.debate import Debate, Summary
from core.debate.enums import Domain
from core.debate.history_cap import Shelf
from core.debate.index_records import HISTORY, OUTCOMES, SessionName, Slot, pointers_to
from core.debate.recall_index import PAGES, RecallIndex
from core.debate.reminders import Reminders
from core.debate.session_state import Opening, Stage
from core.debate.track_record import Ledger
from core.retention_policy import has_lapsed
from core.store import Conflict, Key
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
        pages, reminders = [], None
        for record in work.records(partition, keys.STATE, after=None if to_recall else keys.BOND, batch=PAGES + 32):
            if record.key.sort.startswith(keys.RECALL):
                pages.append(record)
            elif record.key.sort.startswith(keys.BOND):
                bond = work.adopt(Bond, record)
                self.bonds[bond.domain] = bond
            elif record.key.sort.startswith(keys.LEDGER):
                ledger = work.adopt(Ledger, record)
                self.ledgers[ledger.domain] = ledger
            elif record.key.sort == keys.NEXT_REMINDERS:
                reminders = record
            else:
                self.stage = work.adopt(Stage, record)
                self._is_listed = True
        self._check_whole()
        self._shelves_as_read = {(HISTORY, domain): it.history for domain, it in self.bonds.items()} | {
            (OUTCOMES, domain): it.outcomes for domain, it in self.ledgers.items()
        }
        self.recall_index = RecallIndex(work, partition, pages if to_recall else None)
        self.reminders = Reminders(work, partition, reminders)

    @classmethod
    def named(cls, work: Work, session_id: str) -> "Session":
        return cls(work, keys.partition(session_id))

    def bond(self, session_id: str, domain: Domain) -> Bond:
        return self.bonds.get(domain) or Bond(session_id=session_id, domain=domain)

    def ledger(self, session_id: str, domain: Domain) -> Ledger:
        return self.ledgers.get(domain) or Ledger(session_id=session_id, domain=domain)

    @property
    def forecasts(self) -> ForecastTally:
        return pooled(ledger.forecasts for ledger in self.ledgers.values())

    def next_start(self) -> int:
        """Debates list in the order of their ids, which must hold within a millisecond too."""
        return max(self.work.now, self.stage.last_started_at + 1)

    def shelved(self, shelf: str, domain: Domain, count: int, *, newest: bool) -> Iterator[Debate]:
        """The debates at one end of a shelf."""
        partition, prefix = self.stage.partition, keys.slots(shelf, domain, self.stage.generation(domain))
        held = self._shelves_as_read.get((shelf, domain), Shelf())
        times = held.newest if newest else held.newest[::-1]
        nth = (lambda n: f"{prefix}{times[n]:012x}") if len(times) == held.count else None
        for record in self.work.counted(partition, prefix, min(count, held.count), nth=nth, descending=newest):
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
            self.set_stage(self.stage.but(has_bonds=True, **self._contents()))

    def set_ledger(self, ledger: Ledger) -> None:
        if ledger != self.ledger(ledger.session_id, ledger.domain):
            self.ledgers[ledger.domain] = ledger
            self.work.put(ledger)
            self.set_stage(self.stage.but(**self._contents()))
            # Every write to the bond is then a guard: a wipe that has not seen this ledger yet cannot commit.
            self.work.put(self.bond(ledger.session_id, ledger.domain))

    def replace(self, old: Debate | None, new: Debate) -> Debate:
        """Store `new` in place of `old`, which is the debate as it was read, or None for a new one."""
        new = self._filed(old, new)
        if new != old:
            self._list(new.session_id)
            self.work.put(new)
            self._follow(new, old, new)
        return new

    def refile(self, debate: Debate) -> None:
        """Take out of retention's queues an exempt debate that was stored in format 1."""
        self.work.put(self.replace(debate, debate))
        self.reminders.restore(debate)

    def remove(self, debate: Debate) -> None:
        self.work.delete(debate.key)
        self.work.erase()
        self._follow(debate, debate, None)

    def abandon(self, debate: Debate) -> None:
        self.remove(debate)
        self.set_stage(self.stage.abandoning(debate.id))

    def set_aside(self, debate: Debate) -> bool:
        """Park an open debate that the person saved something on, or abandon any other. True if it was parked."""
        if debate.is_saved:
            self.replace(debate, debate.but(parked=True, room_id=None))
        else:
            self.abandon(debate)
        return debate.is_saved

    def refresh_memory(self, forgotten: Debate) -> None:
        """Fill the gap that a removed debate left among the few that are remembered."""
        for shelf in (HISTORY, OUTCOMES):
            for debate in self.shelved(shelf, forgotten.domain, REMEMBERED + 1, newest=True):
                if debate.id != forgotten.id:
                    self._remember(debate, debate, debate)

    def wipe(self, domains: list[Domain]) -> None:
        """Delete these bonds and hide their debates, which a purge then removes."""
        # The stage does not list everything that goes, and a format 1 stage lists nothing.
        state = self.work.confirmed(self.stage.partition, keys.STATE, after=keys.BOND)
        if not all(self.work.has_read(record) for record in state):
            raise Conflict
        for domain in domains:
            for held in (self.bonds.pop(domain, None), self.ledgers.pop(domain, None)):
                if held:
                    self.work.delete(held.key)
                    self.work.erase()
        self.reminders.wipe(domains)
        if self._is_listed:
            self.set_stage(self.stage.wiped(domains).but(has_bonds=bool(self.bonds), **self._contents()))

    def close_if_bare(self) -> None:
        if self._is_listed and self.stage.is_bare:
            self.work.delete(self.stage.key)
            self.work.delete(Key(keys.SESSIONS, self.stage.partition))
            self.work.erase()

    def still_open(self) -> dict[Domain, str]:
        stale, now = self.work.policy.open_stale, self.work.now
        return {
            domain: it.id
            for domain, it in self.stage.open.items()
            if it.is_exempt or not has_lapsed(it.touched_at, stale, now)
        }

    def _contents(self) -> dict[str, tuple[Domain, ...]]:
        return {"bonds": tuple(sorted(self.bonds)), "ledgers": tuple(sorted(self.ledgers))}

    def _check_whole(self) -> None:
        stage = self.stage
        if not self._is_listed and self.work.record(stage.key):
            raise Conflict
        is_short = set(stage.bonds) - self.bonds.keys() or set(stage.ledgers) - self.ledgers.keys()
        if is_short or (stage.has_bonds and not self.bonds):
            raise Conflict

    def _list(self, session_id: str) -> None:
        if not self._is_listed:
            self._is_listed = True
            self.work.put(SessionName(session_id=session_id))

    def _filed(self, old: Debate | None, new: Debate) -> Debate:
        """An exempt debate is filed outside the caps. Once it is exempt no longer, it ages from now."""
        if old and (old.is_exempt or old.pinned) and not new.is_exempt:
            top = self.bond(new.session_id, new.domain).history.top(self.work.now)
            new = new.but(released_at=self.work.now, touched_at=top)
        pinned = new.is_exempt and new.settlement is not None
        return new.but(
            pinned=pinned,
            outcome=new.outcome and new.outcome.but(pinned=pinned),
            parked=new.parked and not new.settlement and not new.room_id,
        )

    def _follow(self, debate: Debate, old: Debate | None, new: Debate | None) -> None:
        before, after = pointers_to(old), pointers_to(new)
        for key in before.keys() - after.keys():
            self.work.delete(key)
        for key in after.keys() - before.keys():
            self.work.put(after[key])
        self.recall_index.follow(debate, old, new)
        self.reminders.follow(old, new)
        if not self.is_wiped(debate):
            self._restage(debate, old, new)
            if debate.settlement:
                self._remember(debate, old, new)

    def _restage(self, debate: Debate, old: Debate | None, new: Debate | None) -> None:
        opened, duels, parked = dict(self.stage.open), dict(self.stage.duels), dict(self.stage.parked)
        domain = debate.domain
        held = opened.get(domain)
        if new and not new.settlement and not new.room_id and not new.parked:
            is_held = held and (held.id, held.is_exempt) == (new.id, new.is_exempt)
            if held is None or not is_held or abs(new.resting_since - held.touched_at) > HOUR:
                opened[domain] = Opening(id=new.id, touched_at=new.resting_since, is_exempt=new.is_exempt)
        elif held and held.id == debate.id:
            del opened[domain]
        if step := _is_duel(new) - _is_duel(old):
            duels[domain] = duels.get(domain, 0) + step
        if step := bool(new and new.parked) - bool(old and old.parked):
            parked[domain] = parked.get(domain, 0) + step
        self.set_stage(self.stage.but(open=opened, duels=duels, parked=parked))

    def _remember(self, debate: Debate, old: Debate | None, new: Debate | None) -> None:
        bond, ledger = self.bond(debate.session_id, debate.domain), self.ledger(debate.session_id, debate.domain)
        summary = new.summary(new.settlement) if new and new.settlement else None
        self.set_bond(
            bond.but(
                memory=_exchange(bond.memory, debate.id, summary, lambda it: it.settled_at),
                history=bond.history.moved(old.recent_at if old else None, new.recent_at if new else None),
                pinned=bond.pinned + bool(new and new.pinned) - bool(old and old.pinned),
                logged=bond.logged + bool(new and new.decision) - bool(old and old.decision),
            )
        )
        reported = summary if summary and summary.outcome else None
        self.set_ledger(
            ledger.but(
                recent=_exchange(ledger.recent, debate.id, reported, lambda it: _reported_at(it) or 0),
                outcomes=ledger.outcomes.moved(_outcome_place(old), _outcome_place(new)),
                pinned=ledger.pinned + _has_pinned_outcome(new) - _has_pinned_outcome(old),
            )
        )


def session_ids(work: Work, *, after: str | None = None) -> Iterator[str]:
    """Every session's id, in an order that means nothing but lets a caller go on `after` one."""
    records = work.confirmed(keys.SESSIONS, "", after=None if after is None else keys.partition(after))
    return (decode(SessionName, record).session_id for record in records)


def _is_duel(debate: Debate | None) -> bool:
    return debate is not None and debate.room_id is not None and debate.settlement is None


def _reported_at(debate: Debate | Summary | None) -> int | None:
    return debate.outcome.at if debate and debate.outcome else None


def _outcome_place(debate: Debate | None) -> int | None:
    return debate.outcome.recent_at if debate and debate.outcome else None


def _has_pinned_outcome(debate: Debate | None) -> bool:
    return bool(debate and debate.outcome and debate.outcome.pinned)


def _exchange(
    summaries: tuple[Summary, ...], debate_id: str, new: Summary | None, order: Callable[[Summary], int]
) -> tuple[Summary, ...]:
    others = [summary for summary in summaries if summary.id != debate_id]
    return tuple(sorted([new, *others] if new else others, key=order, reverse=True)[:REMEMBERED])
