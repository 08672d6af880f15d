"""What every request passes, whatever its path: who is served, how much it may send, and what a failure shows."""

from starlette.requests import ClientDisconnect, HTTPConnection
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from core import limits
from core.refusal import Refusal
from handler.logs import log, log_fault
from handler.settings import Settings
from handler.web.address import is_allowed
from handler.web.errors import body_too_large, error_response, refusal_response


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._settings = settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        status = 0

        async def watched(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        connection = HTTPConnection(scope)
        failure: Response | None = None
        try:
            await (self._rejection(connection) or self._app)(scope, _limited(connection, receive), watched)
        except ClientDisconnect:
            failure = error_response(400, "disconnected", "The request ended before its body did.")
        except Refusal as refusal:
            failure = refusal_response(refusal)
        except Exception as error:  # noqa: BLE001 - a response never holds a stack trace
            log_fault("fault", error)
            failure = error_response(500, "internal_error", "The server failed on this request. Try once more.")
        if failure and not status:
            await failure(scope, receive, watched)
        if status >= 400:
            log("refused", status=status)
        return None

    def _rejection(self, request: HTTPConnection) -> Response | None:
        if self._settings.token_hash or request.scope["path"] == "/health":
            return None
        if "aws.context" in request.scope:
            return error_response(
                503, "no_token", "On Lambda nothing is served until BRAIN_FIGHT_HTTP_TOKEN_SHA256 is set."
            )
        # With no token, these two are all that keep a web page that the user visits away from their debates.
        advice = "Start the server with --token, or add the name to --allowed-hosts."
        if not is_allowed(request.headers.get("host", ""), self._settings):
            return error_response(421, "host_not_allowed", f"Without a token, only loopback hosts are served. {advice}")
        origin = request.headers.get("origin")
        if origin is not None and not is_allowed(origin.partition("://")[2], self._settings):
            return error_response(
                403, "origin_not_allowed", f"Without a token, only loopback origins are served. {advice}"
            )
        return None


def _limited(request: HTTPConnection, receive: Receive) -> Receive:
    """Refuses a body past the limit when it is first asked for, so that the token is checked before it."""
    declared = request.headers.get("content-length", "")
    is_oversize = declared.isdecimal() and (len(declared) > 9 or int(declared) > limits.REQUEST_BYTES)
    size = 0

    async def counted() -> Message:
        nonlocal size
        if is_oversize:
            raise body_too_large()
        message = await receive()
        size += len(message.get("body", b""))
        if size > limits.REQUEST_BYTES:
            raise body_too_large()
        return message

    return counted
