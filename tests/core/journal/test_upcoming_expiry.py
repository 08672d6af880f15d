import pytest

from core.clock import DAY
from core.journal.overview import entry_of, overview_of
from core.journal.upcoming_expiry import Part
from core.refusal import Refusal
from tests.core.journal.heaps import FOR_EVER, copy_debate


def entry(world, debate, **settings):
    return world.services(**settings).engine.run(entry_of, debate["conflictId"])


def losses(world, debate, **settings):
    return {loss.part: loss.at or loss.after for loss in entry(world, debate, **settings).losses}


def move_to(world, time):
    world.clock.ahead += time - world.clock()


async def test_a_transcript_goes_at_the_time_foretold(world, assistant):
    debate = await assistant.settle()
    at = losses(world, debate)[Part.TRANSCRIPT]
    assert round((at - world.clock()) / DAY) == 14
    move_to(world, at - 60_000)
    assert entry(world, debate).debate.turns
    move_to(world, at)
    assert not entry(world, debate).debate.turns
    assert Part.TRANSCRIPT not in losses(world, debate)


async def test_an_open_debate_goes_at_the_time_foretold(world, assistant):
    debate = await assistant.start()
    ((part, at),) = losses(world, debate).items()
    assert (part, round((at - world.clock()) / DAY)) == (Part.OPEN_DEBATE, 7)
    move_to(world, at)
    with pytest.raises(Refusal):
        entry(world, debate)


async def test_a_debate_counts_down_to_the_history_cap_of_its_own_domain(world, assistant):
    debate = await assistant.settle()
    await assistant.settle(domain="money")
    for left in (3, 2, 1):
        assert losses(world, debate, history_keep=3)[Part.DEBATE] == left
        await assistant.settle()
    with pytest.raises(Refusal):
        entry(world, debate, history_keep=3)


async def test_an_outcome_counts_down_to_its_own_cap(world, assistant):
    debate = await assistant.settle()
    await assistant.report(debate)
    for left in (2, 1):
        assert losses(world, debate, outcome_keep=2)[Part.OUTCOME] == left
        await assistant.report(await assistant.settle())
    assert entry(world, debate, outcome_keep=2).debate.outcome is None


async def test_a_day_to_look_back_holds_all_of_a_debate(world, assistant):
    debate = await assistant.settle()
    await assistant.call("update_debate", conflictId=debate["conflictId"], revisitOn="2099-01-01")
    assert losses(world, debate) == {}


async def test_nothing_is_foretold_for_a_duel_or_when_everything_is_kept(world, assistant):
    settled, duel = await assistant.settle(), await assistant.start()
    await assistant.report(settled)
    assert losses(world, settled, **FOR_EVER) == losses(world, duel, **FOR_EVER) == {}
    await assistant.open_room(conflict_id=duel["conflictId"])
    assert losses(world, duel) == {}


async def test_a_debate_whose_place_under_a_large_cap_is_unknown_gets_no_figure(world, assistant):
    debate = await assistant.settle()
    copy_debate(world, debate, 260)
    assert Part.DEBATE not in losses(world, debate, history_keep=1000)


async def test_a_session_names_the_first_of_each_part_to_go(world, assistant):
    await assistant.settle("Oldest", domain="money")
    await assistant.settle("Deepest", domain="career")
    await assistant.settle("Newest", domain="career")
    await assistant.start("Open")
    first = {loss.part: loss.debate.context for loss in world.engine.run(overview_of, "default").losses}
    assert first == {Part.OPEN_DEBATE: "Open", Part.TRANSCRIPT: "Oldest", Part.DEBATE: "Deepest"}


async def test_a_session_too_long_to_read_at_once_names_no_first_to_go(world, assistant):
    copy_debate(world, await assistant.settle(), 60, context="x" * 19_000)
    overview = world.engine.run(overview_of, "default")
    assert (overview.is_whole, overview.losses) == (False, [])
