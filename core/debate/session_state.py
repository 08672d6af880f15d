"""What is going on in a session right now."""

from pydantic import Field

from core.base_model import Model
from core.debate import keys
from core.debate.enums import Domain
from core.store import Due, Key, Queue
from core.unit_of_work import Stored

ABANDONED_REMEMBERED = 4


class Opening(Model):
    id: str
    touched_at: int  # may lag the debate's by an hour, which saves a write on most turns
    is_exempt: bool = False


class Stage(Stored):
    partition: str
    open: dict[Domain, Opening] = Field(default_factory=dict)
    duels: dict[Domain, int] = Field(default_factory=dict)  # how many open debates have moved to the arena
    parked: dict[Domain, int] = Field(default_factory=dict)
    latest: str | None = None  # the debate most recently started or continued
    last_started_at: int = 0
    abandoned: tuple[str, ...] = ()
    has_bonds: bool = False
    # Which records a read of the session must find. A format 1 stage lists none until one of them is next written.
    bonds: tuple[Domain, ...] = ()
    ledgers: tuple[Domain, ...] = ()
    is_indexed: bool = False  # whether the recall index has taken in the debates that were stored without it

    generations: dict[Domain, int] = Field(default_factory=dict)
    purge_after: str | None = None  # how far the purge that follows a wipe has got

    @property
    def key(self) -> Key:
        return Key(self.partition, keys.STAGE)

    @property
    def due(self) -> Due | None:
        if self.purge_after is not None:
            return Due(Queue.FIXED, 0)
        return Due(Queue.OPEN, self.last_started_at) if self.is_bare else None

    @property
    def is_bare(self) -> bool:
        """Nothing else is stored for the session."""
        return not (self.has_bonds or self.open or any(map(self.aside, Domain)) or self.purge_after is not None)

    def aside(self, domain: Domain) -> int:
        """How many open debates the domain has besides its current one."""
        return self.duels.get(domain, 0) + self.parked.get(domain, 0)

    def generation(self, domain: Domain) -> int:
        return self.generations.get(domain, 0)

    def abandoning(self, debate_id: str) -> "Stage":
        return self.but(abandoned=(debate_id, *self.abandoned)[:ABANDONED_REMEMBERED])

    def wiped(self, domains: list[Domain]) -> "Stage":
        return self.but(
            open={domain: opening for domain, opening in self.open.items() if domain not in domains},
            duels={domain: count for domain, count in self.duels.items() if domain not in domains},
            parked={domain: count for domain, count in self.parked.items() if domain not in domains},
            generations=self.generations | {domain: self.generation(domain) + 1 for domain in domains},
            abandoned=(),
            purge_after=keys.DEBATE,
        )
