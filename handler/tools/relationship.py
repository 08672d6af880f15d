"""The tools that read, add to and wipe what is remembered of debates."""

from typing import Annotated

from core import limits
from core.debate.confidence_forecast import Happened
from core.debate.enums import DEFAULT_SESSION, Choice, Domain, Sentiment
from core.debate.outcomes import record_outcome
from core.debate.session_standings import standings
from core.debate.wiping import Wipe, clear_sessions, reset_session
from handler.tools import debate_views
from handler.tools.argument_types import OneOf, Text
from handler.tools.call_context import Call
from handler.tools.shared_arguments import Confirm, ConflictId, MaybeDomain, PlainSessionId, SessionId
from handler.tools.tool import Effect, Result, tool


@tool("Record what the user did", Effect.ADDS_ONCE)
def record_decision_outcome(
    call: Call,
    conflict_id: ConflictId,
    actual_choice: Annotated[Choice | None, OneOf(Choice)] = None,
    outcome_note: Annotated[str | None, Text(limits.UTTERANCE)] = None,
    sentiment: Annotated[Sentiment | None, OneOf(Sentiment)] = None,
    session_id: PlainSessionId = None,
    option: Annotated[str | None, Text(limits.LIST_ITEM, about="The one taken")] = None,
    happened: Annotated[Happened | None, OneOf(Happened, about="Did the forecast come true?")] = None,
    lesson: Annotated[str | None, Text(limits.LINE)] = None,
) -> Result:
    """Only when the user volunteers what they did after a debate; never ask. actualChoice angel always means the
    careful path and devil the bold one, whoever argued it. A later report updates the first."""
    recorded = call.engine.run(
        record_outcome, conflict_id, actual_choice, sentiment, outcome_note, session_id, option, happened, lesson
    )
    return {
        "ok": True,
        "recorded": {
            "conflictId": recorded.debate.id,
            **debate_views.outcome(recorded.outcome, call.engine.zone),
            **debate_views.forecast(recorded.debate.forecast),
        },
        "trackRecord": debate_views.track_record(recorded.track_record),
        **({"forecasts": debate_views.forecasts(recorded.forecasts)} if happened else {}),
    }


@tool("Scores and track record", Effect.READS)
def get_relationship(
    call: Call, session_id: SessionId = DEFAULT_SESSION, domain: Annotated[Domain, OneOf(Domain)] = Domain.GENERAL
) -> Result:
    """A domain's scores and latest debates, and how the user's choices and forecasts turned out."""
    return debate_views.standing(call.engine.run(standings, session_id), domain, call.engine.zone)


@tool("Reset scores and history", Effect.DESTROYS, is_slow=True)
def reset_relationship(
    call: Call, session_id: SessionId = DEFAULT_SESSION, domain: MaybeDomain = None, confirm: Confirm = False
) -> Result:
    """Delete a session's scores, debates and outcomes in one domain, or in all if none is given. Without confirm it
    only says what would go."""
    wipe = reset_session(call.engine, session_id, domain, confirm=confirm, deadline=call.deadline)
    return {"reset": confirm, "sessionId": session_id, "domain": domain or "all", **_account(wipe, confirm)}


@tool("Delete every debate", Effect.DESTROYS, is_slow=True)
def clear_database(call: Call, confirm: Confirm = False) -> Result:
    """Delete every session's debates, scores and outcomes. Without confirm it only says what would go."""
    wipe = clear_sessions(call.engine, confirm=confirm, deadline=call.deadline)
    notes = ["Arena rooms and sign-ins are kept: only the moderator removes those, in the pages."]
    notes += (
        f"A copy of the older server's database still holds old debates; the user can delete it: {path}"
        for path in call.services.old_copies()
    )
    return {"cleared": confirm and wipe.is_finished, **_account(wipe, confirm), "note": " ".join(notes)}


def _account(wipe: Wipe, confirm: bool) -> Result:
    counts = {"relationships": wipe.bonds, "debates": wipe.debates, "outcomes": wipe.outcomes}
    if not confirm:
        amount = "This is what would go" if wipe.is_finished else "More than this would go, too much to count in time"
        message = f"Nothing was deleted. {amount}. If the user agrees, call again with confirm=true."
        return {"wouldDelete": counts, "message": message}
    unfinished = {"finished": False, "message": "Time ran out before all of it was erased. Call again to finish."}
    return {"deleted": counts} | ({} if wipe.is_finished else unfinished)


TOOLS = (record_decision_outcome, get_relationship, reset_relationship, clear_database)
