"""What the person is told about an import or a conversion."""

from collections import Counter
from pathlib import Path

from core.transfer.importing import Imported
from core.transfer.merging import ImportResult
from core.transfer.retention_losses import Loss
from handler.settings import variable

_SETTINGS = {
    Loss.OPEN_DEBATE: "open_stale_days",
    Loss.TRANSCRIPT: "retention_days",
    Loss.DEBATE: "history_keep",
    Loss.OUTCOME: "outcome_keep",
    Loss.ROOM: "arena_retention_days",
}


def losses_by_setting(losses: Counter[Loss]) -> str:
    return ", ".join(f"{_counted(losses[loss], loss)} ({variable(_SETTINGS[loss])})" for loss in Loss if losses[loss])


def clashes(imported: Imported) -> str:
    debates, rooms = imported.debates[ImportResult.LEFT_OUT], imported.rooms[ImportResult.LEFT_OUT]
    return _sentences(
        f"Left out {_counted(debates, 'open debate')}, as the same session and domain has another: "
        "end that one and import again." * bool(debates),
        f"Left out {_counted(rooms, 'room')} whose stored copy has gone another way: "
        "delete that one and import again to have the file's." * bool(rooms),
    )


def conversion_notice(imported: Imported, compromises: str, losses: Counter[Loss], copy: Path) -> str:
    debates = imported.debates.total() - imported.debates[ImportResult.LEFT_OUT]
    return _sentences(
        f"Converted the older server's database: {_counted(imported.bonds, 'bond')}, {_counted(debates, 'debate')}.",
        f"A copy that keeps everything is at {copy}; delete it once you no longer need it.",
        compromises,
        clashes(imported),
        f"The retention settings hide and will drop {losses_by_setting(losses)}: to keep those, "
        "raise the setting or make it never, and import the copy." * bool(losses),
    )


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))
