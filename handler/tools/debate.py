"""The tools that stage a debate."""

from dataclasses import replace
from functools import partial
from typing import Annotated

from core import limits
from core.debate import continuing, direction, keys, settling, starting
from core.debate.brief import Seed
from core.debate.enums import DEFAULT_SESSION, Domain, Intensity, Side, Stakes
from core.debate.stakes import usual_intensity
from core.engine import Engine
from core.retention_sweep import do_a_share
from core.safety.care_response import Care
from core.store import Scrub
from handler.logs import log_fault
from handler.settings import Group
from handler.tools import debate_views
from handler.tools.argument_types import Number, OneOf, Text, Texts
from handler.tools.call_context import Call
from handler.tools.seeds import SeedKind
from handler.tools.shared_arguments import MaybeConflictId, MaybeLine, MaybeSessionId, PlainSessionId, SessionId, Winner
from handler.tools.tool import Effect, Result, tool

Context = Annotated[str, Text(limits.CONTEXT, about="The dilemma in the user's own words and language")]
Speaker = Annotated[Side | None, OneOf(Side, about="Only if the user asks for one")]
Utterance = Annotated[str | None, Text(limits.UTTERANCE, about="The lines you just performed")]
MaybeStakes = Annotated[Stakes | None, OneOf(Stakes)]
RaisedStakes = Annotated[Stakes | None, OneOf(Stakes, about="If they have risen")]
_STAKES = (
    "Always give it. painful: grief, illness, heartbreak, a loved one's care. dangerous: the user is weighing an act "
    "that risks a life, however obliquely put"
)


@tool("Start an Angel and Devil debate", Effect.ADDS, has_card=True)
def start_debate(
    call: Call,
    context: Context,
    topic: Annotated[str | None, Text(limits.LINE, about="The kind of decision, such as lending to family")] = None,
    intensity: Annotated[Intensity | None, OneOf(Intensity, about="2, 4 or 6 turns; only if asked")] = None,
    domain: Annotated[Domain, OneOf(Domain, about="Each has its own scores")] = Domain.GENERAL,
    seed: Annotated[Seed | None, SeedKind(about="Needed only to hand the debate to other agents")] = None,
    first_speaker: Speaker = None,
    session_id: SessionId = DEFAULT_SESSION,
    stakes: Annotated[Stakes | None, OneOf(Stakes, about=_STAKES)] = None,
    options: Annotated[tuple[str, ...], Texts(limits.OPTIONS, limits.LIST_ITEM, about="2 to 6, in their words")] = (),
) -> Result:
    """Use when the user is torn over a decision. You perform an Angel (care, the long run) and a Devil (nerve, the
    present), one turn per call: follow each result's performance_instructions. Always give stakes. Suicide or
    self-harm, stopping or overdosing medicine, impaired driving, emergency symptoms, starving or purging, hurting
    someone or returning to someone violent are dangerous, and are never staged."""
    dilemma = starting.Dilemma(
        context=context,
        topic=topic,
        intensity=intensity or usual_intensity(stakes),
        domain=domain,
        seed=seed,
        first_speaker=first_speaker,
        session_id=session_id,
        stakes=stakes,
        options=options,
    )
    # What a start deletes, nobody asked to have deleted, so nobody is waiting to hear that it is gone.
    engine = replace(call.engine, scrubbing=Scrub.SOON)
    started = engine.run(starting.start_debate, dilemma)
    if isinstance(started, Care):
        return debate_views.care(started)
    call.services.afterwards(partial(_tidy, engine, session_id))
    return {
        "conflictId": started.debate.id,
        "turn": debate_views.turn(started.debate, 1),
        "conflict": debate_views.conflict(started.debate),
        **debate_views.framing(started.debate),
        "continuity": {"hasPrior": bool(started.memory)},
        "relationship": debate_views.relationship(started.bond),
        **debate_views.displaced(started),
        **debate_views.look_backs(started),
        "performance_instructions": direction.turn_direction(started.debate, 1, started.memory, engine.zone),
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
    stakes: RaisedStakes = None,
    options: Annotated[tuple[str, ...], Texts(limits.OPTIONS, limits.LIST_ITEM, about="All, if they changed")] = (),
) -> Result:
    """After showing a turn, get the direction for the next. With afterTurn, a repeated call is safe."""
    cue = continuing.Cue(
        debate_id=conflict_id,
        session_id=session_id,
        utterance=last_utterance,
        interjection=user_interjection,
        speaker=speaker,
        after_turn=after_turn,
        stakes=stakes,
        options=options,
    )
    continued = call.engine.run(continuing.continue_debate, cue)
    if isinstance(continued, Care):
        return debate_views.care(continued)
    return {
        "conflictId": continued.debate.id,
        "turn": debate_views.turn(continued.debate, continued.index),
        **debate_views.framing(continued.debate, with_options=bool(options)),
        **debate_views.still_open(continued.still_open),
        "performance_instructions": direction.turn_direction(
            continued.debate, continued.index, continued.memory, call.engine.zone
        ),
    }


