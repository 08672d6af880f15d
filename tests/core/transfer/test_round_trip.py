from dataclasses import replace
from random import Random

import pytest

from core.arena import moderating
from core.refusal import Refusal
from core.retention_sweep import sweep
from core.store import unavailable
from tests.core.transfer.life import Life, everything_seen
from tests.core.transfer.moving import export, move, restore
from tests.harness.environment import variables
from tests.harness.world import World


@pytest.fixture
def table(world, dynamodb):
    table = World(dynamodb)
    table.clock = world.clock
    table.engine = table.services().engine
    yield table
    table.close()


async def check_round_trip(source, target, seed, steps):
    async with source.connect() as here, target.connect() as there:
        life = Life(source, here, Random(seed))
        await life.live(steps)
        exported = export(source.engine)
        restore(target.engine, exported)
        assert export(target.engine) == exported
        stored = target.dump()
        restore(target.engine, exported)
        assert target.dump() == stored
        assert await everything_seen(there, life) == await everything_seen(here, life)


@pytest.mark.parametrize("seed", range(8))
async def test_export_import_export_gives_the_same_data_and_a_second_import_changes_nothing(world, other, seed):
    await check_round_trip(world, other, seed, steps=80)


@pytest.mark.parametrize("direction", [1, -1], ids=["to DynamoDB", "from DynamoDB"])
async def test_data_moves_between_the_back_ends(world, table, direction):
    await check_round_trip(*[world, table][::direction], seed=f"moving {direction}", steps=40)


@pytest.mark.parametrize("seed", range(4))
async def test_importing_a_store_into_itself_changes_nothing(world, seed):
    async with world.connect(history_keep=2, outcome_keep=1) as assistant:
        await Life(world, assistant, Random(seed)).live(80)
    stored = world.dump()
    move(world, world)
    assert world.dump() == stored


async def test_figures_that_outlive_the_history_come_across(world, assistant, other, elsewhere):
    for number in range(12):
        await assistant.report(await assistant.settle(f"Swim {number}?", "devil"), "devil", sentiment="good")
    sweep(world.services(history_keep=2).engine)
    move(world, other)
    standing = await elsewhere.standing()
    assert (standing["relationship"]["totalConflicts"], standing["relationship"]["devilRespect"]) == (12, 0.74)
    assert standing["track_record"]["devilGoodCount"] == 12
    assert standing["milestones_reached"] == ["devil_streak_5", "conflicts_10"]
    assert [it["context"] for it in standing["recent_memory"]] == ["Swim 11?", "Swim 10?"]


async def test_open_debates_rooms_and_duels_can_be_continued(world, assistant, other, elsewhere):
    duel = await assistant.start("Sell the van?", domain="money")
    arena = await assistant.open_room(conflict_id=duel["conflictId"])
    await assistant.next(await assistant.start(), lastUtterance="Go.")
    room = await assistant.open_room()
    world.engine.run(moderating.pause, room)
    await assistant.say(room, "Claude", "Held back")
    move(world, other)

    assert (await elsewhere.call("continue_conflict_turn", lastUtterance="Stay."))["turn"]["index"] == 3
    other.engine.run(moderating.resume, room)
    await elsewhere.say(room, "Codex", "Spaces")
    assert [said for name, said in await elsewhere.log(room) if name != "system"] == ["Held back", "Spaces"]
    other.engine.run(moderating.complete, arena, "Codex")
    assert (await elsewhere.whole(duel))["winner"] == "devil"


async def test_retention_and_wipes_leave_nothing_of_what_was_imported(world, assistant, other, elsewhere):
    for number in range(4):
        await assistant.report(await assistant.settle(f"Swim {number}?"))
    move(world, other)
    assert sweep(other.services(history_keep=1).engine).removed["debates"] == 3
    await elsewhere.call("clear_database", confirm=True)
    assert other.dump() == {}


class Failing:
    """A store that loses its connection after so many commits."""

    def __init__(self, store, commits):
        self.store, self.commits = store, commits

    def __getattr__(self, name):
        return getattr(self.store, name)

    def commit(self, changes):
        self.commits -= 1
        if self.commits < 0:
            raise unavailable("The line is down.")
        self.store.commit(changes)


async def test_an_import_stopped_at_any_point_is_finished_by_running_it_again(world, assistant, tmp_path):
    for number in range(30):
        await assistant.report(await assistant.settle(f"Swim {number}?"))
    room = await assistant.open_room()
    for number in range(12):
        await assistant.say(room, ("Claude", "Codex")[number % 2], f"Point {number}")
    exported = export(world.engine)
    for commits in range(6):
        target = World(variables(db_path=tmp_path / f"{commits}.sqlite3"))
        with pytest.raises(Refusal, match="The line is down"):
            restore(replace(target.engine, store=Failing(target.engine.store, commits)), exported)
        restore(target.engine, exported)
        assert export(target.engine) == exported
        target.close()


async def test_debates_and_rooms_at_their_largest_fit_the_commits_of_dynamodb(world, assistant, other):
    line, speech = "🚐" * 1_000, "🚐" * 3_999
    items = [f"{'🚐' * 298}{number:02}" for number in range(20)]
    seed = {"tension": line, "angelMust": line, "devilMust": line, "userDetails": items, "forbidden": items}
    for number in range(13):
        debate = await assistant.start("🚐" * 20_000, seed=seed, intensity="high")
        for turn in range(5):
            await assistant.next(debate, lastUtterance=f"{speech}{turn}", userInterjection=f"{speech}{turn}")
        await assistant.end(debate, lastUtterance=f"{speech}{number % 10}")
    room = await assistant.open_room(description="🚐" * 20_000)
    await assistant.call("end_session", session_id=room, agent_name="Claude", summary="🚐" * 24_000)
    move(world, other)
    assert export(other.engine) == export(world.engine)
