"""Where a room's records live: all in one partition, but for its entry in the list of rooms."""

import re
import secrets

from core.store import Key

ROOMS = "rooms"
HEAD = "head"
ABOUT = "about"
LOG = "log#"
HELD = "held#"
SEAT = "seat#"
RECEIPT = "receipt#"
FILES = "files"
PIECE = "piece#"
TOMBSTONE = "rubble"

ID = re.compile(r"[0-9a-f]{12}")


def new_id() -> str:
    return secrets.token_hex(6)


def partition(room_id: str) -> str:
    return f"room#{room_id}"


def of(room_id: str, sort: str) -> Key:
    return Key(partition(room_id), sort)


def entry(entry_id: int) -> str:
    return f"{LOG}{entry_id:09d}"
