"""The five scores between Angel and Devil, and what moves them."""

from typing import Annotated, assert_never

from pydantic import Field

from core.base_model import Model
from core.debate.enums import Side, Verdict

Score = Annotated[float, Field(ge=0, le=1)]


class Scores(Model):
    angel_respect: Score = 0.5
    devil_respect: Score = 0.5
    angel_annoyance: Score = 0.2
    devil_annoyance: Score = 0.2
    cooperation: Score = 0.3

    def after(self, verdict: Verdict, *, role_reversal: bool) -> "Scores":
        scores = self.nudged(cooperation=0.02) if role_reversal else self
        match verdict:
            case Verdict.ANGEL:
                return scores.nudged(angel_respect=0.02, devil_annoyance=0.03)
            case Verdict.DEVIL:
                return scores.nudged(devil_respect=0.02, angel_annoyance=0.03)
            case Verdict.DRAW:
                return scores.nudged(cooperation=0.05)
            case _:
                assert_never(verdict)

    def nudged(self, **steps: float) -> "Scores":
        moved = {name: getattr(self, name) + step for name, step in steps.items()}
        return self.but(**{name: round(min(1.0, max(0.0, value)), 4) for name, value in moved.items()})

    def since(self, earlier: "Scores") -> dict[str, float]:
        return {name: value - getattr(earlier, name) for name, value in self}

    @property
    def is_tense(self) -> bool:
        return max(self.angel_annoyance, self.devil_annoyance) >= 0.8 or self.cooperation <= 0.25

    @property
    def moody(self) -> tuple[Side, ...]:
        """Who is not their usual self: a respected Angel gives ground, and an annoyed Devil digs in."""
        moods = {Side.ANGEL: self.angel_respect > 0.7, Side.DEVIL: self.devil_annoyance > 0.8}
        return tuple(side for side, moody in moods.items() if moody)
