"""Counting under a cap such as "the newest 50", without listing what is counted."""

from core.base_model import Model

TRACKED = 256


class Shelf(Model):
    """How many things are kept, and the times of the newest.

    The times tell at once whether something has fallen past the cap. Under a cap above TRACKED they can only err
    towards keeping it, until a sweep, which goes by the count, removes it.
    """

    count: int = 0
    newest: tuple[int, ...] = ()

    def moved(self, old: int | None, new: int | None) -> "Shelf":
        """After taking off what was placed at `old`, and placing something at `new`."""
        times = list(self.newest)
        if old in times:
            times.remove(old)
        if new is not None:
            times.append(new)
        count = self.count - (old is not None) + (new is not None)
        return Shelf(count=count, newest=tuple(sorted(times, reverse=True)[:TRACKED]))

    def top(self, now: int) -> int:
        """A time that places something above all the rest, even if clocks disagree."""
        return max(now, self.newest[0] + 1) if self.newest else now

    def keeps(self, at: int | None, cap: int | None) -> bool:
        if at is None or cap is None or cap > len(self.newest):
            return True
        return cap > 0 and at >= self.newest[cap - 1]

    def overflow(self, cap: int | None) -> int:
        return 0 if cap is None else max(0, self.count - cap)
