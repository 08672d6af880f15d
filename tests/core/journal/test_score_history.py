from hypothesis import given, settings
from hypothesis import strategies as st

from core.debate.angel_devil_bond import Bond
from core.debate.bond_scores import Scores
from core.debate.brief import Brief, Source
from core.debate.debate import Debate, WinnerSource
from core.debate.enums import Domain, Intensity, Verdict
from core.journal.score_history import score_history

ANGEL, DEVIL, DRAW = Verdict
NEW_BOND = Bond(session_id="default", domain=Domain.GENERAL)
OPEN = Debate(
    id="id",
    session_id="default",
    domain=Domain.GENERAL,
    started_at=0,
    touched_at=0,
    context="Should I?",
    intensity=Intensity.LOW,
    brief=Brief(source=Source.TEMPLATE, tension="t", angel_must="a", devil_must="d"),
    likely_winner=DRAW,
)


def played(*winners):
    bond, debates = NEW_BOND, []
    for winner in winners:
        bond, settlement = bond.settled(winner, WinnerSource.JUDGED, role_reversal=False, turns=2, now=0)
        debates.append(OPEN.but(settlement=settlement))
    return bond, debates


def corrected(bond, debates, index, winner):
    bond, settlement = bond.corrected(debates[index].settlement, winner, role_reversal=False, now=0)
    debates[index] = OPEN.but(settlement=settlement)
    return bond


def respects(bond, debates):
    return [(it.number, it.scores.angel_respect, it.scores.devil_respect) for it in score_history(bond, debates)]


def test_the_history_runs_from_a_new_bond_through_each_verdict():
    bond, debates = played(ANGEL, DEVIL, ANGEL)
    assert respects(bond, reversed(debates)) == [(0, 0.5, 0.5), (1, 0.52, 0.5), (2, 0.52, 0.52), (3, 0.54, 0.52)]


def test_a_corrected_winner_changes_every_later_point():
    bond, debates = played(ANGEL, DEVIL, ANGEL)
    bond = corrected(bond, debates, 0, DEVIL)
    assert respects(bond, debates) == [(0, 0.5, 0.5), (1, 0.5, 0.52), (2, 0.5, 0.54), (3, 0.52, 0.54)]


def test_what_a_forgotten_debate_moved_stays_and_is_not_credited_to_an_earlier_point():
    bond, (first, _, third) = played(ANGEL, DEVIL, ANGEL)
    assert respects(bond, [first, third]) == [(0, 0.5, 0.5), (1, 0.52, 0.5), (3, 0.54, 0.52)]


def test_with_the_latest_debate_forgotten_the_history_still_ends_at_the_bond():
    bond, debates = played(ANGEL, ANGEL, DEVIL)
    bond = corrected(bond, debates, 0, DRAW)
    assert respects(bond, debates[:2]) == [(0, 0.5, 0.5), (1, 0.5, 0.5), (2, 0.52, 0.5), (3, 0.52, 0.52)]


def test_open_debates_other_domains_and_debates_newer_than_the_bond_are_left_out():
    bond, (debate,) = played(ANGEL)
    _, (_, newer) = played(ANGEL, DEVIL)
    assert respects(bond, [OPEN, debate.but(domain=Domain.MONEY), newer]) == [(1, 0.52, 0.5)]


@settings(max_examples=60)
@given(st.lists(st.sampled_from(Verdict), min_size=1, max_size=40), st.data())
def test_whatever_is_corrected_or_forgotten_the_history_ends_at_the_bond_and_stays_in_range(winners, data):
    bond, debates = played(*winners)
    indexes = st.integers(0, len(winners) - 1)
    for index, winner in data.draw(st.lists(st.tuples(indexes, st.sampled_from(Verdict)), max_size=5)):
        bond = corrected(bond, debates, index, winner)
    forgotten = data.draw(st.sets(indexes))
    kept = [debate for index, debate in enumerate(debates) if index not in forgotten]
    history = score_history(bond, kept)
    assert history[-1].scores == bond.scores
    assert [point.settlement for point in history if point.settlement] == [debate.settlement for debate in kept]
    assert all(Scores(**dict(point.scores)) == point.scores for point in history)
