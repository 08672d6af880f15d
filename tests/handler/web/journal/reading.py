"""Getting about the journal, and reading a page without a browser."""

import html
import re

from handler.web.journal.shared_by_pages import session_path

HOME = session_path("default")


def path_of(debate):
    return f"/journal/debates/{debate['conflictId']}"


async def read(client, path, **options):
    """The page's words, with its tags taken out."""
    response = await client.get(path, **options)
    assert response.status_code == 200, response.text
    return words_of(response)


def words_of(response):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", response.text)).split())


async def pages_of(client, path):
    """Each response of a download."""
    responses = []
    while path:
        responses.append((await client.get(path)).raise_for_status())
        path = responses[-1].headers.get("x-next")
    return responses
