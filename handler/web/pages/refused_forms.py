"""A form that was not taken comes back on its own page, as it was sent, with the reason."""

from contextlib import suppress
from pathlib import PurePosixPath
from typing import Self
from urllib.parse import quote, unquote, urlsplit

from pydantic import ValidationError
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Match

from core.base_model import Model
from handler.web.pages.form_rewriting import NONCE, refilled
from handler.web.pages.forms import read_form
from handler.web.pages.rendering import Area
from handler.web.pages.response_buffering import buffered

_PAGES = Area("pages")
_NOT_KEPT = (NONCE, "key", "token")


class SentForm(Model):
    action: str
    pages: tuple[str, ...]  # where it may have come from, the likeliest first
    fields: dict[str, str]

    @classmethod
    async def of(cls, request: Request) -> Self:
        action = request.scope["path"]
        pages = [page_above(request, action)]
        with suppress(ValueError):
            referrer = urlsplit(request.headers.get("referer", ""))
            if referrer.netloc == request.headers.get("host") and is_page(request, unquote(referrer.path)):
                pages.insert(0, f"{referrer.path}?{referrer.query}".rstrip("?"))
        fields = {name: value for name, value in (await read_form(request)).items() if name not in _NOT_KEPT}
        return cls(action=action, pages=tuple(dict.fromkeys(pages)), fields=fields)

    @classmethod
    def unpacked(cls, text: str) -> Self | None:
        try:
            return cls.model_validate_json(text)
        except ValidationError:
            return None


async def bring_back(
    request: Request, sent: SentForm, message: str, status: int, cookie: str | None = None
) -> Response:
    """If its page or the form itself has gone, what was typed is shown to be copied. `cookie` replaces the header."""
    for address in sent.pages[:2]:
        page = await buffered(request.app, _as_get(request, address, cookie))
        html = page.status == 200 and refilled(
            page.body.decode(errors="replace"), sent.action, sent.fields, message, address
        )
        if html:
            headers = {name: value for name, value in Headers(raw=page.headers).items() if name != "content-length"}
            return HTMLResponse(html, status, headers)
    texts = [text for text in sent.fields.values() if text not in ("true", "on")]
    return _PAGES.render(request, "failure.html", status_code=status, code=status, message=message, texts=texts)


def page_above(request: Request, path: str) -> str:
    """A form's address lies below its page's: `/rooms/1/pause` belongs to `/rooms/1`."""
    return quote(next((str(it) for it in PurePosixPath(path).parents if is_page(request, str(it))), "/"))


def is_page(request: Request, path: str) -> bool:
    scope = {"type": "http", "method": "GET", "path": path}
    return any(route.matches(scope)[0] is Match.FULL for route in request.app.routes)


def _as_get(request: Request, address: str, cookie: str | None) -> dict[str, object]:
    path, _, query = address.partition("?")
    headers = request.headers.mutablecopy()
    if cookie:
        headers["cookie"] = cookie
    changes = {"method": "GET", "path": unquote(path), "query_string": query.encode(), "headers": headers.raw}
    return {**request.scope, **changes, "path_params": {}, "state": {}}
