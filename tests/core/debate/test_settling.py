import pytest

from tests.harness.assistant import SEED
from tests.harness.rigging import Always, set_scores

NEW = {"angelRespect": 0.5, "devilRespect": 0.5, "angelAnnoyance": 0.2, "devilAnnoyance": 0.2, "cooperation": 0.3}


def five(relationship):
    return {name: relationship[name] for name in NEW}


@pytest.mark.parametrize(
    ("winner", "moved"),
    [
        ("angel", {"angelRespect": 0.52, "devilAnnoyance": 0.23}),
        ("devil", {"devilRespect": 0.52, "angelAnnoyance": 0.23}),
        ("draw", {"cooperation": 0.35}),
    ],
)
async def test_a_verdict_moves_the_scores(assistant, winner, moved):
    ended = await assistant.settle(winner=winner)
    assert (ended["winner"], ended["winnerSource"], five(ended["relationship"])) == (winner, "judged", NEW | moved)
    assert await assistant.scores() == ended["relationship"]


async def test_scores_have_no_float_noise_and_stop_at_one(assistant):
    ends = [await assistant.settle() for _ in range(28)]
    assert [end["relationship"]["angelRespect"] for end in ends] == [min(50 + 2 * n, 100) / 100 for n in range(1, 29)]
    assert ends[-1]["relationship"]["devilAnnoyance"] == 1


@pytest.mark.both_stores
async def test_ending_twice_settles_once_whatever_happened_in_between(assistant):
    debate = await assistant.start()
    first = await assistant.end(debate, "angel")
    await assistant.settle("Sell the van?", "draw")
    assert await assistant.end(debate, "angel") == first
    assert five(await assistant.scores()) == NEW | {"angelRespect": 0.52, "devilAnnoyance": 0.23, "cooperation": 0.35}


async def test_a_second_verdict_is_told_that_the_first_stands(assistant):
    again = await assistant.end(await assistant.settle(winner="angel"), "devil")
    assert again["winner"] == "angel"
    assert "first verdict stands" in again["note"]


@pytest.mark.parametrize(("draw", "winner"), [(0.05, "draw"), (0.3, "angel"), (0.7, "devil")])
async def test_with_no_winner_the_one_drawn_at_the_start_wins(world, assistant, draw, winner):
    async with world.connect(Always(draw)) as rigged:
        debate = await rigged.start()
    ended = await assistant.end(debate)
    assert (ended["winner"], ended["winnerSource"]) == (winner, "fallback")
    assert "drawn by lot" in ended["performance_instructions"]


async def test_a_role_reversal_swaps_the_cases_and_adds_cooperation(world):
    set_scores(world, cooperation=0.8)
    async with world.connect(Always(0.1)) as assistant:
        debate = await assistant.start(seed=SEED)
        ended = await assistant.end(debate, "angel")
    assert debate["conflict"]["isRoleReversal"]
    assert "Angel argues the bold path" in debate["performance_instructions"]
    assert five(ended["relationship"]) == NEW | {"angelRespect": 0.52, "devilAnnoyance": 0.23, "cooperation": 0.82}


async def test_milestones_come_once_and_outlive_the_history_cap(world):
    winners = ["angel"] * 4 + ["draw"] + ["angel"] * 6 + ["devil"] * 5 + ["angel"] * 5
    async with world.connect(history_keep=2) as assistant:
        ends = [await assistant.settle(winner=winner) for winner in winners]
        standing = await assistant.standing()
    reached = {number: end["milestones_reached"] for number, end in enumerate(ends, 1) if end["milestones_reached"]}
    assert reached == {10: ["angel_streak_5", "conflicts_10"], 16: ["devil_streak_5"]}
    assert standing["milestones_reached"] == ["angel_streak_5", "conflicts_10", "devil_streak_5"]
    assert (standing["relationship"]["totalConflicts"], len(standing["recent_memory"])) == (21, 2)


async def test_cooperation_of_nine_tenths_is_a_milestone(world, assistant):
    set_scores(world, cooperation=0.85)
    assert (await assistant.settle(winner="draw"))["milestones_reached"] == ["high_cooperation"]


async def test_the_standing_remembers_five_debates_and_sums_up_every_domain(assistant):
    ends = [await assistant.settle(f"Question {number}?", domain="money") for number in range(7)]
    await assistant.settle(domain="health")
    standing = await assistant.standing(domain="money")
    assert [it["conflictId"] for it in standing["recent_memory"]] == [end["conflictId"] for end in ends[:1:-1]]
    assert [(it["domain"], it["totalConflicts"]) for it in standing["all_domains_summary"]] == [
        ("money", 7),
        ("health", 1),
    ]


async def test_a_debate_cut_short_does_not_give_its_last_line_to_both_sides(assistant):
    debate = await assistant.start()
    await assistant.next(debate, afterTurn=1, lastUtterance="Count the rent first.")
    await assistant.end(debate, lastUtterance="Count the rent first.")
    assert [turn["utterance"] for turn in (await assistant.whole(debate))["transcript"]] == [
        "Count the rent first.",
        None,
    ]
