"""The tools that log, find, change and forget the journal's entries."""

from datetime import date
from typing import Annotated

from core import limits
from core.clock import day_of
from core.debate.debate import Debate
from core.debate.direction import resuming_direction
from core.debate.enums import DEFAULT_SESSION, Domain
from core.debate.lookup import find
from core.journal import editing, logging_decisions, searching
from core.journal.searching import Search, Status
from core.journal.shown_entry import as_shown
from core.safety.care_response import Care
from core.text.excerpt import excerpt
from handler.tools import debate_views
from handler.tools.argument_types import Day, Flag, OneOf, Percentage, Text, bad_percentage, invalid
from handler.tools.call_context import Call
from handler.tools.shared_arguments import (
    Confirm,
    ConflictId,
    Cursor,
    MaybeConflictId,
    MaybeDomain,
    MaybeLine,
    MaybeSessionId,
    PlainSessionId,
    Winner,
)
from handler.tools.tool import Effect, Result, tool

OwnerId = PlainSessionId
RevisitOn = Annotated[date | None, Day(about="YYYY-MM-DD")]
Expect = Annotated[str | None, Text(limits.LINE, about="A yes-or-no prediction")]
Confidence = Annotated[int | None, Percentage(about="1 to 99, or -1")]


@tool("Log a decision", Effect.ADDS)
def log_decision(
    call: Call,
    context: Annotated[str, Text(limits.CONTEXT)],
    choice: Annotated[str, Text(limits.LINE)],
    reasons: Annotated[str | None, Text(limits.UTTERANCE)] = None,
    expect: Expect = None,
    confidence: Confidence = None,
    revisit_on: RevisitOn = None,
    domain: Annotated[Domain, OneOf(Domain)] = Domain.GENERAL,
    session_id: OwnerId = None,
) -> Result:
    """Save a decision that the user made, in their words, with no debate."""
    decision = logging_decisions.NewDecision(
        context=context,
        choice=choice,
        reasons=reasons,
        expect=expect,
        confidence=_given(confidence, expect),
        revisit_on=revisit_on,
        domain=domain,
        session_id=session_id or DEFAULT_SESSION,
    )
    logged = call.engine.run(logging_decisions.log_decision, decision)
    if isinstance(logged, Care):
        return debate_views.care(logged)
    return {"ok": True, **_listed(call, logged), **_day_passed(call, revisit_on)}


@tool("Find past debates", Effect.READS, is_slow=True)
def find_debates(
    call: Call,
    session_id: MaybeSessionId = None,
    query: Annotated[str | None, Text(limits.UTTERANCE)] = None,
    domain: MaybeDomain = None,
    status: Annotated[Status | None, OneOf(Status)] = None,
    conflict_id: MaybeConflictId = None,
    cursor: Cursor = None,
) -> Result:
    """Search past debates and decisions in the user's words, to get the conflictId when they say how one went. With a
    conflictId it returns that one whole, to carry on."""
    if conflict_id:
        debate = call.engine.run(find, conflict_id, session_id).debate
        return {"sessionId": debate.session_id, "debates": [_whole(call, debate)]}
    search = Search(session_id=session_id or DEFAULT_SESSION, query=query, domain=domain, status=status, cursor=cursor)
    results = call.engine.run(searching.find_debates, search)
    result: Result = {"sessionId": search.session_id, "debates": [_listed(call, debate) for debate in results.debates]}
    if results.cursor:
        result["cursor"] = results.cursor
    if not results.debates:
        advice = "Pass the cursor to look further back" if results.cursor else "Try other words, or no filters"
        result["message"] = f"Nothing matched in session {search.session_id!r}. {advice}."
    if results.newest:
        result["newest"] = [_listed(call, debate) for debate in results.newest]
        result["message"] += " The newest are listed, in case the user put one of them another way."
    return result


@tool("Update a debate", Effect.ADDS_ONCE)
def update_debate(
    call: Call,
    conflict_id: ConflictId,
    next_step: MaybeLine = None,
    revisit_on: RevisitOn = None,
    winner: Winner = None,
    session_id: OwnerId = None,
    expect: Expect = None,
    confidence: Confidence = None,
    keep: Annotated[bool | None, Flag(about="Never expire")] = None,
) -> Result:
    """Save the user's next step, day to look back or forecast, or correct a winner."""
    if not (next_step or revisit_on or winner or expect or confidence or keep is not None):
        raise invalid(
            "Give at least one of nextStep, revisitOn, winner, keep, expect and confidence (1 to 99, such as 70)."
        )
    revision = editing.Revision(
        debate_id=conflict_id,
        session_id=session_id,
        next_step=next_step,
        revisit_on=revisit_on,
        winner=winner,
        expect=expect,
        confidence=_given(confidence, expect),
        keep=keep,
    )
    debate, bond = call.engine.run(editing.update_debate, revision)
    result = {"ok": True, **_listed(call, debate), "nextStep": debate.next_step, **_day_passed(call, revisit_on)}
    if winner:
        result["relationship"] = debate_views.relationship(bond)
    return result


