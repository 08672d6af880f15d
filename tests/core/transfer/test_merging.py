"""Importing into a store that already holds data."""

from random import Random

import pytest

from core.arena import moderating
from core.debate.enums import Domain
from core.debate.wiping import reset_session
from core.refusal import Refusal
from core.retention_sweep import sweep
from core.transfer.importing import import_lines
from tests.core.transfer.life import Life
from tests.core.transfer.moving import export, lines_of, move, restore


def bring_back(source, target):
    """Imports twice, and gives what the first did."""
    imported = move(source, target)
    stored = target.dump()
    move(source, target)
    assert target.dump() == stored
    return imported


@pytest.mark.parametrize("seed", range(4))
async def test_two_copies_that_went_separate_ways_merge_into_a_sound_store(world, assistant, other, elsewhere, seed):
    here, there = Life(world, assistant, Random(seed)), Life(other, elsewhere, Random(-1 - seed))
    await here.live(30)
    move(world, other)
    there.debates, there.rooms = list(here.debates), list(here.rooms)
    for life in (there, here, there):
        await life.live(15)
    before = [line.debate for line in lines_of(export(world.engine)) if line.type == "debate"]
    bring_back(other, world)
    after = {line.debate.id: line.debate for line in lines_of(export(world.engine)) if line.type == "debate"}
    for debate in before:
        assert set(debate.interjections) <= set(after[debate.id].interjections) or not after[debate.id].turns
        assert debate.settlement in (None, after[debate.id].settlement)
    await here.live(15)
    await assistant.call("clear_database", confirm=True)
    assert all(partition.startswith("room") for partition, _ in world.dump())


async def test_two_separate_histories_add_up(world, assistant, other, elsewhere):
    await assistant.report(await assistant.settle("Here?", "angel"), "angel", sentiment="good")
    for context in ("There?", "There again?"):
        await elsewhere.report(await elsewhere.settle(context, "devil"), "devil", sentiment="regret")
    bring_back(other, world)
    standing = await assistant.standing()
    scores, record = standing["relationship"], standing["track_record"]
    assert (scores["totalConflicts"], scores["angelRespect"], scores["devilRespect"]) == (3, 0.52, 0.54)
    assert (record["totalRecorded"], record["angelGoodCount"], record["devilRegretCount"]) == (3, 1, 2)
    assert len(standing["recent_memory"]) == 3


async def test_what_happened_on_the_other_side_comes_back(world, assistant, other, elsewhere):
    reported = await assistant.settle("Lend it?")
    await assistant.report(reported, "angel", sentiment="too_early", outcomeNote="Said no")
    begun = await assistant.start("Sell the van?")
    move(world, other)
    await elsewhere.next(begun, lastUtterance="Sell.")
    await elsewhere.end(begun, "devil")
    await elsewhere.report(reported, "devil", sentiment="good", outcomeNote="Lent it after all")
    await elsewhere.call("update_debate", conflictId=begun["conflictId"], nextStep="List it", revisitOn="2099-01-01")
    await elsewhere.start("Buy a bike?")
    assert bring_back(other, world).debates == {"updated": 2, "added": 1}
    assert export(world.engine) == export(other.engine)


async def test_an_older_backup_undoes_nothing_and_counts_nothing_twice(world, assistant):
    reported = await assistant.settle("Lend it?")
    await assistant.report(reported, "angel", outcomeNote="Said no")
    begun = await assistant.start("Sell the van?")
    backup = export(world.engine)
    await assistant.end(begun, "devil", lastUtterance="Sell.")
    await assistant.report(reported, "devil", outcomeNote="Lent it after all")
    await assistant.start("Buy a bike?")
    stored = world.dump()
    restore(world.engine, backup)
    assert world.dump() == stored


async def test_debates_that_retention_dropped_return_without_moving_the_scores(world, assistant):
    for number in range(3):
        await assistant.report(await assistant.settle(f"Swim {number}?"))
    backup = export(world.engine)
    sweep(world.services(history_keep=2, outcome_keep=1).engine)
    restore(world.engine, backup)
    assert export(world.engine) == backup


async def test_a_debate_changed_on_both_sides_keeps_the_stored_verdict_and_every_note(
    world, assistant, other, elsewhere
):
    debate = await assistant.start()
    move(world, other)
    await assistant.end(debate, "angel", lastUtterance="Said here")
    await assistant.report(debate, "angel", outcomeNote="Noted here")
    world.clock.advance(minutes=1)
    await elsewhere.end(debate, "devil", lastUtterance="Said there")
    await elsewhere.report(debate, "devil", outcomeNote="Noted there")
    bring_back(other, world)
    whole, standing = await assistant.whole(debate), await assistant.standing()
    assert (whole["winner"], whole["transcript"][0]["utterance"]) == ("angel", "Said here")
    assert (whole["outcome"]["outcomeNote"], whole["outcome"]["earlierNotes"]) == ("Noted there", ["Noted here"])
    assert (standing["relationship"]["totalConflicts"], standing["track_record"]["totalRecorded"]) == (1, 1)
    assert standing["track_record"]["devilChoiceCount"] == 1


