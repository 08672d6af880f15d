"""An entry as the journal shows it: the person's reasoning and not our stock text, and no jokes about what hurts."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from core.debate.brief import Source
from core.debate.debate import Debate
from core.debate.enums import Choice, Side
from core.reading.topics import match_topic

_SPEAKERS = {"😇": Side.ANGEL, "😈": Side.DEVIL, "Angel": Side.ANGEL, "Devil": Side.DEVIL}
_HEADING = re.compile(
    r"^[>*_ ]*([😇😈]|(?:Angel|Devil)(?=[*_]*:))\ufe0f?[*_ ]*(?:(?:\w+(?: \w+)?[*_ ]*)?[:：][*_]{0,2})? *", re.MULTILINE
)


class Speech(NamedTuple):
    speaker: Side
    text: str


def as_shown(debate: Debate) -> Debate:
    """Never to be stored, since it leaves things out."""
    debate = _without_stock_text(debate)
    if not debate.is_painful:
        return debate
    turns = (it.but(utterance=None) if at < debate.comic_turns else it for at, it in enumerate(debate.turns))
    outcome = debate.outcome
    if outcome and outcome.choice in (Choice.ANGEL, Choice.DEVIL):
        outcome = outcome.but(choice=None)
    return debate.but(turns=tuple(turns), outcome=outcome, brief=debate.brief.but(angel_must="", devil_must=""))


def speeches(utterance: str, starter: Side) -> Iterator[Speech]:
    """A turn is several lines, each headed by its speaker's emoji, name or both."""
    opening, *headed = _HEADING.split(utterance)
    parts = [Speech(starter, opening), *map(Speech, map(_SPEAKERS.__getitem__, headed[::2]), headed[1::2])]
    return (Speech(speaker, text.strip()) for speaker, text in parts if text.strip())


def _without_stock_text(debate: Debate) -> Debate:
    brief = debate.brief
    if brief.source is Source.TEMPLATE:
        return debate.but(brief=brief.but(tension="", angel_must="", devil_must="", details=()))
    # What a seed left out was filled in from a template.
    template = match_topic(debate.context, debate.topic)
    stock = (
        name for name in ("tension", "angel_must", "devil_must") if getattr(brief, name) == getattr(template, name)
    )
    return debate.but(brief=brief.but(**dict.fromkeys(stock, "")))
