"""What follows from the stakes, which the client's model rates because it reads a dilemma better than we can."""

from core.debate.enums import Intensity, Stakes
from core.safety.care_response import Care, care_for, plain_care


def care_at(stakes: Stakes | None, words: str, *others: str | None) -> Care | None:
    """The screen goes first, since it can name the danger, and it holds whatever the model said."""
    return care_for(words, *others) or (plain_care(words) if stakes is Stakes.DANGEROUS else None)


def usual_intensity(stakes: Stakes | None) -> Intensity:
    return Intensity.LOW if stakes is Stakes.SMALL else Intensity.MEDIUM


def raised(stakes: Stakes | None, asked: Stakes | None) -> Stakes | None:
    """Stakes never fall, and a debate that was not rated counts as real."""
    order = list(Stakes)
    return asked if asked and order.index(asked) >= order.index(stakes or Stakes.REAL) else stakes
