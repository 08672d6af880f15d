"""A room as the holder of a watch link sees it: the log, and nothing that is still held back."""

from core.arena.moderator_view import Scene, glance, scene, transcript
from core.arena.records import Entry
from core.unit_of_work import Work

BATCH_BYTES = 100_000


def watch(work: Work, room_id: str, after: int) -> tuple[Scene, list[Entry]]:
    entries = transcript(work, room_id, after, BATCH_BYTES).entries
    return scene(work, glance(work, room_id)), entries