async def test_the_stored_notes_stay_when_both_sides_notes_do_not_fit(world, assistant, other, elsewhere):
    debate = await assistant.settle()
    move(world, other)
    for who, letter in ((assistant, "a"), (assistant, "b"), (elsewhere, "c")):
        world.clock.advance(minutes=1)
        await who.report(debate, outcomeNote=letter * 4_000)
    bring_back(other, world)
    outcome = (await assistant.whole(debate))["outcome"]
    assert (outcome["outcomeNote"], outcome["earlierNotes"]) == ("b" * 4_000, ["a" * 4_000])


async def test_a_longer_history_wins_the_scores_but_every_held_report_stays_counted(world, assistant, other, elsewhere):
    ours = await assistant.settle("Here?", "angel")
    await assistant.report(ours, "angel", sentiment="good")
    for number in range(4):
        await elsewhere.report(await elsewhere.settle(f"Swim {number}?", "devil"), "devil")
    sweep(other.services(history_keep=1).engine)
    bring_back(other, world)
    standing = await assistant.standing()
    assert (standing["relationship"]["totalConflicts"], standing["track_record"]["totalRecorded"]) == (4, 5)
    await assistant.call("forget_debate", conflictId=ours["conflictId"], confirm=True)
    record = (await assistant.standing())["track_record"]
    assert (record["totalRecorded"], record["angelChoiceCount"], record["devilChoiceCount"]) == (4, 0, 4)


async def test_a_bond_keeps_its_own_open_debate_until_that_is_ended(world, assistant, other, elsewhere):
    ours, theirs = await assistant.start("Here?"), await elsewhere.start("There?")
    assert bring_back(other, world).debates == {"left_out": 1}
    assert (await assistant.call("end_inner_conflict"))["conflictId"] == ours["conflictId"]
    assert bring_back(other, world).debates == {"added": 1}
    assert (await assistant.next(theirs))["turn"]["index"] == 2


async def test_an_expired_open_debate_gives_way(world, assistant, other, elsewhere):
    await assistant.start("Here?")
    world.clock.advance(days=8)
    theirs = await elsewhere.start("There?")
    assert bring_back(other, world).erasures == 1
    assert (await assistant.call("continue_conflict_turn"))["conflictId"] == theirs["conflictId"]
    assert "Here?" not in str(world.dump())


@pytest.mark.parametrize("deadline", [None, 0], ids=["purged", "only hidden"])
async def test_a_backup_restores_a_session_that_was_reset_since(world, assistant, deadline):
    await assistant.settle(domain="money")
    await assistant.report(await assistant.settle())
    await assistant.start("Sell the van?")
    backup = export(world.engine)
    reset_session(world.engine, "default", Domain.GENERAL, confirm=True, deadline=deadline)
    restore(world.engine, backup)
    sweep(world.engine)
    assert export(world.engine) == backup
    await assistant.call("clear_database", confirm=True)
    assert world.dump() == {}


async def test_a_room_that_went_on_elsewhere_comes_back(world, assistant, other, elsewhere):
    room = await assistant.open_room()
    world.engine.run(moderating.pause, room)
    await assistant.say(room, "Claude", "Held back")
    backup = export(world.engine)
    restore(other.engine, backup)
    other.engine.run(moderating.resume, room)
    await elsewhere.say(room, "Codex", "Spaces")
    assert bring_back(other, world).rooms == {"updated": 1}
    assert restore(world.engine, backup).rooms == {"unchanged": 1}
    assert export(world.engine) == export(other.engine)


@pytest.mark.parametrize("is_held", [False, True], ids=["posted", "held"])
async def test_a_room_that_went_on_in_both_places_stays_as_stored(world, assistant, other, elsewhere, is_held):
    room = await assistant.open_room()
    if is_held:
        world.engine.run(moderating.pause, room)
    move(world, other)
    await assistant.say(room, "Claude", "Said here")
    world.clock.advance(minutes=1)
    await elsewhere.say(room, "Claude", "Said there")
    stored = world.dump()
    assert move(other, world).rooms == {"left_out": 1}
    assert world.dump() == stored


async def test_a_deleted_room_is_restored_even_before_it_is_purged(world, assistant):
    room = await assistant.open_room()
    for number in range(20):
        await assistant.say(room, ("Claude", "Codex")[number % 2], f"Point {number}")
    backup = export(world.engine)
    moderating.delete(world.engine, room, deadline=0)
    restore(world.engine, backup)
    sweep(world.engine)
    assert export(world.engine) == backup


async def test_a_room_that_changes_during_the_import_is_not_overwritten(world, assistant, other, elsewhere):
    room = await assistant.open_room()
    move(world, other)
    await elsewhere.say(room, "Claude", "Said there")

    def interrupted():
        for line in lines_of(export(other.engine)):
            yield line
            if line.type == "entry":
                world.engine.run(moderating.post, room, "Said here")

    with pytest.raises(Refusal, match="Run the import again"):
        import_lines(world.engine, interrupted())
    assert await assistant.log(room) == [("user", "Said here")]


async def test_a_conclusion_that_was_cleared_elsewhere_does_not_come_back(world, assistant, other):
    room = await assistant.open_room()
    world.engine.run(moderating.complete, room, "Claude", "Tabs")
    move(world, other)
    other.engine.run(moderating.resume, room)
    other.engine.run(moderating.complete, room, "Codex")
    assert bring_back(other, world).rooms == {"updated": 1}
    read = await assistant.read(room)
    assert (read["winner"], read.get("conclusion")) == ("Codex", None)
