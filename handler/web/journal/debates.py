"""One debate: reading it, saying what came of it, and forgetting it."""

from starlette.requests import Request
from starlette.responses import Response

from core import limits
from core.debate.enums import Choice, Sentiment, Side
from core.debate.keys import tag_of
from core.debate.outcomes import record_outcome
from core.journal.editing import forget_debate
from core.journal.overview import entry_of
from core.journal.sessions import find_session
from core.refusal import Refusal
from handler.web.journal.area import AREA, debate_path, render, session_path
from handler.web.pages.failures import explain, refuse_form
from handler.web.pages.forms import option, read_form, text
from handler.web.pages.rendering import see_other, services_of
from handler.web.signin.access import moderator_only


@moderator_only
async def show(request: Request) -> Response:
    entry = await services_of(request).run(entry_of, request.path_params["id"])
    outcome = entry.debate.outcome
    return render(
        request,
        "debate.html",
        entry=entry,
        form={"choice": outcome.choice, "sentiment": outcome.sentiment} if outcome else {},
        is_saved="saved" in request.query_params,
        sides=Side,
        choices=Choice,
        sentiments=Sentiment,
        note_limit=limits.UTTERANCE,
    )


@moderator_only
async def report(request: Request) -> Response:
    form = await read_form(request)
    try:
        await _record(request, form)
    except Refusal as refusal:
        return await refuse_form(request, refusal, _problem(request, refusal))
    return see_other(f"{debate_path(request.path_params['id'])}?saved#outcome")


@moderator_only
async def forget(request: Request) -> Response:
    services, confirm = services_of(request), (await read_form(request)).get("confirm") == "true"
    debate = await services.run(forget_debate, request.path_params["id"], confirm=confirm)
    if not confirm:
        return see_other(debate_path(debate.id))
    is_left = await services.run(find_session, tag_of(debate.session_id))
    return see_other(f"{session_path(debate.session_id)}?forgotten" if is_left else "/journal")


async def _record(request: Request, form: dict[str, str]) -> None:
    choice, sentiment = option(form, "choice", Choice), option(form, "sentiment", Sentiment)
    if choice is None:
        raise Refusal("no_choice", "Say what you did.")
    note = text(form, "note", limits.UTTERANCE)
    await services_of(request).run(record_outcome, request.path_params["id"], choice, sentiment, note)


def _problem(request: Request, refusal: Refusal) -> str:
    """The refusal's own message names tools and arguments, which mean nothing on a page."""
    words, key = AREA.words(request), f"problem.{refusal.code}"
    return words(key, each=limits.UTTERANCE, most=limits.NOTES_IN_ALL) if key in words else explain(request, refusal)
