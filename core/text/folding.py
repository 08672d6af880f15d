"""One spelling for text that people type in many ways."""

import re
import unicodedata
from functools import cache
from typing import Annotated

from pydantic import BaseModel, StringConstraints

from core.text.data_files import load

_APOSTROPHES = "‘’‚‛ʼʹ′`"
_QUOTES = "“”„‟"
_INVISIBLE = "\u00ad\u034f\u180e\u200b\u200c\u200d\u200e\u200f\u2060\u2061\u2062\u2063\u2064\ufe0e\ufe0f\ufeff"
_MARK_RUN = re.compile(r"(?:[^\w\s]|[\uff9e\uff9f]){30}")


class _Variants(BaseModel, frozen=True, extra="forbid", defer_build=True):
    pairs: Annotated[str, StringConstraints(pattern=r"^\s*(\S\S\s+)*$")]


def fold(text: str) -> str:
    """Lower case, plain widths, straight quotes, nothing invisible, and simplified Chinese."""
    if text.isascii():
        return text.lower().replace("`", "'")
    # NFKC would turn an acute accent typed as an apostrophe into a space and a mark.
    text = text.replace("´", "'")
    # NFKC sorts a run of combining marks in quadratic time, so long runs get a break that the table removes.
    text = _MARK_RUN.sub("\\g<0>\u200b", text)
    return unicodedata.normalize("NFKC", text).casefold().translate(_table())


@cache
def _table() -> dict[int, str]:
    pairs = load("core.text", "traditional", _Variants).pairs.split()
    return (
        {ord(pair[0]): pair[1] for pair in pairs}
        | dict.fromkeys(map(ord, _APOSTROPHES), "'")
        | dict.fromkeys(map(ord, _QUOTES), '"')
        | dict.fromkeys(map(ord, _INVISIBLE), "")
    )
