"""The form that logs a decision without a debate."""

from starlette.requests import Request
from starlette.responses import Response

from core import limits
from core.debate.enums import DEFAULT_SESSION, Domain
from core.journal.logging_decisions import NewDecision, log_decision
from core.journal.session_list import find_session
from core.refusal import Refusal
from core.safety.care_response import Care
from handler.web.journal.entry_forms import confidence_in, day_in, fields_of, in_page_words
from handler.web.journal.shared_by_pages import debate_path, render
from handler.web.pages.forms import option, text
from handler.web.pages.rendering import see_other, services_of
from handler.web.signin.page_access import moderator_only


@moderator_only
async def show(request: Request) -> Response:
    tag = text(request.query_params, "session")
    cover = await services_of(request).run(find_session, tag) if tag else None
    return render(request, "log.html", cover=cover, default_session=DEFAULT_SESSION, domains=Domain)


@moderator_only
async def save(request: Request) -> Response:
    fields = await fields_of(request)
    decision = NewDecision(
        context=fields.text("context", limits.CONTEXT),
        choice=fields.text("choice", limits.LINE),
        reasons=fields.optional("reasons", limits.UTTERANCE),
        expect=fields.optional("expect", limits.LINE),
        confidence=confidence_in(fields),
        revisit_on=day_in(fields),
        domain=option(fields.values, "domain", Domain) or Domain.GENERAL,
        session_id=fields.optional("session", limits.NAME) or DEFAULT_SESSION,
    )
    with in_page_words(fields):
        logged = await services_of(request).run(log_decision, decision)
    if isinstance(logged, Care):
        raise Refusal("care", fields.words("problem.care"))
    return see_other(f"{debate_path(logged.id)}?saved=entry")
