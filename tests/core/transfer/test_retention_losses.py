from core.arena import moderating
from core.transfer.retention_losses import Loss, foresee_losses
from tests.core.transfer.moving import export, lines_of, move


def losses(source, target, **settings):
    return foresee_losses(target.services(**settings).engine, lines_of(export(source.engine)))


async def test_each_setting_counts_what_it_would_drop(world, assistant, other):
    for number in range(3):
        await assistant.report(await assistant.settle(f"Swim {number}?"))
    await assistant.start()
    world.engine.run(moderating.complete, await assistant.open_room())
    world.clock.advance(days=2)
    assert losses(world, other) == losses(world, other, history_keep="never", outcome_keep=3) == {}
    assert losses(world, other, open_stale_days=1) == {Loss.OPEN_DEBATE: 1}
    assert losses(world, other, retention_days=1) == {Loss.TRANSCRIPT: 3}
    assert losses(world, other, history_keep=1) == {Loss.DEBATE: 2}
    assert losses(world, other, outcome_keep=2) == {Loss.OUTCOME: 1}
    assert losses(world, other, arena_retention_days=1) == {Loss.ROOM: 1}


async def test_stored_debates_that_the_file_would_push_out_count_too(world, assistant, other, elsewhere):
    for who in (assistant, assistant, elsewhere, elsewhere):
        await who.settle()
    assert losses(world, other, history_keep=3) == {Loss.DEBATE: 1}
    move(world, other)
    assert losses(world, other, history_keep=4) == {}
