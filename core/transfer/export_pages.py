"""One space's export in pages, for a browser to join. No state is kept between them."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice

from core.arena import keys as arena_keys
from core.arena.records import Listing
from core.debate import keys as debate_keys
from core.debate.index_records import SessionName
from core.engine import Engine
from core.refusal import Refusal
from core.transfer.export_format import VERSION, End, Header, Line, encode
from core.transfer.exporting import lines_of_room, lines_of_session
from core.unit_of_work import decode

# The session or room reached, the lines given of it and of all, and a hash of those given of it.
_CURSOR = re.compile(r"([ab][0-9a-f]{12,16})-([0-9]{1,9})-([0-9]{1,9})-([0-9a-f]{16})")


def export_page(engine: Engine, cursor: str | None, size: int) -> tuple[str, str | None]:
    """About `size` bytes of text, and the cursor of the next page if there is one."""
    start, skipped, total, seal = _parsed(cursor)
    texts = [] if cursor else [encode(Header(type="brain-fight-export", version=VERSION))]
    parts = [part for part in _parts(engine) if part[0] >= start]
    if skipped and (not parts or parts[0][0] != start):
        raise _changed()
    for place, lines_of in parts:
        lines, given = map(encode, lines_of()), hashlib.blake2b(digest_size=8)
        count = skipped if place == start else 0
        for text in islice(lines, count):
            given.update(text.encode())
        if count and given.hexdigest() != seal:
            raise _changed()
        for text in lines:
            if size <= 0:
                return "".join(texts), f"{place}-{count}-{total}-{given.hexdigest()}"
            texts.append(text)
            given.update(data := text.encode())
            size, count, total = size - len(data), count + 1, total + 1
    return "".join([*texts, encode(End(lines=total))]), None


def _parts(engine: Engine) -> Iterator[tuple[str, Callable[[], Iterable[Line]]]]:
    """Sessions, then rooms, in an order that use does not change."""
    work = engine.work()
    for record in work.confirmed(debate_keys.SESSIONS, ""):
        session_id = decode(SessionName, record).session_id
        yield f"a{debate_keys.tag_of(session_id)}", partial(lines_of_session, engine, session_id)
    for room_id in sorted({decode(Listing, record).room.id for record in work.confirmed(arena_keys.ROOMS, "")}):
        yield f"b{room_id}", partial(lines_of_room, engine, room_id)


def _parsed(cursor: str | None) -> tuple[str, int, int, str]:
    if not cursor:
        return "", 0, 0, ""
    match = _CURSOR.fullmatch(cursor)
    if match is None:
        raise Refusal("invalid_argument", "after must be the one that the previous page gave, or left out.")
    return match[1], int(match[2]), int(match[3]), match[4]


def _changed() -> Refusal:
    return Refusal("busy", "Your data changed while it was being downloaded. Download it again.")
