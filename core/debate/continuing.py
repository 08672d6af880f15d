"""Moving a debate on by one turn."""

from dataclasses import dataclass
from typing import cast

from core import limits
from core.base_model import Model
from core.debate import speaker_and_winner
from core.debate.debate import Debate, Summary
from core.debate.enums import Domain, Side, Stakes
from core.debate.hiding_expired import visible_summaries
from core.debate.lookup import Found, find_current
from core.debate.options import distinct_options
from core.debate.stakes import care_at, raised
from core.refusal import Refusal
from core.safety.care_response import Care, care_for, plain_care
from core.unit_of_work import Work


class Cue(Model):
    debate_id: str | None = None
    session_id: str | None = None
    utterance: str | None = None
    interjection: str | None = None
    speaker: Side | None = None
    after_turn: int | None = None
    stakes: Stakes | None = None
    options: tuple[str, ...] = ()


@dataclass(frozen=True)
class Continued:
    debate: Debate
    index: int
    still_open: dict[Domain, str]
    memory: list[Summary]


def continue_debate(work: Work, cue: Cue) -> Continued | Care:
    try:
        found = find_current(work, cue.debate_id, cue.session_id)
        others = others_open(found, cue.debate_id)
        require_in_play(found.debate, others)
    except Refusal:
        # The person needs the care response whatever is wrong with the call.
        if care := care_at(cue.stakes, cue.interjection or "", *cue.options):
            return care
        raise
    if care := _care(cue, found.debate):
        found.session.abandon(found.stored)
        return care
    performed = _turn_performed(found.debate, cue)
    debate = _with_utterance(found.debate, performed, cue.utterance)
    debate = debate.with_stakes(raised(debate.stakes, cue.stakes))
    debate = debate.but(options=distinct_options(cue.options) or debate.options)

    is_over = performed >= debate.intensity.turns
    if performed == len(debate.turns) and not is_over:
        debate = debate.with_turn(
            performed + 1, speaker_and_winner.next_turn(debate, found.bond.scores, cue.speaker, work.random)
        )
    debate = _with_interjection(debate, performed + 1, cue.interjection)
    debate = _with_changes_marked(debate, found.debate, performed + 1)
    if debate != found.debate:
        found.save(debate.but(touched_at=work.now))
        found.session.set_stage(found.session.stage.but(latest=debate.id))
    if is_over:
        work.commit()
        raise Refusal(
            "max_turns_reached",
            f"All {debate.intensity.turns} turns are done, and what you sent is kept. "
            "Call end_inner_conflict now; its direction takes up anything the user added.",
        )
    memory = visible_summaries(found.session, debate.domain, found.bond.memory) if performed == 0 else []
    return Continued(debate, performed + 1, others, memory)


def stop_for_danger(work: Work, debate_id: str | None, session_id: str | None) -> Care:
    """Close the debate unscored, as a turn that raised its stakes to dangerous would."""
    return cast(Care, continue_debate(work, Cue(debate_id=debate_id, session_id=session_id, stakes=Stakes.DANGEROUS)))


def others_open(found: Found, asked_id: str | None) -> dict[Domain, str]:
    """For a caller who gave no id, the debates that they might have meant instead."""
    opened = {} if asked_id else found.session.still_open()
    return {domain: debate_id for domain, debate_id in opened.items() if debate_id != found.debate.id}


def require_in_play(debate: Debate, others: dict[Domain, str]) -> None:
    if debate.settlement:
        raise Refusal(
            "conflict_not_open", "That debate has been settled. Call start_debate for a new one.", still_open=others
        )
    if debate.room_id:
        raise Refusal(
            "conflict_in_arena",
            f"Two agents have taken that debate over in arena room {debate.room_id}, where the moderator's verdict "
            "settles it. Follow it with read_messages.",
            session_id=debate.room_id,
        )


def _care(cue: Cue, debate: Debate) -> Care | None:
    # "I've had five beers" is dangerous only beside "Should I drive home?".
    if said := " . ".join(filter(None, (cue.interjection, *cue.options))):
        return care_for(said) or care_at(cue.stakes, said, debate.context)
    return plain_care(debate.context) if cue.stakes is Stakes.DANGEROUS else None


def _with_changes_marked(debate: Debate, before: Debate, index: int) -> Debate:
    """The turn remembers what is new in it, so that a repeated call gets the same direction."""
    if index > len(debate.turns):
        return debate
    turn = debate.turns[index - 1]
    marked = turn.but(
        turns_painful=turn.turns_painful or debate.is_painful != before.is_painful,
        has_new_options=turn.has_new_options or debate.options != before.options,
    )
    return debate.with_turn(index, marked)


def _turn_performed(debate: Debate, cue: Cue) -> int:
    current = len(debate.turns)
    if cue.after_turn is None:
        return current - 1 if debate.repeats_last_line(cue.utterance) else current
    if cue.after_turn > current:
        raise Refusal(
            "turn_not_reached",
            f"The debate is on turn {current}, so afterTurn cannot be {cue.after_turn}. "
            f"Perform turn {current}, then call again with afterTurn={current}.",
        )
    return cue.after_turn


def _with_utterance(debate: Debate, index: int, utterance: str | None) -> Debate:
    if index == 0 or utterance is None:
        return debate
    turn = debate.turns[index - 1]
    is_answered = index < len(debate.turns) and turn.utterance is not None
    return debate if is_answered else debate.with_turn(index, turn.but(utterance=utterance))


def _with_interjection(debate: Debate, index: int, words: str | None) -> Debate:
    turn = debate.turns[index - 1] if index <= len(debate.turns) else None
    said = turn.interjections if turn else debate.last_words
    if words is None or words in said:
        return debate
    if sum(map(len, (words, *debate.interjections))) > limits.INTERJECTIONS_IN_ALL:
        raise Refusal(
            "too_long",
            f"A debate holds at most {limits.INTERJECTIONS_IN_ALL:,} characters of userInterjection in all. "
            "Call again without it, and answer it yourself.",
        )
    said = (*said, words)
    return debate.with_turn(index, turn.but(interjections=said)) if turn else debate.but(last_words=said)
