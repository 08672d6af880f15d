"""The tools that find, change and forget past debates."""

from datetime import date
from typing import Annotated

from core import limits
from core.clock import day_of
from core.debate.debate import Debate
from core.debate.direction import resuming_direction
from core.debate.enums import DEFAULT_SESSION
from core.debate.lookup import find
from core.journal import editing, searching
from core.journal.searching import Search, Status
from core.text.excerpt import excerpt
from handler.tools import debate_views
from handler.tools.argument_types import Day, OneOf, Text, invalid
from handler.tools.call_context import Call
from handler.tools.shared_arguments import (
    Confirm,
    ConflictId,
    Cursor,
    MaybeConflictId,
    MaybeDomain,
    MaybeLine,
    MaybeSessionId,
    Winner,
)
from handler.tools.tool import Effect, Result, tool

OwnerId = Annotated[str | None, Text(limits.NAME)]


@tool("Find past debates", Effect.READS, is_slow=True)
def find_debates(
    call: Call,
    session_id: MaybeSessionId = None,
    query: Annotated[str | None, Text(limits.UTTERANCE, about="The user's own words will do")] = None,
    domain: MaybeDomain = None,
    status: Annotated[Status | None, OneOf(Status)] = None,
    conflict_id: MaybeConflictId = None,
    cursor: Cursor = None,
) -> Result:
    """List past debates, best match or newest first. Use it to get the conflictId when the user says how a decision
    went. With a conflictId it returns that debate whole, so that you can carry on."""
    now = call.engine.clock()
    if conflict_id:
        debate = call.engine.run(find, conflict_id, session_id).debate
        return {"sessionId": debate.session_id, "debates": [_whole(debate, now)]}
    search = Search(session_id=session_id or DEFAULT_SESSION, query=query, domain=domain, status=status, cursor=cursor)
    results = call.engine.run(searching.find_debates, search)
    result: Result = {"sessionId": search.session_id, "debates": [_listed(debate, now) for debate in results.debates]}
    if results.cursor:
        result["cursor"] = results.cursor
    if not results.debates:
        advice = "Pass the cursor to look further back" if results.cursor else "Try other words, or no filters"
        result["message"] = f"Nothing matched in session {search.session_id!r}. {advice}."
    return result


@tool("Update a debate", Effect.ADDS_ONCE)
def update_debate(
    call: Call,
    conflict_id: ConflictId,
    next_step: MaybeLine = None,
    revisit_on: Annotated[date | None, Day(about="YYYY-MM-DD")] = None,
    winner: Winner = None,
    session_id: OwnerId = None,
) -> Result:
    """Save the next step that the user accepted and a day to look back, or correct a misjudged winner."""
    if not (next_step or revisit_on or winner):
        raise invalid("Give at least one of nextStep, revisitOn and winner.")
    revision = editing.Revision(
        debate_id=conflict_id, session_id=session_id, next_step=next_step, revisit_on=revisit_on, winner=winner
    )
    debate, bond = call.engine.run(editing.update_debate, revision)
    now = call.engine.clock()
    result = {"ok": True, **_listed(debate, now), "nextStep": debate.next_step}
    if winner:
        result["relationship"] = debate_views.relationship(bond)
    # A model often does not know what year it is.
    if revisit_on and revisit_on < day_of(now):
        result["note"] = f"That day has passed: today is {day_of(now)} (UTC). If a later one was meant, call again."
    return result


@tool("Forget a debate", Effect.DESTROYS)
def forget_debate(call: Call, conflict_id: ConflictId, confirm: Confirm = False, session_id: OwnerId = None) -> Result:
    """Delete one debate and its outcome for good. Without confirm it only says what would go."""
    debate = call.engine.run(editing.forget_debate, conflict_id, session_id, confirm=confirm)
    if confirm:
        return {"ok": True, "forgotten": True, "conflictId": debate.id}
    return {
        "forgotten": False,
        "wouldDelete": _listed(debate, call.engine.clock()),
        "message": "Nothing was deleted. If the user agrees, call again with confirm=true.",
    }


def _listed(debate: Debate, now: int) -> Result:
    revisit = debate.revisit_on
    return {
        "conflictId": debate.id,
        "date": day_of(debate.started_at).isoformat(),
        "domain": debate.domain,
        "status": Status.SETTLED if debate.settlement else Status.OPEN,
        "context": excerpt(debate.context),
        "winner": debate.winner,
        **debate_views.framing(debate),
        **({"summary": debate.gist} if debate.gist else {}),
        "nextStep": debate.next_step and excerpt(debate.next_step, 300),
        "outcome": debate.outcome and debate_views.outcome(debate.outcome),
        **({"revisitOn": revisit.isoformat(), "due": debate.is_due_for_revisit(now)} if revisit else {}),
        **({"arenaRoom": debate.room_id} if debate.room_id else {}),
    }


def _whole(debate: Debate, now: int) -> Result:
    brief, outcome = debate.brief, debate.outcome
    view = _listed(debate, now) | debate_views.conflict(debate)
    view["brief"] |= {"angelMust": brief.angel_must, "devilMust": brief.devil_must, "forbidden": brief.forbidden}
    view |= {"context": debate.context, "topic": debate.topic, "nextStep": debate.next_step}
    view["transcript"] = [
        {"index": index, "speaker": turn.speaker, "utterance": turn.utterance}
        | ({"userInterjections": turn.interjections} if turn.interjections else {})
        for index, turn in enumerate(debate.turns, 1)
    ]
    if debate.last_words:
        view["lastUserInterjections"] = debate.last_words
    if outcome:
        view["outcome"] |= {"outcomeNote": outcome.note, "earlierNotes": outcome.earlier_notes}
    if not debate.settlement and not debate.room_id:
        view |= {
            "turn": debate_views.turn(debate, len(debate.turns)),
            "performance_instructions": resuming_direction(debate),
        }
    return view


TOOLS = (find_debates, update_debate, forget_debate)
