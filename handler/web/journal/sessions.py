"""The list of sessions, and one session's timeline with its charts."""

from functools import partial
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import Response

from core import limits
from core.debate.enums import Domain
from core.debate.keys import tag_of
from core.journal.overview import Overview, overview_of
from core.journal.searching import Search, Status, find_debates
from core.journal.sessions import Covers, find_session, list_sessions
from handler.web.journal.area import render, session_of, session_path
from handler.web.journal.charts import score_chart, track_chart
from handler.web.pages.forms import option, text
from handler.web.pages.rendering import see_other, services_of
from handler.web.signin.access import moderator_only


@moderator_only
async def index(request: Request) -> Response:
    services, name, after = (
        services_of(request),
        text(request.query_params, "name"),
        text(request.query_params, "after"),
    )
    if name is None:
        return render(request, "sessions.html", page=await services.run(list_sessions, after), after=after, name=None)
    if await services.run(find_session, tag_of(name)):
        return see_other(session_path(name))
    return render(request, "sessions.html", status_code=404, page=Covers([], None), after=None, name=name)


@moderator_only
async def timeline(request: Request) -> Response:
    services, asked, cover = services_of(request), request.query_params, await session_of(request)
    search = Search(
        session_id=cover.session_id,
        query=text(asked, "q", limits.UTTERANCE),
        domain=option(asked, "domain", Domain),
        status=option(asked, "status", Status),
        cursor=text(asked, "cursor"),
    )
    results = await services.run(find_debates, search)
    overview = await services.run(overview_of, cover.session_id)
    bond = _charted(overview, option(asked, "bond", Domain) or search.domain)
    return render(
        request,
        "timeline.html",
        cover=cover,
        search=search,
        results=results,
        overview=overview,
        bond=bond,
        scores=score_chart(overview.histories[bond]) if bond else None,
        tracks=track_chart(overview.track_records),
        settings=services.settings,
        domains=Domain,
        statuses=Status,
        link=partial(_link, search),
        has_forgotten="forgotten" in asked,
    )


def _charted(overview: Overview, wanted: Domain | None) -> Domain | None:
    """The bond that was asked for, or else the busiest."""
    histories = overview.histories
    return wanted if wanted in histories else max(histories, key=lambda it: histories[it][-1].number, default=None)


def _link(search: Search, **changes: str | None) -> str:
    """This page, with some of its query changed."""
    fields = {"q": search.query, "domain": search.domain, "status": search.status, "cursor": search.cursor} | changes
    query = urlencode({name: value for name, value in fields.items() if value})
    return f"{session_path(search.session_id)}?{query}".removesuffix("?")
