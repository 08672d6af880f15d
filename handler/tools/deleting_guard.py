"""What a tool that deletes refuses, where any other would be lenient: whatever may have been meant to spare data."""

import re
from collections.abc import Collection

from core.debate.enums import Domain
from handler.tools.argument_types import UNSET, ArgumentType, OneOf, is_nothing, plain, unwrapped

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_SUBJECTS = ("session", "sessionid", "domain", "conflict", "conflictid", "debate", "confirm")
_NARROWING = frozenset(
    """
    after age all before between category count date day decision dry due entry except exclude field filter include keep
    kept last latest limit logged match month namespace newer older oldest only open outcome parked part preserve
    preview profile project query range recent relationship retain room scope score search select settled simulate since
    skip soft space stakes status subject table tag target topic until week where which winner workspace year
    """.split()  # noqa: SIM905 - a list would take a line for each word
)
# These narrow when they stand alone, but are also parts of what clients add: `toolCallId`, `user_intent`.
_NARROWING_ALONE = ("id", "name", "key", "type", "kind", "mode", "from", "to", "user", "userid", "username", "person")


def may_narrow(key: str, value: object, known: Collection[str]) -> bool:
    """Whether an unknown key could be a slip for a real argument, or ask for less to be deleted."""
    from difflib import get_close_matches

    value = unwrapped(value, dict)
    if value is None or value in ("", [], {}) or plain(key) in ("meta", "metadata"):
        return False
    if isinstance(value, dict) and any(may_narrow(inner, item, known) for inner, item in value.items()):
        return True
    if not key.isascii() or (isinstance(value, str) and plain(value) in tuple(Domain)):
        return True
    name, words = plain(key), [word.lower() for word in _WORD.findall(key)]
    return (
        name.removesuffix("s") in _NARROWING_ALONE
        or any(word in _NARROWING or word.removesuffix("s") in _NARROWING for word in (name, *words))
        or name.startswith("dryrun")
        or any(get_close_matches(word, (*known, *_SUBJECTS), cutoff=0.8) for word in (name, *words))
    )


def is_placeholder(kind: ArgumentType, value: object) -> bool:
    """Whether this is a word such as "None", which a template leaves where a name should have been."""
    if value in (None, "", []) or (isinstance(kind, OneOf) and plain(str(value)) == UNSET):
        return False
    return is_nothing(value)
