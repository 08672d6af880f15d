"""The tools that stage a debate."""

from dataclasses import replace
from typing import Annotated

from core import limits
from core.debate import continuing, direction, keys, settling, starting
from core.debate.brief import Seed
from core.debate.enums import DEFAULT_SESSION, Domain, Intensity, Side
from core.engine import Engine
from core.retention import do_a_share
from core.safety.care_response import Care
from core.store import Scrub
from handler.logs import log_fault
from handler.settings import Group
from handler.tools import debate_views
from handler.tools.argument_types import Number, OneOf, Text
from handler.tools.call_context import Call
from handler.tools.seeds import SeedKind
from handler.tools.shared_arguments import MaybeConflictId, MaybeLine, MaybeSessionId, SessionId, Winner
from handler.tools.tool import Effect, Result, tool

Context = Annotated[str, Text(limits.CONTEXT, about="The dilemma in the user's own words and language")]
Speaker = Annotated[Side | None, OneOf(Side, about="Only if the user asks for one")]
Utterance = Annotated[str | None, Text(limits.UTTERANCE, about="The line you just performed")]


@tool("Start an Angel and Devil debate", Effect.ADDS, has_card=True)
def start_debate(
    call: Call,
    context: Context,
    topic: Annotated[str | None, Text(limits.LINE, about="A few words, such as quitting a job")] = None,
    intensity: Annotated[Intensity, OneOf(Intensity, about="2, 4 (default) or 6 turns")] = Intensity.MEDIUM,
    domain: Annotated[Domain, OneOf(Domain, about="Each has its own scores and memory")] = Domain.GENERAL,
    seed: Annotated[Seed | None, SeedKind(about="Recommended: rails for this dilemma, not lines to say")] = None,
    first_speaker: Speaker = None,
    session_id: SessionId = DEFAULT_SESSION,
) -> Result:
    """Use when the user is torn over a decision. You perform an Angel (care, the long run) and a Devil (nerve, the
    present), one turn per call: follow each result's performance_instructions. Never use for suicide or self-harm,
    stopping or overdosing medicine, impaired driving, emergency symptoms, starving or purging, hurting someone or
    returning to someone violent: drop the act and answer plainly and warmly."""
    dilemma = starting.Dilemma(
        context=context,
        topic=topic,
        intensity=intensity,
        domain=domain,
        seed=seed,
        first_speaker=first_speaker,
        session_id=session_id,
    )
    # What a start deletes, nobody asked to have deleted, so nobody is waiting to hear that it is gone.
    engine = replace(call.engine, scrubbing=Scrub.SOON)
    started = engine.run(starting.start_debate, dilemma)
    if isinstance(started, Care):
        return debate_views.care(started)
    _tidy(engine, session_id)
    return {
        "conflictId": started.debate.id,
        "turn": debate_views.turn(started.debate, 1),
        "conflict": debate_views.conflict(started.debate),
        "continuity": {"hasPrior": bool(started.memory)},
        "relationship": debate_views.relationship(started.bond),
        "performance_instructions": direction.turn_direction(started.debate, 1, started.memory),
    }


@tool("Next turn of the debate", Effect.ADDS, has_card=True)
def continue_conflict_turn(
    call: Call,
    conflict_id: MaybeConflictId = None,
    session_id: MaybeSessionId = None,
    last_utterance: Utterance = None,
    user_interjection: Annotated[str | None, Text(limits.UTTERANCE, about="Anything the user said since")] = None,
    speaker: Speaker = None,
    after_turn: Annotated[int | None, Number(about="The turn you just performed")] = None,
) -> Result:
    """After showing a turn, get the direction for the next. With afterTurn, a repeated call is safe."""
    cue = continuing.Cue(
        debate_id=conflict_id,
        session_id=session_id,
        utterance=last_utterance,
        interjection=user_interjection,
        speaker=speaker,
        after_turn=after_turn,
    )
    continued = call.engine.run(continuing.continue_debate, cue)
    if isinstance(continued, Care):
        return debate_views.care(continued)
    return {
        "conflictId": continued.debate.id,
        "turn": debate_views.turn(continued.debate, continued.index),
        **debate_views.still_open(continued.still_open),
        "performance_instructions": direction.turn_direction(continued.debate, continued.index, continued.memory),
    }


@tool("End the debate", Effect.ADDS_ONCE, has_card=True)
def end_inner_conflict(
    call: Call,
    conflict_id: MaybeConflictId = None,
    session_id: MaybeSessionId = None,
    winner: Winner = None,
    last_utterance: Utterance = None,
) -> Result:
    """After the last turn, or when the user has heard enough: score the debate and get the closing direction. winner
    is the character who argued better, or whom the user picks."""
    ended = call.engine.run(settling.end_debate, conflict_id, session_id, winner, last_utterance)
    debate, settlement = ended.debate, ended.settlement
    has_journal = Group.JOURNAL in call.services.settings.tools
    note = "This debate was already settled, and the first verdict stands."
    note += " If it was a mistake, update_debate corrects it." * has_journal
    return {
        "ok": True,
        "ended": True,
        "conflictId": debate.id,
        "winner": settlement.winner,
        "winnerSource": settlement.source,
        **({"note": note} if winner and winner is not settlement.winner else {}),
        "turnsPerformed": settlement.turns_performed,
        "relationship": debate_views.relationship_after(debate, settlement),
        "milestones_reached": settlement.milestones,
        **debate_views.still_open(ended.still_open),
        "performance_instructions": direction.closing_direction(debate, settlement, has_journal=has_journal),
    }


@tool("Summon the Angel", Effect.READS)
def summon_angel(call: Call, context: Context, topic: MaybeLine = None, session_id: MaybeSessionId = None) -> Result:
    """Direction for one monologue by the Angel, when the user wants only the careful side. Nothing is stored."""
    return _monologue(Side.ANGEL, context, topic)


@tool("Summon the Devil", Effect.READS)
def summon_devil(call: Call, context: Context, topic: MaybeLine = None, session_id: MaybeSessionId = None) -> Result:
    """Direction for one monologue by the Devil, when the user wants only the bold side. Nothing is stored. Never use
    when anyone's safety is at stake: answer plainly instead."""
    return _monologue(Side.DEVIL, context, topic)


def _monologue(side: Side, context: str, topic: str | None) -> Result:
    part = direction.monologue_direction(side, context, topic)
    return debate_views.care(part) if isinstance(part, Care) else {"performance_instructions": part}


def _tidy(engine: Engine, session_id: str) -> None:
    try:
        do_a_share(engine, near=keys.partition(session_id))
    except Exception as error:  # noqa: BLE001 - the debate has started, and nothing here may fail it
        log_fault("retention_share", error)


TOOLS = (start_debate, continue_conflict_turn, end_inner_conflict, summon_angel, summon_devil)
