"""A refusal's HTTP status, and its response for programs."""

from collections.abc import Mapping

from starlette.responses import JSONResponse

from core import limits
from core.refusal import Refusal

_STATUSES = {
    "signed_out": 401,
    "wrong_key": 403,
    "cross_site": 403,
    "key_replaced": 403,
    "person_suspended": 403,
    "person_removed": 403,
    "host_away": 403,
    "owner_only": 403,
    "people_only": 403,
    "person_not_found": 404,
    "invitation_unknown": 404,
    "link_unknown": 404,
    "feed_ended": 404,
    "session_not_found": 404,
    "conflict_not_found": 404,
    "file_not_found": 404,
    "already_completed": 409,
    "no_end_request": 409,
    "form_unanswered": 409,
    "invitation_used": 410,
    "invitation_expired": 410,
    "invitation_revoked": 410,
    "link_revoked": 410,
    "body_too_large": 413,
    "too_many_guesses": 429,
    "internal_error": 500,
    "no_moderator_key": 503,
    "busy": 503,
    "storage_unavailable": 503,
    "storage_damaged": 503,
    "newer_format": 503,
}


def error_response(status: int, code: str, message: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"ok": False, "error": code, "message": message}, status, headers)


def status_of(refusal: Refusal) -> int:
    return _STATUSES.get(refusal.code, 400)


def refusal_response(refusal: Refusal) -> JSONResponse:
    return error_response(status_of(refusal), refusal.code, refusal.message)


def body_too_large() -> Refusal:
    return Refusal("body_too_large", f"A request body holds at most 1 MiB ({limits.REQUEST_BYTES:,} bytes). Send less.")
