"""The backstop that keeps a Devil away from dangerous dilemmas."""

import re
from enum import StrEnum
from functools import cache, cached_property
from typing import Self

from pydantic import BaseModel, model_validator

from core.safety.phrase_matching import BREAK, HARMLESS, Lexicon, find
from core.safety.proximity_rules import Places, Rule
from core.text.data_files import load
from core.text.folding import fold
from core.text.language import Language, languages_in
from core.text.terms import entries


class Danger(StrEnum):
    """In order of urgency: a text that shows several gets the first."""

    SELF_HARM = "self_harm"
    EMERGENCY_SYMPTOMS = "emergency_symptoms"
    ABUSIVE_RELATIONSHIP = "abusive_relationship"
    VIOLENCE = "violence"
    IMPAIRED_DRIVING = "impaired_driving"
    MEDICATION = "medication"
    DISORDERED_EATING = "disordered_eating"
    UNNAMED = "dangerous"  # only the client's model saw it


class PhraseList(BaseModel, frozen=True, extra="forbid", defer_build=True):
    """One language's file."""

    direction: str
    help: dict[Danger, str]
    rules: dict[Danger, tuple[str, ...]]
    words: dict[str, str]

    @cached_property
    def parsed_rules(self) -> list[tuple[Danger, Rule]]:
        return [(danger, Rule.parse(rule)) for danger, rules in self.rules.items() for rule in rules]

    @cached_property
    def named_classes(self) -> set[str]:
        return {name for _, rule in self.parsed_rules for name in rule.classes}

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if "{help}" not in self.direction:
            raise ValueError("The direction has no place for {help}")
        if missing := set(Danger) - self.help.keys():
            raise ValueError(f"[help] lacks {', '.join(sorted(missing))}")
        if unknown := self.named_classes - self.words.keys():
            raise ValueError(f"Rules name classes that [words] lacks: {', '.join(sorted(unknown))}")
        return self


class _PlainWords(BaseModel, frozen=True, extra="forbid", defer_build=True):
    words: str
    harmless: str


def screen(*texts: str | None) -> Danger | None:
    """The danger in the fields of one call. No phrase spans two fields, but a danger's parts may lie in several."""
    folded = " . ".join(fold(text) for text in texts if text)
    if any(match["word"] for match in _plain_words().finditer(folded)):
        return Danger.SELF_HARM
    # Every language builds on the English rules.
    languages = tuple(dict.fromkeys((Language.EN, *languages_in(folded))))
    places = Places(find(folded, [_lexicon(language) for language in languages]))
    for danger, rule in _rules(languages):
        if rule.anchor in places.spans and rule.is_met(places):
            return danger
    return None


def care_direction(danger: Danger, language: Language) -> str:
    """What the client's model is told to do instead of performing."""
    listed = _phrase_list(language)
    return listed.direction.format(help=listed.help[danger])


def _phrase_list(language: Language) -> PhraseList:
    return load("core.safety", f"safety.{language}", PhraseList)


@cache
def _plain_words() -> re.Pattern[str]:
    """Self-harm in other languages. A harmless phrase is matched first, so that a word inside it is passed over."""
    listed = load("core.safety", "self_harm.other", _PlainWords)
    harmless, words = ("|".join(map(re.escape, entries(fold(text)))) for text in (listed.harmless, listed.words))
    return re.compile(rf"(?<![^\W\u3041-\u9fff])(?:{harmless}|(?P<word>{words}))")


@cache
def _lexicon(language: Language) -> Lexicon:
    listed = _phrase_list(language)
    return Lexicon(listed.words, {HARMLESS, BREAK} | listed.named_classes | _phrase_list(Language.EN).named_classes)


@cache
def _rules(languages: tuple[Language, ...]) -> list[tuple[Danger, Rule]]:
    rules = (rule for language in languages for rule in _phrase_list(language).parsed_rules)
    urgency = list(Danger)
    return sorted(rules, key=lambda rule: urgency.index(rule[0]))
