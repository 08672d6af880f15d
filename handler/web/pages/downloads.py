"""A long download comes in pages, which `static/site.js` joins into one file."""

import re
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import Response

# Lambda's limit is 6 MB, after the body has been escaped as JSON or encoded in base 64.
PAGE_BYTES = 1_000_000


def download(text: str, filename: str, media_type: str, next_url: str | None) -> Response:
    plain = re.sub(r"[^A-Za-z0-9._-]", "_", filename)
    disposition = f'attachment; filename="{plain}"'
    if plain != filename:
        disposition += f"; filename*=UTF-8''{quote(filename, safe='')}"
    headers = {"content-disposition": disposition} | ({"x-next": next_url} if next_url else {})
    return Response(text, headers=headers, media_type=media_type)


def is_joined(request: Request) -> bool:
    """Whether the caller has said that it follows `X-Next`, and so will not be left with a part."""
    return "x-joins-parts" in request.headers
