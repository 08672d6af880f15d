"""Arguments that several tools take."""

from typing import Annotated

from core import limits
from core.debate.enums import Domain, Verdict
from handler.tools.argument_types import Flag, OneOf, Text

_SESSION = Text(limits.NAME, about="Only if the user names one")

SessionId = Annotated[str, _SESSION]
MaybeSessionId = Annotated[str | None, _SESSION]
PlainSessionId = Annotated[str | None, Text(limits.NAME)]  # undescribed, to save bytes where a slip does no harm
ConflictId = Annotated[str, Text(limits.NAME)]
MaybeConflictId = Annotated[str | None, Text(limits.NAME)]
MaybeDomain = Annotated[Domain | None, OneOf(Domain)]
MaybeLine = Annotated[str | None, Text(limits.LINE)]
Winner = Annotated[Verdict | None, OneOf(Verdict)]
Cursor = Annotated[str | None, Text(limits.NAME)]
Confirm = Annotated[bool, Flag()]
