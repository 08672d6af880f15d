"""What comes back in place of a debate when a dilemma must not get a Devil."""

from dataclasses import dataclass

from core.safety.screen import Danger, care_direction, screen
from core.text.language import language_of


@dataclass(frozen=True)
class Care:
    danger: Danger
    direction: str


def care_for(words: str, *others: str | None) -> Care | None:
    """`words` are the person's own, and decide the language."""
    danger = screen(words, *others)
    return Care(danger, care_direction(danger, language_of(words))) if danger else None


def plain_care(words: str) -> Care:
    """For a danger that the client's model saw and the screen did not."""
    return Care(Danger.UNNAMED, care_direction(Danger.UNNAMED, language_of(words)))
