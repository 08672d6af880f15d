"""The fixed words of a debate. Their values are the wire names."""

from enum import StrEnum

DEFAULT_SESSION = "default"


class Domain(StrEnum):
    CAREER = "career"
    MONEY = "money"
    RELATIONSHIPS = "relationships"
    HEALTH = "health"
    GENERAL = "general"


class Side(StrEnum):
    ANGEL = "angel"
    DEVIL = "devil"

    @property
    def other(self) -> "Side":
        return Side.DEVIL if self is Side.ANGEL else Side.ANGEL


class Verdict(StrEnum):
    ANGEL = "angel"
    DEVIL = "devil"
    DRAW = "draw"


class Intensity(StrEnum):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"

    @property
    def turns(self) -> int:
        return {"low": 2, "medium": 4, "high": 6}[self]

    @property
    def absurdity(self) -> float:
        return {"low": 0.3, "medium": 0.6, "high": 0.9}[self]


class Stakes(StrEnum):
    """Lowest first."""

    SMALL = "small"
    REAL = "real"
    PAINFUL = "painful"
    DANGEROUS = "dangerous"


class Choice(StrEnum):
    """What the person did. ANGEL is the careful path and DEVIL the bold one, whoever argued them."""

    ANGEL = "angel"
    DEVIL = "devil"
    NEITHER = "neither"
    MIXED = "mixed"


class Sentiment(StrEnum):
    GOOD = "good"
    REGRET = "regret"
    MIXED = "mixed"
    TOO_EARLY = "too_early"


class Milestone(StrEnum):
    HIGH_COOPERATION = "high_cooperation"
    ANGEL_STREAK_5 = "angel_streak_5"
    DEVIL_STREAK_5 = "devil_streak_5"
    CONFLICTS_10 = "conflicts_10"
