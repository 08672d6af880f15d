"""Picks the topic template for a dilemma: finds the cues in it, rates each one, and weighs them topic by topic."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from math import sqrt
from typing import Literal, NamedTuple, Self

from pydantic import BaseModel, model_validator

from core.text.data_files import load
from core.text.folding import fold
from core.text.language import Language, is_han, language_of
from core.text.phrase_finder import Phrasebook
from core.text.question_focus import emphasis
from core.text.terms import is_commonplace
from core.text.word_roles import Parsed, Role, ignored, parse

GENERIC = "generic"


class Template(BaseModel, frozen=True, extra="forbid", defer_build=True):
    lean: Literal["caution", "impulse"] | None = None
    tension: str
    angel_must: str
    devil_must: str
    yields_to: tuple[str, ...] = ()
    hinted_by: tuple[str, ...] = ()
    phrases: str
    alone: str = ""
    hints: str = ""
    direct: dict[str, str] = {}
    on: dict[str, str] = {}
    given: dict[str, str] = {}

    @property
    def things(self) -> set[str]:
        return {*self.direct, *self.on, *self.given, *self.hinted_by}


class TopicFile(BaseModel, frozen=True, extra="forbid", defer_build=True):
    neutral: str
    things: dict[str, str]
    topics: dict[str, Template]

    @model_validator(mode="after")
    def _names_only_what_it_lists(self) -> Self:
        unknown = {GENERIC} - self.topics.keys()
        for template in self.topics.values():
            unknown |= template.things - self.things.keys()
            unknown |= set(template.yields_to) - self.topics.keys()
        if unknown:
            raise ValueError(f"these topics or things are missing: {', '.join(sorted(unknown))}")
        return self


class CueKind(Enum):
    NEUTRAL = auto()
    PHRASE = auto()
    ALONE = auto()
    DIRECT = auto()
    ON = auto()
    GIVEN = auto()
    THING = auto()
    HINT = auto()


class Cue(NamedTuple):
    """What a list stands for. A thing belongs to no one topic: `wanted_by` has each that acts on it."""

    kind: CueKind
    topic: str = ""
    thing: str = ""
    wanted_by: tuple[str, ...] = ()
    hints_at: tuple[str, ...] = ()


class Hit(NamedTuple):
    start: int
    end: int
    cue: Cue


def topic_file(language: Language) -> TopicFile:
    return load("core.reading", f"topics.{language}", TopicFile)


def hits(text: Parsed) -> list[Hit]:
    """The cues in a text, from left to right."""
    found = [hit for language in text.languages for hit in _hits(text, _phrasebook(language))]
    return sorted(found, key=lambda hit: hit.start) if len(text.languages) > 1 else found


def _hits(text: Parsed, phrasebook: Phrasebook[Cue]) -> list[Hit]:
    """A neutral phrase hides all that starts in it, a phrase hides verbs, and a Chinese thing hides its own parts."""
    found = []
    neutral_to = phrase_to = 0
    word = range(0)
    for start, end, cues in phrasebook.find(text.tokens):
        is_part = start in word and (start > word.start or end == start + 1) and is_han(text.tokens[start])
        if is_part or start < neutral_to:
            continue
        if cues[0].kind is CueKind.NEUTRAL:
            neutral_to = end
            continue
        in_phrase = end <= phrase_to
        for cue in cues:
            if not in_phrase or cue.kind in (CueKind.THING, CueKind.HINT):
                found.append(Hit(start, end, cue))
            if cue.kind is CueKind.PHRASE:
                phrase_to = max(phrase_to, end)
            elif cue.kind is CueKind.THING and end > word.stop:
                word = range(start, end)
    return found


@cache
def _phrasebook(language: Language) -> Phrasebook[Cue]:
    file = topic_file(language)
    lists = [(Cue(CueKind.NEUTRAL), file.neutral)]
    lists += [(_thing(thing, file), listed) for thing, listed in file.things.items()]
    for topic, template in file.topics.items():
        lists += [(Cue(CueKind.PHRASE, topic), template.phrases), (Cue(CueKind.ALONE, topic), template.alone)]
        lists += [(Cue(CueKind.HINT, hints_at=(topic,)), template.hints)]
        for kind, acts in (
            (CueKind.DIRECT, template.direct),
            (CueKind.ON, template.on),
            (CueKind.GIVEN, template.given),
        ):
            lists += [(Cue(kind, topic, thing), listed) for thing, listed in acts.items()]
    return Phrasebook(lists, ignored(language))


def _thing(thing: str, file: TopicFile) -> Cue:
    wanted_by = tuple(name for name, topic in file.topics.items() if thing in topic.things)
    hints_at = tuple(name for name, topic in file.topics.items() if thing in topic.hinted_by)
    return Cue(CueKind.THING, thing=thing, wanted_by=wanted_by, hints_at=hints_at)


_ACT_ON_THING = 3.4
_PHRASE, _PER_EXTRA_TOKEN, _LONGEST = 3.0, 0.1, 4
_ACT_WITH_THING_ELSEWHERE, _NEARNESS = 2.5, 0.4
_ALONE = 2.4
_ACT_ON_COMPOUND = 1.3
_WORDS_BETWEEN, _CHARACTERS_BETWEEN = 3, 6
_INSIDE_NOUN_PHRASE = (Role.CONTENT, Role.FILLER, Role.VAGUE, Role.PRONOUN)


def strengths(text: Parsed, found: list[Hit]) -> Iterator[tuple[Hit, float]]:
    """The phrases, and the verbs that have what they need, each with its strength."""
    things: dict[str, list[Hit]] = {}
    for hit in found:
        if hit.cue.kind is CueKind.THING:
            things.setdefault(hit.cue.thing, []).append(hit)
    for hit in found:
        if hit.cue.topic and (strength := _strength(hit, text, things)):
            yield hit, strength


def is_bare_verb(hit: Hit, text: Parsed) -> bool:
    """A verb that means something by itself, unlike "go", and has no object but a pronoun."""
    is_verb = hit.cue.kind in (CueKind.ON, CueKind.GIVEN)
    return is_verb and text.roles[hit.start] is Role.CONTENT and _has_no_object(hit, text)


def _strength(hit: Hit, text: Parsed, things: dict[str, list[Hit]]) -> float:
    if hit.cue.kind is CueKind.PHRASE:
        return _PHRASE + _PER_EXTRA_TOKEN * min(hit.end - hit.start - 1, _LONGEST)
    if hit.cue.kind is CueKind.ALONE:
        return _ALONE if _stands_alone(hit, text) else 0.0
    # The "do" of "do I" is not the "do" of "do my taxes".
    if hit.cue.thing not in things or text.roles[hit.end - 1] is Role.ASK:
        return 0.0
    return _act_strength(hit, text, things[hit.cue.thing])


def _stands_alone(verb: Hit, text: Parsed) -> bool:
    """It has no object and, where there are no spaces, is not the end of a longer word."""
    joined = not text.tokens[verb.start].isascii() and text.roles[verb.start - 1] is Role.CONTENT
    return not joined and _role_after(verb, text, Role.VAGUE) not in (Role.CONTENT, Role.PRONOUN)


def _act_strength(act: Hit, text: Parsed, things: list[Hit]) -> float:
    """An act counts most with the thing as its object ("leave my job"), and less when it has no other ("leave?")."""
    following = bisect_left(things, act.end, key=lambda thing: thing.start)
    objects = [thing for thing in things[following : following + 4] if _is_object(act, thing, text)]
    if any(_ends_noun_phrase(thing, text) for thing in objects):
        return _ACT_ON_THING
    if act.cue.kind is CueKind.GIVEN or (act.cue.kind is CueKind.ON and _has_no_object(act, text)):
        near = things[max(following - 3, 0) : following + 1]
        if distances := [
            abs(each.start - act.start) for each in near if each.end <= act.start or each.start >= act.end
        ]:
            return _ACT_WITH_THING_ELSEWHERE + _NEARNESS / sqrt(min(distances))
    return _ACT_ON_COMPOUND if objects else 0.0


def _is_object(act: Hit, thing: Hit, text: Parsed) -> bool:
    reach = _WORDS_BETWEEN if text.tokens[act.start].isascii() else _CHARACTERS_BETWEEN
    return (
        thing.start - act.end <= reach
        and text.tokens[thing.end] != "s"
        and all(role in _INSIDE_NOUN_PHRASE for role in text.roles[act.end : thing.start])
    )


def _ends_noun_phrase(thing: Hit, text: Parsed) -> bool:
    """False for the dog in "dog bed". Without spaces there is no telling, so Chinese lists such words as neutral."""
    after = text.tokens[thing.end]
    return text.roles[thing.end] is not Role.CONTENT or not (after.isascii() and after.isalpha())


def _has_no_object(act: Hit, text: Parsed) -> bool:
    return _role_after(act, text, Role.PRONOUN) not in (Role.CONTENT, Role.LINK)


def _role_after(verb: Hit, text: Parsed, skipped: Role) -> Role:
    return next((role for role in text.roles[verb.end : verb.end + 4] if role is not skipped), Role.FILLER)


ENOUGH = 2.0

_IN_QUESTION = 0.5
_ALREADY_HAPPENED = 0.55
_SHARE_OF_NAMING = 0.6
_TELLING_THING, _HINT, _THING = 1.4, 1.0, 0.5
_WHOLE_QUESTION = 0.5
_PER_UNEXPLAINED_WORD, _LIGHT_WORD = 0.65, 0.5
_OVERLAP_CEILING, _SUPPORT = 3.3, 0.25
_MAY_MEAN = 0.4


class _Evidence:
    """For one topic: the best cue in the question, every lesser sign, and the tokens that its words account for."""

    def __init__(self) -> None:
        self.named = 0.0
        self.signs: dict[str, float] = {}
        self.hinted_to = 0
        self.explained: set[int] = set()

    def note(self, wording: str, value: float) -> None:
        """Saying a thing twice is not twice the evidence."""
        self.signs[wording] = max(self.signs.get(wording, 0.0), value)

    def score(self, focus: dict[int, float]) -> float:
        """Overlap fades with each word of the question that the topic leaves unexplained."""
        unexplained = sum(weight for at, weight in focus.items() if at not in self.explained)
        signs = sum(self.signs.values()) + (_WHOLE_QUESTION if focus and not unexplained else 0.0)
        signs *= _PER_UNEXPLAINED_WORD**unexplained
        overlap = _OVERLAP_CEILING * signs / (signs + 1)
        return max(self.named + _SUPPORT * overlap, overlap)


def scores(text: str) -> dict[str, float]:
    """Each topic's score. It takes `ENOUGH` to be preferred to the generic template."""
    parsed = parse(text)
    weights, focus = emphasis(parsed)
    found = hits(parsed)
    evidence: defaultdict[str, _Evidence] = defaultdict(_Evidence)
    _note_namings(evidence, parsed, found, weights)
    _note_hints(evidence, parsed, found)
    _note_vocabulary(evidence, parsed, found)
    asked = {at: _LIGHT_WORD if _is_light(parsed.tokens[at]) else 1.0 for at in focus}
    return {name: topic.score(asked) for name, topic in evidence.items()}


