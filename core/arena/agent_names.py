"""The names that agents may have in a new room. None may pass for the moderator, a notice or a verdict."""

import unicodedata

from core.arena.room import MAX_AGENTS, RESERVED, same_name
from core.refusal import Refusal
from core.text.folding import fold

# With what the pages call the same things, in each of their languages.
RESERVED_NAMES = (
    *RESERVED,
    *("you", "everyone", "a draw", "the moderator"),
    *("主持人", "用户", "系统", "你", "所有人", "平局"),
    *("người điều phối", "người dùng", "hệ thống", "bạn", "tất cả", "hòa"),
    # read_messages takes these for a name that was left out, so their agent could never join.
    *("none", "null", "undefined", "unset"),
)
# Cyrillic and Greek letters that look like Latin ones, in either case.
_LOOKALIKES = str.maketrans("аԁемоѕтуαεμοτυ", "ademostyaemoty")


def check_names(names: tuple[str, ...]) -> None:
    if not 2 <= len(names) <= MAX_AGENTS:
        raise Refusal("invalid_argument", f"A room holds 2 to {MAX_AGENTS} agents, so more_agents takes at most 4.")
    for index, name in enumerate(names):
        if same_name(name, "") or any(map(_breaks_a_line, name)):
            raise Refusal("invalid_argument", "An agent's name must be one line of visible text. Pick another.")
        if _letters(name) in map(_letters, RESERVED_NAMES):
            listed = ", ".join(RESERVED_NAMES)
            raise Refusal("invalid_argument", f"These agent names are reserved: {listed}. Pick another.")
        if any(same_name(name, earlier) for earlier in names[:index]):
            raise Refusal("invalid_argument", "Two agents have the same name, ignoring case. Give each its own.")


def _breaks_a_line(letter: str) -> bool:
    """An override of the direction does too, since it shows the letters in another order."""
    return unicodedata.category(letter) in ("Cc", "Zl", "Zp") or unicodedata.bidirectional(letter) in ("RLO", "LRO")


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, fold(name))).translate(_LOOKALIKES)
