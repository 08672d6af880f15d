"""The wording of release 1.0's direction. No debate uses it: it is kept for programs that import it."""

from enum import StrEnum

from core.base_model import Model
from core.debate.enums import Choice, Intensity, Milestone, Sentiment, Side, Verdict
from core.text.data_files import load
from core.text.language import Language


class Beat(StrEnum):
    OPEN = "open"
    PITCH = "pitch"
    PRESS = "press"
    REBUT = "rebut"
    ANSWER = "answer"
    FORESEE = "foresee"
    MIRROR = "mirror"
    CONCEDE = "concede"
    COUNTER = "counter"
    BARGAIN = "bargain"
    CLOSE = "close"


BEATS = {
    Intensity.LOW: (Beat.PITCH, Beat.ANSWER),
    Intensity.MEDIUM: (Beat.OPEN, Beat.REBUT, Beat.CONCEDE, Beat.COUNTER),
    Intensity.HIGH: (Beat.OPEN, Beat.REBUT, Beat.FORESEE, Beat.MIRROR, Beat.BARGAIN, Beat.CLOSE),
}


class Character(Model):
    name: str
    stands_for: str
    voice: str
    mood: str
    devices: tuple[str, ...]


class Voices(Model):
    separator: str
    ground_rules: str
    guard: str
    gravity: str
    brief: str
    stock: str
    details: str
    forbidden: str
    reversal: str
    callback: str
    grudge: str
    outcome: str
    note: str
    device: str
    heading: str
    double_tap: str
    interjection: str
    next_turn: str
    first_call: str
    last_turn: str
    closing: str
    judged: str
    unjudged: str
    unheard: str
    last_words: str
    milestone: str
    keep_step: str
    afterwards: str
    monologue: str
    monologue_details: str
    monologue_end: str
    duel: str
    angel: Character
    devil: Character
    pacing: dict[Intensity, str]
    beats: dict[Beat, str]
    verdicts: dict[Verdict, str]
    choices: dict[Choice, str]
    feelings: dict[Sentiment, str]
    milestones: dict[Milestone, str]

    def character(self, side: Side) -> Character:
        return self.angel if side is Side.ANGEL else self.devil


def voices(language: Language) -> Voices:
    return load("brain_fight", f"voices.{language}", Voices)
