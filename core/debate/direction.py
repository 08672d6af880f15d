"""What the client's model is told to perform. Each thing is said once, and nothing that it wrote is read back."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC

from core.clock import Zone, day_of
from core.debate.brief import Source
from core.debate.debate import Debate, Settlement, Summary, WinnerSource
from core.debate.direction_text import DirectionText, Manner, direction_text
from core.debate.enums import Intensity, Side, Stakes
from core.debate.stakes import care_at
from core.debate.track_record import TrackRecord
from core.safety.care_response import Care
from core.text.excerpt import excerpt
from core.text.language import language_of

# How many bytes of a person's text are quoted, which keeps a debate's results within their budget in any script.
RECALLED_BYTES = 190
OPTION_BYTES = 60


def turn_direction(debate: Debate, index: int, memory: Sequence[Summary] = (), zone: Zone = UTC) -> str:
    text = direction_text(debate.language)
    news = _setting(text, debate, memory, zone) if index == 1 else _changes(text, debate, index)
    return _lines(*news, *_cue(text, debate, index))


def resuming_direction(debate: Debate) -> str:
    """Everything that a model which has lost its context needs to go on from the current turn."""
    text = direction_text(debate.language)
    return _lines(*_setting(text, debate, ()), *_cue(text, debate, len(debate.turns)))


def closing_direction(
    debate: Debate, settlement: Settlement, *, has_journal: bool, record: TrackRecord | None = None
) -> str:
    text, is_small = direction_text(debate.language), debate.stakes is Stakes.SMALL
    parts = [text.small_closing if is_small else _manner(text, debate.stakes).closing]
    if debate.callback:
        parts.append(text.remember)
    if record and record.is_telling and debate.is_scored and not is_small:
        parts.append(text.track_record.format(angel=record.angel, devil=record.devil))
    if debate.last_words:
        parts.append(text.last_words.format(words=_listed(text, debate.last_words)))
    if settlement.winner and settlement.source is WinnerSource.FALLBACK:
        parts.append(text.unjudged.format(verdict=text.verdicts[settlement.winner]))
    parts += (text.milestone.format(milestone=text.milestones[reached]) for reached in settlement.milestones)
    if has_journal and not is_small:
        parts.append(text.keep_step)
    return _lines(*parts, text.afterwards)


def monologue_direction(side: Side, context: str, topic: str | None, stakes: Stakes | None = None) -> str | Care:
    if care := care_at(stakes, context, topic):
        return care
    text = direction_text(language_of(context))
    part = _manner(text, stakes).monologue.format(other=text.character(side.other).name, **dict(text.character(side)))
    return _words(part, text.small if stakes is Stakes.SMALL else "", text.guard, "" if stakes else text.gravity)


def duel_direction(debate: Debate, side: Side) -> str:
    """The part for a real agent who has taken over one character, and who has seen nothing of the chat."""
    text, brief = direction_text(debate.language), debate.brief
    cases = text.cases.format(angel=quoted(brief.angel_must), devil=quoted(brief.devil_must))
    return _lines(
        _manner(text, debate.stakes).duel.format(context=quoted(debate.context), **dict(text.character(side))),
        "" if brief.source is Source.TEMPLATE else cases,
        _words(*_particulars(text, debate), text.guard, "" if debate.stakes else text.gravity),
    )


def quoted(words: str) -> str:
    """A person's text on one line, between marks that it cannot close."""
    return "«" + " ".join(words.replace("«", "‹").replace("»", "›").split()) + "»"


def _manner(text: DirectionText, stakes: Stakes | None) -> Manner:
    return text.painful if stakes is Stakes.PAINFUL else text.comic


def _setting(text: DirectionText, debate: Debate, memory: Sequence[Summary], zone: Zone = UTC) -> Iterator[str]:
    manner = _manner(text, debate.stakes)
    yield manner.opening
    yield _words(*_particulars(text, debate), text.guard, "" if debate.stakes else text.unrated)
    for earlier in memory:
        if earlier.id == debate.callback:
            yield _words(*_recalled(text, earlier, zone), manner.use_recall)


def _particulars(text: DirectionText, debate: Debate) -> Iterator[str]:
    if debate.options:
        yield text.options.format(options=_options(text, debate))
    if debate.brief.forbidden:
        yield text.forbidden.format(forbidden=_listed(text, debate.brief.forbidden))
    if debate.is_scored:
        yield text.pace.get(debate.intensity, "")
        yield text.reversal if debate.is_role_reversal else ""
        yield from (text.character(side).mood for side in debate.moody)


def _recalled(text: DirectionText, earlier: Summary, zone: Zone) -> Iterator[str]:
    yield text.recalled.format(day=day_of(earlier.settled_at, zone), context=_clipped(earlier.context, RECALLED_BYTES))
    if earlier.gist:
        yield text.gist.format(gist=_clipped(earlier.gist, RECALLED_BYTES))
    if outcome := earlier.outcome:
        path = text.choices[outcome.choice] if outcome.choice else text.some_choice
        yield text.outcome.format(
            choice=_clipped(outcome.option, OPTION_BYTES) if outcome.option else path,
            feeling=text.feelings[outcome.sentiment] if outcome.sentiment else "",
        )
        if said := outcome.lesson or outcome.note:
            yield text.note.format(note=_clipped(said, RECALLED_BYTES))


def _changes(text: DirectionText, debate: Debate, index: int) -> Iterator[str]:
    turn = debate.turns[index - 1]
    if turn.turns_painful:
        yield _words(text.turned_painful, text.painful.opening)
    if turn.has_new_options:
        yield text.new_options.format(options=_options(text, debate))


def _cue(text: DirectionText, debate: Debate, index: int) -> Iterator[str]:
    turn, turns, manner = debate.turns[index - 1], debate.intensity.turns, _manner(text, debate.stakes)
    starter = text.character(turn.speaker).name
    cue = manner.last_turn if index == turns else manner.turn
    # Two turns of three lines are too few to set a joke up and pay it off.
    if debate.stakes is Stakes.SMALL and debate.intensity is Intensity.LOW:
        cue = text.small_turn
    yield _words(
        cue.format(index=index, turns=turns, starter=starter),
        text.double_tap if turn.is_double_tap and debate.is_scored else "",
        text.interjection.format(words=_listed(text, turn.interjections)) if turn.interjections else "",
        manner.last_call if index == turns else text.next_call.format(index=index),
        text.first_call if index == 1 else "",
    )


def _options(text: DirectionText, debate: Debate) -> str:
    return text.separator.join(_clipped(option, OPTION_BYTES) for option in debate.options)


def _clipped(words: str, size: int) -> str:
    return quoted(excerpt(words, size * len(words) // len(words.encode())))


def _listed(text: DirectionText, items: Iterable[str]) -> str:
    return text.separator.join(map(quoted, items))


def _words(*parts: str) -> str:
    return " ".join(filter(None, parts))


def _lines(*parts: str) -> str:
    return "\n".join(filter(None, parts))
