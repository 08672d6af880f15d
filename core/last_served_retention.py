"""The retention that the store was last served with, so that a command run from another shell sees the same data."""

from core.retention_policy import Policy
from core.store import Key
from core.unit_of_work import Stored, Work

_KEY = Key("settings", "retention")


class ServedRetention(Stored):
    # Not a Policy, whose defaults would be left out of the body and might change.
    limits: dict[str, int | None]

    @property
    def key(self) -> Key:
        return _KEY


def record_served(work: Work) -> None:
    served = ServedRetention(limits=vars(work.policy))
    if work.get(ServedRetention, _KEY) != served:
        work.put(served)


def last_served(work: Work) -> Policy | None:
    served = work.get(ServedRetention, _KEY)
    if served is None:
        return None
    return Policy(**{name: served.limits.get(name, default) for name, default in vars(Policy()).items()})
