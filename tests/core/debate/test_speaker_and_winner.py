from collections import Counter
from random import Random

import pytest

from core.debate.bond_scores import Scores
from core.debate.speaker_and_winner import likely_winner, reverses_roles
from tests.harness.assistant import SEED
from tests.harness.rigging import Always, set_scores


async def opener(assistant, context="Sell the van?", **arguments):
    return (await assistant.start(context, **arguments))["turn"]["speaker"]


async def speakers(assistant, **arguments):
    turns = [result["turn"] for result in (await assistant.play(seed=SEED, **arguments))[:-1]]
    return [(turn["speaker"], turn["isDoubleTap"]) for turn in turns]


@pytest.mark.parametrize(("winner", "loser"), [("angel", "devil"), ("devil", "angel")])
async def test_the_loser_opens_next_time_unless_a_speaker_is_asked_for(assistant, winner, loser):
    await assistant.settle(winner=winner)
    assert await opener(assistant, seed=SEED) == loser
    assert await opener(assistant, seed=SEED, firstSpeaker=winner) == winner


@pytest.mark.parametrize(
    ("scores", "speaker"),
    [
        ({"devil_annoyance": 0.8, "angel_respect": 0.9}, "devil"),
        ({"devil_annoyance": 0.79, "angel_respect": 0.7, "cooperation": 0.39}, "angel"),
        ({"angel_respect": 0.7, "cooperation": 0.4}, "devil"),
        ({"angel_respect": 0.69}, "devil"),
    ],
)
async def test_with_no_loser_the_scores_choose_who_opens(world, assistant, scores, speaker):
    set_scores(world, **scores)
    assert await opener(assistant, seed=SEED) == speaker


async def test_a_cautious_topic_lets_the_angel_open(assistant):
    assert await opener(assistant, "Should I lend my brother $2,000?") == "angel"


async def test_a_calm_bond_always_alternates(world):
    async with world.connect(Always(0)) as assistant:
        assert await speakers(assistant) == [("devil", False), ("angel", False)] * 2


@pytest.mark.parametrize("scores", [{"angel_annoyance": 0.8}, {"devil_annoyance": 0.8}, {"cooperation": 0.25}])
async def test_a_tense_bond_double_taps_but_never_shuts_a_side_out(world, scores):
    set_scores(world, **scores)
    async with world.connect(Always(0.119)) as assistant:
        assert await speakers(assistant) == [("devil", False), ("devil", True), ("devil", True), ("angel", False)]


async def test_a_tense_bond_alternates_seven_times_in_eight(world):
    set_scores(world, cooperation=0.1)
    async with world.connect(Always(0.12)) as assistant:
        assert await speakers(assistant) == [("devil", False), ("angel", False)] * 2


async def test_a_speaker_who_is_asked_for_speaks(assistant):
    turn = (await assistant.next(await assistant.start(firstSpeaker="angel"), speaker="angel"))["turn"]
    assert (turn["speaker"], turn["isDoubleTap"]) == ("angel", True)


@pytest.mark.parametrize(("cooperation", "draw", "swaps"), [(0.71, 0.149, True), (0.71, 0.15, False), (0.7, 0, False)])
def test_roles_reverse_in_fifteen_percent_of_cooperative_debates(cooperation, draw, swaps):
    assert reverses_roles(Scores(cooperation=cooperation), Always(draw)) is swaps


def test_the_likely_winner_is_weighted_by_respect_and_one_draw_in_ten_is_a_tie():
    random = Random(1)
    drawn = Counter(likely_winner(Scores(angel_respect=1, devil_respect=0), random) for _ in range(20_000))
    assert {verdict: count / 20_000 for verdict, count in drawn.items()} == pytest.approx(
        {"angel": 0.54, "devil": 0.36, "draw": 0.1}, abs=0.01
    )