def topics_mentioned(remark: str) -> dict[str, float]:
    """The topics that a remark names, in any tense, at 1. Failing those, each that a bare verb ("I left") may mean."""
    parsed = parse(remark)
    found = hits(parsed)
    if named := {hit.cue.topic for hit, strength in strengths(parsed, found) if strength >= ENOUGH}:
        return dict.fromkeys(named - {GENERIC}, 1.0)
    meant = {hit.cue.topic for hit in found if is_bare_verb(hit, parsed)}
    return dict.fromkeys(meant - {GENERIC}, _MAY_MEAN)


def _note_namings(evidence: dict[str, _Evidence], text: Parsed, found: list[Hit], weights: list[float]) -> None:
    for hit, strength in strengths(text, found):
        weight, topic = weights[hit.start], evidence[hit.cue.topic]
        if text.past[hit.start] and weight < 1:
            strength *= _ALREADY_HAPPENED
        if weight >= _IN_QUESTION:
            topic.named = max(topic.named, strength * weight)
        topic.note(text.tokens[hit.start], strength * _SHARE_OF_NAMING)


def _note_hints(evidence: dict[str, _Evidence], text: Parsed, found: list[Hit]) -> None:
    for start, end, cue in found:
        for name in cue.hints_at:
            if end > evidence[name].hinted_to:
                evidence[name].hinted_to = end
                evidence[name].note(text.tokens[start], _HINT if cue.kind is CueKind.HINT else _TELLING_THING)


