"""One entry: reading it, planning its look-back, saying what came of it, and forgetting it."""

from starlette.requests import Request
from starlette.responses import Response

from core import limits
from core.debate.confidence_forecast import Happened
from core.debate.enums import Choice, Sentiment, Side, Verdict
from core.debate.keys import tag_of
from core.debate.outcomes import NO_OPTION, record_outcome
from core.debate.settling import end_debate
from core.journal.editing import Removable, Revision, edit_note, forget_debate, note_id, update_debate
from core.journal.overview import entry_of
from core.journal.session_list import find_session
from core.journal.shown_entry import as_shown, speeches
from core.refusal import Refusal
from handler.web.journal.entry_forms import confidence_in, day_in, fields_of, in_page_words
from handler.web.journal.shared_by_pages import debate_path, render, session_path, with_search
from handler.web.pages.failures import refuse_form
from handler.web.pages.forms import Fields, option, text
from handler.web.pages.rendering import see_other, services_of
from handler.web.signin.page_access import moderator_only


@moderator_only
async def show(request: Request) -> Response:
    services = services_of(request)
    entry = await services.run(entry_of, request.path_params["id"])
    return render(
        request,
        "debate.html",
        entry=entry,
        debate=as_shown(entry.debate),
        saved=request.query_params.get("saved"),
        old_copies=services.old_copies(),
        sides=Side,
        verdicts=Verdict,
        choices=Choice,
        sentiments=Sentiment,
        answers=Happened,
        note_id=note_id,
        speeches=speeches,
    )


@moderator_only
async def report(request: Request) -> Response:
    try:
        await _record(request, await fields_of(request))
    except Refusal as refusal:
        return await refuse_form(request, refusal)
    return _saved(request, "outcome")


@moderator_only
async def plan(request: Request) -> Response:
    """A blank field removes only what the page showed, so that a stale page undoes nothing saved since."""
    fields = await fields_of(request)
    revision = Revision(
        debate_id=request.path_params["id"],
        next_step=fields.optional("next_step", limits.LINE),
        revisit_on=day_in(fields),
        expect=fields.optional("expect", limits.LINE),
        confidence=confidence_in(fields),
        without=frozenset(part for part in Removable if f"had_{part}" in fields.values),
    )
    with in_page_words(fields):
        await services_of(request).run(update_debate, revision)
    return _saved(request, "plan")


@moderator_only
async def keep(request: Request) -> Response:
    is_kept = (await fields_of(request)).values.get("keep") == "true"
    await services_of(request).run(update_debate, Revision(debate_id=request.path_params["id"], keep=is_kept))
    return _saved(request, "retention")


@moderator_only
async def settle(request: Request) -> Response:
    fields = await fields_of(request)
    winner, summary = option(fields.values, "winner", Verdict), fields.optional("summary", limits.LINE)
    with in_page_words(fields):
        ended = await services_of(request).run(end_debate, request.path_params["id"], None, winner, None, summary)
        if winner and ended.settlement.winner not in (winner, None):
            raise Refusal("conflict_not_open", "That debate was already settled, and the first verdict stands.")
    return _saved(request, "entry")


@moderator_only
async def correct(request: Request) -> Response:
    fields = await fields_of(request)
    revision = Revision(debate_id=request.path_params["id"], winner=option(fields.values, "winner", Verdict))
    with in_page_words(fields):
        await services_of(request).run(update_debate, revision)
    return _saved(request, "entry")


@moderator_only
async def note(request: Request) -> Response:
    fields = await fields_of(request)
    which = fields.values.get("which", "")
    with in_page_words(fields):
        words = None if "remove" in fields.values else text(fields.values, "text", limits.UTTERANCE)
        await services_of(request).run(edit_note, request.path_params["id"], which, words)
    return _saved(request, "outcome")


@moderator_only
async def forget(request: Request) -> Response:
    services, confirm = services_of(request), (await fields_of(request)).values.get("confirm") == "true"
    debate = await services.run(forget_debate, request.path_params["id"], confirm=confirm)
    if not confirm:
        return see_other(with_search(request, debate_path(debate.id)))
    if await services.run(find_session, tag_of(debate.session_id)):
        return see_other(with_search(request, session_path(debate.session_id), cursor=None, forgotten="1"))
    return see_other("/journal?forgotten=1")


async def _record(request: Request, fields: Fields) -> None:
    form, lesson = fields.values, fields.optional("lesson", limits.LINE)
    taken, choice = fields.optional("option", limits.LIST_ITEM), option(form, "choice", Choice)
    if taken == fields.words("option.other"):
        taken, choice = NO_OPTION, choice or Choice.NEITHER
    sentiment, happened = option(form, "sentiment", Sentiment), option(form, "happened", Happened)
    with in_page_words(fields, invalid_argument="no_choice"):
        note = text(form, "note", limits.UTTERANCE)
        await services_of(request).run(
            record_outcome, request.path_params["id"], choice, sentiment, note, None, taken, happened, lesson
        )


def _saved(request: Request, section: str) -> Response:
    return see_other(f"{with_search(request, debate_path(request.path_params['id']), saved=section)}#{section}")
