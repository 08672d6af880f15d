"""A refusal as a page for a browser, or as JSON for a script, in the reader's language where we have the words."""

from contextlib import suppress
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from core.refusal import Refusal
from handler.logs import log_fault
from handler.web.errors import error_response, status_of
from handler.web.pages.refused_forms import SentForm, bring_back, is_page, page_above
from handler.web.pages.rendering import Area, see_other, wants_page
from handler.web.signin.page_access import cookie_of, is_same_origin, is_signed_in

_PAGES = Area("pages")


def explain(request: Request, refusal: Refusal) -> str:
    words, key = _PAGES.words(request), f"refusal.{refusal.code}"
    return words(key) if key in words else refusal.message


async def refuse_form(request: Request, refusal: Refusal, message: str | None = None) -> Response:
    """Any refusal of a browser's form ends here. A page calls it itself only to choose the `message`."""
    return await bring_back(
        request, await SentForm.of(request), message or explain(request, refusal), status_of(refusal)
    )


async def show_failure(request: Request, failure: Exception) -> Response:
    headers = failure.headers if isinstance(failure, HTTPException) else None
    refusal = _as_refusal(request, failure)
    status = failure.status_code if isinstance(failure, HTTPException) else status_of(refusal)
    if isinstance(failure, HTTPException) and (meant := _page_meant(request, status)):
        return see_other(meant)
    message = explain(request, refusal)
    if not wants_page(request):
        return error_response(status, refusal.code, message, headers)
    await _note_sign_in(request)
    if request.method == "POST" and status not in (405, 413) and is_same_origin(request):
        return await bring_back(request, await SentForm.of(request), message, status)
    if status == 400 and message == refusal.message:
        message = _PAGES.words(request)("refusal.bad")
    detail = refusal.message if status in (400, 503) else None
    return _PAGES.render(
        request, "failure.html", status_code=status, headers=headers, code=status, message=message, detail=detail
    )


def _as_refusal(request: Request, failure: Exception) -> Refusal:
    if isinstance(failure, Refusal):
        return failure
    if isinstance(failure, HTTPException):
        return Refusal({404: "not_found", 405: "method_not_allowed"}.get(failure.status_code, "bad"), failure.detail)
    if isinstance(failure, ClientDisconnect) or not wants_page(request):
        raise failure
    log_fault("fault", failure)
    return Refusal("internal_error", "The server failed on this request. Try once more.")


def _page_meant(request: Request, status: int) -> str | None:
    """For an address with a closing slash, and for a form's address that a browser has reloaded."""
    path, query = request.scope["path"], request.scope["query_string"].decode("latin-1")
    if request.method not in ("GET", "HEAD"):
        return None
    if status == 404 and path.endswith("/") and is_page(request, path.rstrip("/")):
        return f"{quote(path.rstrip('/'))}?{query}".removesuffix("?")
    return page_above(request, path) if status == 405 and wants_page(request) else None


async def _note_sign_in(request: Request) -> None:
    """For the navigation. If the store cannot say, the cookie is taken at its word: links open nothing."""
    if not hasattr(request.state, "is_signed_in"):
        request.state.is_signed_in = cookie_of(request) is not None
        with suppress(Refusal):
            await is_signed_in(request)
