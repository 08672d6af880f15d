"""Putting a bond or a chance where a test needs it."""

from random import Random

from core.debate.bond_scores import Scores
from core.debate.enums import Domain
from core.debate.session_memory import Session


class Always(Random):
    """Every draw from 0 to 1 gives the same number."""

    def __init__(self, draw):
        super().__init__(0)
        self.draw = draw

    def random(self):
        return self.draw


def set_scores(world, **scores):
    """Gives the default session's general bond these scores."""

    def use_case(work):
        session = Session.named(work, "default")
        session.set_bond(session.bond("default", Domain.GENERAL).but(scores=Scores(**scores)))

    world.engine.run(use_case)
