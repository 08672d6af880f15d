"""The limit on wrong keys, kept in the store so that it holds across instances."""

from core.access.secret_making import matches_hash
from core.access.sign_ins import is_generated_key
from core.clock import MINUTE
from core.refusal import Refusal
from core.store import Due, Key, Queue
from core.unit_of_work import Stored, Work

WRONG_GUESSES = 5
WINDOW = MINUTE


class Guesses(Stored):
    bucket: str
    wrong: int = 0
    until: int = 0

    @property
    def key(self) -> Key:
        return Key(f"guesses#{self.bucket}", "guesses")

    @property
    def due(self) -> Due:
        return Due(Queue.FIXED, self.until)


def guess(work: Work, bucket: str, key: str, key_hash: str | None) -> bool:
    """Whether the key is right. A wrong one is returned and not raised, so that its count is committed."""
    # A generated key cannot be guessed, so its holder need never wait for a stranger's guesses to lapse.
    if key_hash is None and is_generated_key(work, key):
        return True
    fresh = Guesses(bucket=bucket, until=work.now + WINDOW)
    stored = work.get(Guesses, fresh.key)
    guesses = stored if stored and work.now < stored.until else fresh
    if guesses.wrong >= WRONG_GUESSES:
        raise Refusal("too_many_guesses", "Too many wrong keys. Wait a minute, then try again.")
    is_right = key_hash is not None and matches_hash(key, key_hash)
    # A right guess writes too. Otherwise one among many sent at once would pass without taking its place in line.
    work.put(guesses.but(wrong=guesses.wrong + (not is_right)))
    return is_right
