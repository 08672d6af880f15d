"""The function that the schedule runs once a day."""

from typing import Any

from core.clock import SECOND
from core.retention_sweep import sweep
from handler.lambda_wiring import start
from handler.logs import log

# Enough for the batch in hand, retries included.
MARGIN = 15 * SECOND

_engine = start().engine


def handler(event: Any, context: Any) -> dict[str, Any]:
    left = context.get_remaining_time_in_millis()
    done = sweep(_engine, deadline=_engine.clock() + left - min(MARGIN, left // 2))
    report = {"finished": done.is_finished, "removed": done.removed}
    log("retention", **report, request_id=context.aws_request_id)
    return report
