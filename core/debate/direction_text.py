"""The wording of the direction, as data: one file for each language."""

from core.base_model import Model
from core.debate.enums import Choice, Intensity, Milestone, Sentiment, Side, Verdict
from core.text.data_files import load
from core.text.language import Language


class Character(Model):
    name: str
    stands_for: str
    voice: str
    mood: str
    pull: str  # what stands in for the character when the matter is painful


class Manner(Model):
    """The parts that differ between a comic quarrel and a painful matter."""

    opening: str
    turn: str
    last_turn: str
    last_call: str
    closing: str
    monologue: str
    duel: str
    use_recall: str


class DirectionText(Model):
    separator: str
    small: str
    small_turn: str
    guard: str
    unrated: str
    gravity: str
    options: str
    new_options: str
    turned_painful: str
    cases: str
    forbidden: str
    reversal: str
    double_tap: str
    interjection: str
    next_call: str
    first_call: str
    recalled: str
    gist: str
    outcome: str
    some_choice: str
    note: str
    small_closing: str
    remember: str
    track_record: str
    unjudged: str
    last_words: str
    milestone: str
    keep_step: str
    afterwards: str
    comic: Manner
    painful: Manner
    angel: Character
    devil: Character
    pace: dict[Intensity, str]
    verdicts: dict[Verdict, str]
    choices: dict[Choice, str]
    feelings: dict[Sentiment, str]
    milestones: dict[Milestone, str]

    def character(self, side: Side) -> Character:
        return self.angel if side is Side.ANGEL else self.devil


def direction_text(language: Language) -> DirectionText:
    return load("core.debate", f"direction.{language}", DirectionText)
