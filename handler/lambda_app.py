"""The function behind API Gateway."""

from functools import cache
from typing import TYPE_CHECKING, Any

from handler.fast_imports import loading

if TYPE_CHECKING:
    from handler.keep_warm import Warmer

with loading():
    from mangum import Mangum

    from handler.lambda_wiring import recording_retention, start
    from handler.logs import log_fault
    from handler.web.app import build_app

    _services = start()
    _adapter = Mangum(build_app(_services), lifespan="off")
    _record_retention = recording_retention(_services.engine)


@cache
def _warmer() -> "Warmer":
    from handler.keep_warm import Warmer

    return Warmer(_services, _adapter)


def handler(event: Any, context: Any) -> dict[str, Any]:
    if isinstance(event, dict) and event.get("source") == "aws.events":
        return _warmer().warm(context)
    _record_retention()
    try:
        return _adapter(event, context)
    except (LookupError, TypeError, ValueError, AttributeError, RuntimeError) as error:
        # The app's own failures never get this far, so Mangum could not read the event.
        log_fault("bad_event", error)
        body = '{"ok":false,"error":"bad_event","message":"This function takes API Gateway HTTP API events."}'
        return {"statusCode": 400, "headers": {"content-type": "application/json"}, "body": body}