def _note_vocabulary(evidence: dict[str, _Evidence], text: Parsed, found: list[Hit]) -> None:
    """Verbs and things that raise no topic by themselves still back one that is raised."""
    for start, end, cue in found:
        for name in cue.wanted_by or cue.hints_at or (cue.topic,):
            if topic := evidence.get(name):
                topic.explained.update(range(start, end))
                if cue.wanted_by and text.tokens[start] not in topic.signs:
                    topic.note(f"@{cue.thing}", _THING)


def _is_light(token: str) -> bool:
    """A Han character is half a word, and "tell" or "friend" says less of a question than "lasagne"."""
    return not token.isascii() or is_commonplace(token)


# A hint that names a topic is enough alone, but loses to a question that plainly asks something else.
_HINT_SHARE = 0.75
_CLEAR = 2.4


@dataclass(frozen=True, slots=True)
class Topic:
    """Rails to improvise on. `angel_must` is always the careful path and `devil_must` the bold or tempting one."""

    id: str
    lean: Literal["caution", "impulse"] | None
    tension: str
    angel_must: str
    devil_must: str


def match_topic(context: str, topic: str | None = None) -> Topic:
    """The template that the question calls for, in the language of `context`, or the generic one when in doubt."""
    templates = topic_file(language_of(context)).topics
    named = "_".join(re.findall("[a-z]+", fold(topic))) if topic else GENERIC
    chosen = named if named in templates and named != GENERIC else _best(_totals(context, topic), templates)
    template = templates[chosen]
    return Topic(chosen, template.lean, template.tension, template.angel_must, template.devil_must)


def _totals(context: str, hint: str | None) -> dict[str, float]:
    totals = scores(context)
    if hint:
        for topic, score in scores(hint).items():
            totals[topic] = max(totals.get(topic, 0.0), score * _HINT_SHARE)
    return totals


def _best(totals: dict[str, float], templates: dict[str, Template]) -> str:
    """A means yields to its end: someone who would quit to open a bakery is deciding about the bakery."""
    likely = [topic for topic in templates if totals.get(topic, 0.0) >= ENOUGH]
    best = max(likely, key=totals.__getitem__, default=GENERIC)
    ends = [topic for topic in templates[best].yields_to if totals.get(topic, 0.0) >= _CLEAR]
    return max(ends, key=totals.__getitem__, default=best)
