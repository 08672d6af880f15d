"""Counts a space's stored bytes against its cap, while adding a write to very few commits.

The count is in whole blocks. Each record is rounded up or down at a point that its key and a secret salt fix, so the
sum is unbiased, a deletion gives back just what the record took, and nobody can shape records to go uncounted.
"""

import hashlib

from core.access.people import Person
from core.clock import HOUR
from core.refusal import Refusal
from core.store import Key

MEGABYTE = 1_000_000
BLOCK = 32_768
RECORD_OVERHEAD = 100  # what DynamoDB bills for each item, beyond its contents
RECOUNT_AFTER = HOUR

# Deleting something can take a small write first, so a full space still takes those, up to a margin.
SMALL_WRITE = 600
MARGIN = MEGABYTE


def size_of(key: Key, body: str) -> int:
    return RECORD_OVERHEAD + len(key.partition) + len(key.sort) + len(body if body.isascii() else body.encode())


def blocks_gained(person: Person, key: Key, old_size: int, new_size: int) -> int:
    salted = f"{person.salt} {key.partition} {key.sort}".encode()
    offset = int.from_bytes(hashlib.blake2s(salted, digest_size=4).digest()) % BLOCK
    return (new_size + offset) // BLOCK - (old_size + offset) // BLOCK


def bytes_used(person: Person) -> int:
    return person.blocks * BLOCK


def has_room(person: Person, growth: int, cap: int) -> bool:
    return growth <= 0 or bytes_used(person) + growth <= (cap + MARGIN if growth <= SMALL_WRITE else cap)


def space_full(cap: int) -> Refusal:
    return Refusal(
        "space_full",
        f"Nothing was saved: this space is full, at its cap of {cap / MEGABYTE:g} MB. Delete rooms or debates that "
        "are no longer needed, or ask the server's owner to raise BRAIN_FIGHT_SPACE_MB.",
    )
