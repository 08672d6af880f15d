"""Look-backs for the person's calendar: a download, and a private feed that they make and revoke."""

from functools import partial

import anyio.to_thread
from starlette.requests import Request
from starlette.responses import Response

from core.journal.calendar_feed_secret import current_feed, make_feed, revoke_feed, subscription_of
from core.journal.calendar_file import Labels, calendar_text, look_backs
from core.refusal import Refusal
from core.unit_of_work import Work
from handler.web.address import base_url, is_local
from handler.web.journal.shared_by_pages import AREA, debate_path, render
from handler.web.pages.downloads import download
from handler.web.pages.rendering import see_other, services_of
from handler.web.pages.translation import Words, language_of
from handler.web.signin.page_access import moderator_only

MEDIA_TYPE = "text/calendar"


@moderator_only
async def show(request: Request) -> Response:
    return await _page(request, None)


@moderator_only
async def make(request: Request) -> Response:
    services = services_of(request)
    secret = await services.run(make_feed, services.person.id if services.person else None, language_of(request))
    return await _page(request, f"{base_url(request, services.settings)}/calendar/{secret}.ics")


@moderator_only
async def revoke(request: Request) -> Response:
    await services_of(request).run(revoke_feed)
    return see_other("/journal/calendar")


@moderator_only
async def file(request: Request) -> Response:
    text = await services_of(request).run(_text, request, language_of(request))
    return download(text, "look-backs.ics", MEDIA_TYPE, None)


async def feed(request: Request) -> Response:
    services = services_of(request)
    found = await anyio.to_thread.run_sync(partial(subscription_of, services.engine, request.path_params["secret"]))
    if found is None:
        raise Refusal(
            "feed_ended", "This calendar address has been revoked or replaced. Make a new one in the journal."
        )
    text = await services.for_member(found.member).run(_text, request, found.feed.language)
    return Response(text, media_type=MEDIA_TYPE)


async def _page(request: Request, address: str | None) -> Response:
    return render(
        request,
        "calendar.html",
        feed=await services_of(request).run(current_feed),
        address=address,
        is_local=is_local(request, services_of(request).settings),
    )


def _text(work: Work, request: Request, language: str) -> str:
    words, base = Words(AREA.name, language), base_url(request, services_of(request).settings)
    labels = Labels(*(words(f"calendar.{label}", context="{context}") for label in Labels._fields))
    return calendar_text(look_backs(work), work.now, labels, lambda debate_id: base + debate_path(debate_id))
