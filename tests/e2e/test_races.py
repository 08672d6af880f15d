"""Two server processes on one store."""

import asyncio
from collections import Counter

import pytest

from tests.harness.assistant import on_stdio
from tests.harness.environment import variables

pytestmark = pytest.mark.programs


@pytest.mark.parametrize(
    ("storage", "debates"),
    [("sqlite", 200), ("dynamodb", 200)],
    indirect=["storage"],
)
async def test_racing_processes_never_double_a_start_a_turn_or_a_verdict(world, debates):
    environment = world.storage | variables(history_keep=3)
    async with on_stdio(environment) as one, on_stdio(environment) as two:
        verdicts = Counter()
        for number in range(debates):
            # Every other time they race with different dilemmas, and one start must then replace the other.
            contexts = [f"Question {number}", f"Question {number}{'b' * (number % 2)}"]
            started = await asyncio.gather(one.start(contexts[0]), two.start(contexts[1]))
            (debate,) = await one.debates(status="open")
            assert len({it["conflictId"] for it in started}) == len(set(contexts))

            sent = {"afterTurn": 1} if number % 4 < 2 else {"lastUtterance": "One"}
            first, second = await asyncio.gather(one.next(debate, **sent), two.next(debate, **sent))
            assert first == second
            assert first["turn"]["index"] == 2

            ends = await asyncio.gather(one.end(debate, "angel"), two.end(debate, "draw"))
            assert [(end["relationship"]["totalConflicts"], end["turnsPerformed"]) for end in ends] == [
                (number + 1, 2)
            ] * 2
            assert ends[0]["winner"] == ends[1]["winner"]
            verdicts[ends[0]["winner"]] += 1
        scores = await two.scores()
    assert scores["totalConflicts"] == debates
    assert scores["angelRespect"] == min(50 + 2 * verdicts["angel"], 100) / 100