@tool("Forget a debate", Effect.DESTROYS)
def forget_debate(call: Call, conflict_id: ConflictId, confirm: Confirm = False, session_id: OwnerId = None) -> Result:
    """Delete one debate and its outcome for good. Without confirm it only says what would go."""
    debate = call.engine.run(editing.forget_debate, conflict_id, session_id, confirm=confirm)
    copies = ", ".join(map(str, call.services.old_copies()))
    note = (
        {"note": f"A copy of the older server's database may still hold it; the user can delete that: {copies}"}
        if copies
        else {}
    )
    if confirm:
        return {"ok": True, "forgotten": True, "conflictId": debate.id, **note}
    return {
        "forgotten": False,
        "wouldDelete": _listed(call, debate),
        "message": "Nothing was deleted. If the user agrees, call again with confirm=true.",
        **note,
    }


def _given(confidence: int | None, expect: str | None) -> int | None:
    """Some clients fill in every number that was left out with 0. Beside a forecast, it was meant."""
    if confidence == 0 and expect:
        raise bad_percentage("confidence")
    return confidence or None


def _day_passed(call: Call, day: date | None) -> Result:
    """A model often does not know what year it is."""
    today = call.engine.work().today
    if day is None or day >= today:
        return {}
    return {"note": f"That day has passed: today is {today}. If a later one was meant, send it with update_debate."}


def _listed(call: Call, debate: Debate) -> Result:
    debate = as_shown(debate) if debate.is_painful else debate
    now, zone, decision = call.engine.clock(), call.engine.zone, debate.decision
    extras = {
        "choice": decision and excerpt(decision.choice, 300),
        "reasons": decision and decision.reasons and excerpt(decision.reasons, 300),
        "summary": debate.gist,
        "logged": decision is not None,
        "parked": debate.parked,
        "keep": debate.keep,
        "arenaRoom": debate.room_id,
    }
    revisit = debate.revisit_on
    return {
        "conflictId": debate.id,
        "date": day_of(debate.started_at, zone).isoformat(),
        "domain": debate.domain,
        "status": Status.SETTLED if debate.settlement else Status.OPEN,
        "context": excerpt(debate.context),
        "winner": debate.winner,
        **debate_views.framing(debate),
        "nextStep": debate.next_step and excerpt(debate.next_step, 300),
        "outcome": debate.outcome and debate_views.outcome(debate.outcome, zone),
        **({"revisitOn": revisit.isoformat(), "due": debate.is_due_for_revisit(now, zone)} if revisit else {}),
        **debate_views.forecast(debate.forecast),
        **{key: value for key, value in extras.items() if value},
    }


def _whole(call: Call, debate: Debate) -> Result:
    view = _listed(call, debate)
    view |= {"context": debate.context, "topic": debate.topic, "nextStep": debate.next_step}
    if outcome := debate.outcome:
        view["outcome"] |= {"outcomeNote": outcome.note, "earlierNotes": outcome.earlier_notes}
        if outcome.lesson:
            view["outcome"]["lesson"] = outcome.lesson
    return view | (debate.decision.model_dump() if debate.decision else _performed(debate))


def _performed(debate: Debate) -> Result:
    brief, view = debate.brief, debate_views.conflict(debate)
    view["brief"]["forbidden"] = brief.forbidden
    if debate.is_scored:
        view["brief"] |= {"angelMust": brief.angel_must, "devilMust": brief.devil_must}
    view["transcript"] = [
        {"index": index, "speaker": turn.speaker if debate.is_scored else None, "utterance": turn.utterance}
        | ({"userInterjections": turn.interjections} if turn.interjections else {})
        for index, turn in enumerate(as_shown(debate).turns, 1)
    ]
    if debate.last_words:
        view["lastUserInterjections"] = debate.last_words
    if not debate.turns:
        view["transcriptExpired"] = True
        view["note"] = "Its transcript has expired, so do not quote it. keep on update_debate stops an entry expiring."
    if not debate.settlement and not debate.room_id:
        view |= {
            "turn": debate_views.turn(debate, len(debate.turns)),
            "performance_instructions": resuming_direction(debate),
        }
    return view


TOOLS = (find_debates, update_debate, forget_debate, log_decision)
