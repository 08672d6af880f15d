"""Who speaks, who argues what, and who wins if nobody judges."""

from random import Random

from core.debate.angel_devil_bond import Bond
from core.debate.bond_scores import Scores
from core.debate.debate import Debate, Turn
from core.debate.enums import Side, Verdict


def first_speaker(bond: Bond, asked: Side | None, lean: Side | None) -> Side:
    if asked:
        return asked
    if bond.recent_winner in (Verdict.ANGEL, Verdict.DEVIL):
        return Side(bond.recent_winner).other
    if bond.scores.devil_annoyance >= 0.8:
        return Side.DEVIL
    if bond.scores.angel_respect >= 0.7 and bond.scores.cooperation < 0.4:
        return Side.ANGEL
    return lean or Side.DEVIL


def next_turn(debate: Debate, scores: Scores, asked: Side | None, random: Random) -> Turn:
    last = debate.turns[-1].speaker
    is_final = len(debate.turns) + 1 == debate.intensity.turns
    shuts_out = is_final and all(turn.speaker is last for turn in debate.turns)
    may_double_tap = debate.is_scored and scores.is_tense and not shuts_out
    speaker = asked or (last if may_double_tap and random.random() < 0.12 else last.other)
    return Turn(speaker=speaker, is_double_tap=speaker is last)


def reverses_roles(scores: Scores, random: Random) -> bool:
    return scores.cooperation > 0.7 and random.random() < 0.15


def likely_winner(scores: Scores, random: Random) -> Verdict:
    if random.random() < 0.1:
        return Verdict.DRAW
    weights = (0.4 + 0.2 * scores.angel_respect, 0.4 + 0.2 * scores.devil_respect)
    return random.choices((Verdict.ANGEL, Verdict.DEVIL), weights)[0]
