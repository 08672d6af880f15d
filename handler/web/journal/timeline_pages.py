"""The list of sessions, and one session's timeline with its charts."""

from functools import partial

import anyio.to_thread
from starlette.requests import Request
from starlette.responses import Response

from core import limits
from core.clock import SECOND
from core.debate.enums import Domain
from core.debate.keys import tag_of
from core.debate.wiping import reset_session
from core.journal.calibration import ENOUGH_ANSWERS, bands_of, grade_of
from core.journal.overview import Overview, overview_of
from core.journal.searching import Search, Status, find_debates
from core.journal.session_list import Covers, find_session, list_sessions
from core.journal.shown_entry import as_shown
from handler.web.journal.charts import score_chart, track_chart
from handler.web.journal.shared_by_pages import render, session_of, session_path, with_search
from handler.web.pages.forms import option, read_form, text
from handler.web.pages.rendering import see_other, services_of
from handler.web.signin.page_access import moderator_only

# A deleted session is hidden at once, and retention erases what this leaves.
PURGE_TIME = 15 * SECOND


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
        link=partial(with_search, request, session_path(cover.session_id)),
        bands=bands_of(overview.forecasts),
        grade=grade_of(overview.forecasts),
        enough_answers=ENOUGH_ANSWERS,
        as_shown=as_shown,
        old_copies=services.old_copies(),
    )


@moderator_only
async def delete(request: Request) -> Response:
    engine, session_id = services_of(request).engine, (await session_of(request)).session_id
    if (await read_form(request)).get("confirm") != "true":
        return see_other(session_path(session_id))
    wipe = partial(reset_session, engine, session_id, None, confirm=True, deadline=engine.clock() + PURGE_TIME)
    await anyio.to_thread.run_sync(wipe)
    return see_other("/journal?deleted=1")


def _charted(overview: Overview, wanted: Domain | None) -> Domain | None:
    """The bond that was asked for, or else the busiest."""
    histories = overview.histories
    return wanted if wanted in histories else max(histories, key=lambda it: histories[it][-1].number, default=None)