@tool("End the debate", Effect.ADDS_ONCE, has_card=True)
def end_inner_conflict(
    call: Call,
    conflict_id: MaybeConflictId = None,
    session_id: MaybeSessionId = None,
    winner: Winner = None,
    last_utterance: Utterance = None,
    summary: Annotated[str | None, Text(limits.LINE, about="What it came down to, and any fact they added")] = None,
    stakes: RaisedStakes = None,
) -> Result:
    """After the last turn, or when the user has heard enough: score the debate and get the closing direction. winner
    is the character who argued better, or whom the user picks."""
    if stakes is Stakes.DANGEROUS:
        return debate_views.care(call.engine.run(continuing.stop_for_danger, conflict_id, session_id))
    ended = call.engine.run(settling.end_debate, conflict_id, session_id, winner, last_utterance, summary, stakes)
    debate, settlement = ended.debate, ended.settlement
    has_journal = Group.JOURNAL in call.services.settings.tools
    note = "This debate was already settled, and the first verdict stands."
    if has_journal:
        note += " If it was a mistake, update_debate corrects it."
    closing = direction.closing_direction(debate, settlement, has_journal=has_journal, record=ended.track_record)
    return {
        "ok": True,
        "ended": True,
        "conflictId": debate.id,
        "winner": settlement.winner,
        "winnerSource": settlement.source,
        **({"note": note} if winner and settlement.winner not in (winner, None) else {}),
        **debate_views.framing(debate, with_options=False),
        "turnsPerformed": settlement.turns_performed,
        "relationship": debate_views.relationship_after(debate, settlement),
        "milestones_reached": settlement.milestones,
        **debate_views.still_open(ended.still_open),
        "performance_instructions": closing,
    }


@tool("Summon the Angel", Effect.READS)
def summon_angel(
    call: Call, context: Context, topic: MaybeLine = None, session_id: PlainSessionId = None, stakes: MaybeStakes = None
) -> Result:
    """Direction for one monologue by the Angel, when the user wants only the careful side. Nothing is stored. Always
    give stakes."""
    return _monologue(Side.ANGEL, context, topic, stakes)


@tool("Summon the Devil", Effect.READS)
def summon_devil(
    call: Call, context: Context, topic: MaybeLine = None, session_id: PlainSessionId = None, stakes: MaybeStakes = None
) -> Result:
    """Direction for one monologue by the Devil, when the user wants only the bold side. Nothing is stored. Always
    give stakes: dangerous if the user is weighing an act that risks a life."""
    return _monologue(Side.DEVIL, context, topic, stakes)


def _monologue(side: Side, context: str, topic: str | None, stakes: Stakes | None) -> Result:
    part = direction.monologue_direction(side, context, topic, stakes)
    return debate_views.care(part) if isinstance(part, Care) else {"performance_instructions": part}


def _tidy(engine: Engine, session_id: str) -> None:
    try:
        do_a_share(engine, near=keys.partition(session_id))
    except Exception as error:  # noqa: BLE001 - the debate has started, and nothing here may fail it
        log_fault("retention_share", error)


TOOLS = (start_debate, continue_conflict_turn, end_inner_conflict, summon_angel, summon_devil)
