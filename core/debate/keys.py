"""Where a session's records live.

A session is one partition. A debate's id names that partition and its place in it, so an id alone finds the
debate, and the debates of a session list in order of time.
"""

import re
import secrets

from core.debate.enums import Domain
from core.store import Key, digest

SESSIONS = "sessions"
STATE = "state#"
RECALL = "state#about#"  # before the rest of the state, so that a call which needs none of it can start past it
STAGE = "state#stage"
BOND = "state#bond#"
LEDGER = "state#ledger#"
NEXT_REMINDERS = "state#reminders"
DEBATE = "debate#"
REMINDER = "reminder#"

_ID = re.compile(r"([0-9a-f]{16})-([0-9a-f]{17})")


def partition(session_id: str) -> str:
    return partition_of(tag_of(session_id))


def partition_of(tag: str) -> str:
    return f"session#{tag}"


def new_id(session_id: str, started_at: int) -> str:
    return f"{tag_of(session_id)}-{started_at:011x}{secrets.token_hex(3)}"


def from_id(debate_id: str) -> Key | None:
    """None for an id that was not made here, such as the older server's: those are found through an alias."""
    match = _ID.fullmatch(debate_id)
    return Key(partition_of(match[1]), DEBATE + match[2]) if match else None


def debate(session_id: str, debate_id: str, started_at: int) -> Key:
    return from_id(debate_id) or Key(partition(session_id), f"{DEBATE}{started_at:011x}{digest(debate_id)[:12]}")


def alias(debate_id: str) -> Key:
    return Key(f"alias#{digest(debate_id)}", "alias")


def slots(shelf: str, domain: Domain, generation: int) -> str:
    return f"slot#{shelf}#{domain}#{generation}#"


def tag_of(session_id: str) -> str:
    return digest(session_id)[:16]
