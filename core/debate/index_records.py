"""Small records that only lead to others, so that nothing ever needs a scan."""

from core.debate import keys
from core.debate.debate import Debate
from core.store import Key, digest
from core.unit_of_work import Stored

HISTORY = "history"
OUTCOMES = "outcomes"


class SessionName(Stored):
    """An entry in the list of sessions."""

    session_id: str

    @property
    def key(self) -> Key:
        return Key(keys.SESSIONS, keys.partition(self.session_id))


class Slot(Stored):
    """A debate's place on one of its bond's two shelves. Slots list oldest first."""

    place: Key
    debate: str  # a sort key in the same partition

    @property
    def key(self) -> Key:
        return self.place


class Alias(Stored):
    """Leads from an id that the older server made to its debate."""

    place: Key
    debate: Key

    @property
    def key(self) -> Key:
        return self.place


def pointers_to(debate: Debate | None) -> dict[Key, Stored]:
    if debate is None:
        return {}
    key = debate.key
    pointers: list[Stored] = [
        Alias(place=keys.alias(name), debate=key) for name in (debate.id, *debate.aliases) if not keys.from_id(name)
    ]
    for shelf, at in ((HISTORY, debate.recent_at), (OUTCOMES, debate.outcome.recent_at if debate.outcome else None)):
        if at is not None:
            sort = f"{keys.slots(shelf, debate.domain, debate.generation)}{at:012x}{digest(debate.id)[:12]}"
            pointers.append(Slot(place=Key(key.partition, sort), debate=key.sort))
    return {pointer.key: pointer for pointer in pointers}
