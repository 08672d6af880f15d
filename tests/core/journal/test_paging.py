from core.debate.session_memory import Session
from core.journal.paging import Stretch
from tests.core.journal.heaps import copy_debate


def stretches(world, **settings):
    engine, after = world.services(**settings).engine, None
    while True:
        stretch = Stretch(Session.named(engine.work(), "default"), after, newest_first=False)
        yield [debate.context for debate in stretch]
        if not (after := stretch.rest):
            return


async def test_stretches_of_500_give_each_debate_once_in_order(world, assistant):
    copy_debate(world, await assistant.settle("Go?"), 520)
    first, second = stretches(world, history_keep="never")
    assert len(first) == 500
    assert first + second == ["Go?", *(f"Copy {number} Go?" for number in range(520))]


async def test_expired_debates_are_left_out_and_still_end_a_stretch(world, assistant):
    copy_debate(world, await assistant.settle("Go?"), 520)
    assert list(stretches(world, history_keep=2)) == [[], ["Copy 518 Go?", "Copy 519 Go?"]]


async def test_long_debates_end_a_stretch_at_a_million_bytes(world, assistant):
    copy_debate(world, await assistant.settle(), 20, context="借" * 19_000)
    assert [len(stretch) for stretch in stretches(world)] == [19, 2]
