"""The function behind API Gateway."""

from typing import Any

from handler.gc_freeze import loading

with loading():
    from mangum import Mangum

    from handler.lambda_wiring import start
    from handler.logs import log_fault
    from handler.web.app import build_app
    from handler.wiring import wire_server

    _adapter = Mangum(build_app(start(wire_server)), lifespan="off")


def handler(event: Any, context: Any) -> dict[str, Any]:
    try:
        return _adapter(event, context)
    except (LookupError, TypeError, ValueError, AttributeError, RuntimeError) as error:
        # The app's own failures never get this far, so Mangum could not read the event.
        log_fault("bad_event", error)
        body = '{"ok":false,"error":"bad_event","message":"This function takes API Gateway HTTP API events."}'
        return {"statusCode": 400, "headers": {"content-type": "application/json"}, "body": body}
