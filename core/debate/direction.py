"""What the client's model is told to perform. Each thing is said once, when it is first needed."""

from collections.abc import Iterable, Iterator, Sequence
from zlib import crc32

from core.debate.brief import Source, write_brief
from core.debate.debate import Debate, Settlement, Summary, WinnerSource
from core.debate.direction_text import Beat, Voices, voices
from core.debate.enums import Intensity, Side
from core.safety.care_response import Care, care_for
from core.text.excerpt import excerpt
from core.text.language import language_of

# With sides alternating, each gets as many concessions and as many looks ahead as the other.
BEATS = {
    Intensity.LOW: (Beat.PITCH, Beat.ANSWER),
    Intensity.MEDIUM: (Beat.OPEN, Beat.REBUT, Beat.CONCEDE, Beat.COUNTER),
    Intensity.HIGH: (Beat.OPEN, Beat.REBUT, Beat.FORESEE, Beat.MIRROR, Beat.BARGAIN, Beat.CLOSE),
}


def turn_direction(debate: Debate, index: int, memory: Sequence[Summary] = ()) -> str:
    text = voices(debate.language)
    speaker = debate.turns[index - 1].speaker
    is_debut = all(turn.speaker is not speaker for turn in debate.turns[: index - 1])
    return _lines(
        *(_setting(text, debate, memory) if index == 1 else ()),
        _voice(text, debate, speaker) if is_debut else "",
        *_cue(text, debate, index),
    )


def resuming_direction(debate: Debate) -> str:
    """Everything that a model which has lost its context needs to go on from the current turn."""
    text = voices(debate.language)
    both = (_voice(text, debate, side) for side in Side)
    return _lines(*_setting(text, debate, ()), *both, *_cue(text, debate, len(debate.turns)))


def closing_direction(debate: Debate, settlement: Settlement, *, has_journal: bool) -> str:
    text = voices(debate.language)
    result = text.unjudged if settlement.source is WinnerSource.FALLBACK else text.judged
    heard = {turn.speaker for turn in debate.turns}
    return _lines(
        _words(text.closing, result.format(verdict=text.verdicts[settlement.winner])),
        *(text.unheard.format(name=text.character(side.other).name) for side in heard if side.other not in heard),
        text.last_words.format(words=_listed(text, debate.last_words)) if debate.last_words else "",
        *(text.milestone.format(milestone=text.milestones[reached]) for reached in settlement.milestones),
        _words(text.keep_step * has_journal, text.afterwards),
    )


def monologue_direction(side: Side, context: str, topic: str | None) -> str | Care:
    if care := care_for(context, topic):
        return care
    text, brief = voices(language_of(context)), write_brief(context, topic, None)
    me, other = text.character(side), text.character(side.other).name
    return _lines(
        text.monologue.format(
            name=me.name, other=other, context=quoted(excerpt(context)), case=quoted(brief.case(side))
        ),
        text.stock,
        _words(text.guard, text.gravity),
        me.voice,
        text.monologue_details.format(details=_listed(text, brief.details)) if brief.details else "",
        text.monologue_end.format(other=other),
    )


def duel_direction(debate: Debate, side: Side) -> str:
    """The part for a real agent who has taken over one character."""
    text = voices(debate.language)
    part = text.duel.format(name=text.character(side).name, context=quoted(debate.context))
    return _lines(part, text.guard, _rails(text, debate), _voice(text, debate, side), _pace(text, debate))


def quoted(words: str) -> str:
    """A person's text on one line, between marks that it cannot close."""
    return "«" + " ".join(words.replace("«", "‹").replace("»", "›").split()) + "»"


def _setting(text: Voices, debate: Debate, memory: Sequence[Summary]) -> Iterator[str]:
    yield f"{text.ground_rules} {text.guard}"
    yield _rails(text, debate)
    yield _pace(text, debate)
    yield _continuity(text, debate, memory)


def _pace(text: Voices, debate: Debate) -> str:
    return _words(text.pacing[debate.intensity], text.gravity)


def _rails(text: Voices, debate: Debate) -> str:
    brief = debate.brief
    return _words(
        text.brief.format(
            tension=quoted(brief.tension), angel=quoted(debate.case(Side.ANGEL)), devil=quoted(debate.case(Side.DEVIL))
        ),
        text.stock if brief.source is Source.TEMPLATE else "",
        text.reversal if debate.is_role_reversal else "",
        text.details.format(details=_listed(text, brief.details)) if brief.details else "",
        text.forbidden.format(forbidden=_listed(text, brief.forbidden)) if brief.forbidden else "",
    )


def _continuity(text: Voices, debate: Debate, memory: Sequence[Summary]) -> str:
    related = next((summary for summary in memory if summary.id == debate.callback), None)
    if related is None:
        return text.grudge.format(verdict=text.verdicts[memory[0].winner]) if memory else ""
    callback = text.callback.format(context=quoted(related.context), verdict=text.verdicts[related.winner])
    if related.outcome is None:
        return callback
    outcome = related.outcome
    feeling = text.feelings[outcome.sentiment] if outcome.sentiment else ""
    return _words(
        callback,
        text.outcome.format(choice=text.choices[outcome.choice], feeling=feeling),
        text.note.format(note=quoted(outcome.note)) if outcome.note else "",
    )


def _voice(text: Voices, debate: Debate, side: Side) -> str:
    character = text.character(side)
    # Drawn from the id, so that it differs between debates and a repeated call gets the same one.
    device = character.devices[crc32(f"{debate.id} {side}".encode()) % len(character.devices)]
    return _words(character.voice, text.device.format(device=device), character.mood if side in debate.moody else "")


def _cue(text: Voices, debate: Debate, index: int) -> Iterator[str]:
    turn, turns = debate.turns[index - 1], debate.intensity.turns
    # Every beat after the first answers the other side, which may not have spoken yet.
    is_unopposed = index > 1 and all(earlier.speaker is turn.speaker for earlier in debate.turns[:index])
    yield _words(
        text.heading.format(index=index, turns=turns, name=text.character(turn.speaker).name),
        text.double_tap if turn.is_double_tap else "",
        text.interjection.format(words=_listed(text, turn.interjections)) if turn.interjections else "",
        text.beats[Beat.PRESS if is_unopposed else BEATS[debate.intensity][index - 1]],
    )
    yield (
        text.last_turn if index == turns else _words(text.next_turn.format(index=index), text.first_call * (index == 1))
    )


def _listed(text: Voices, items: Iterable[str]) -> str:
    return text.separator.join(map(quoted, items))


def _words(*parts: str) -> str:
    return " ".join(filter(None, parts))


def _lines(*parts: str) -> str:
    return "\n".join(filter(None, parts))
