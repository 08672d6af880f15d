"""More debates than a test has time to play."""

from core.debate import keys
from core.debate.lookup import find
from core.debate.session_memory import Session

FOR_EVER = dict.fromkeys(("retention_days", "open_stale_days", "history_keep", "outcome_keep"), "never")


def copy_debate(world, debate, count, **changes):
    """Stores `count` later copies of a settled debate, with contexts that begin "Copy 0", "Copy 1" and so on."""
    model = world.engine.run(find, debate["conflictId"]).debate

    def store(work, numbers):
        session = Session.named(work, model.session_id)
        for number in numbers:
            at = model.touched_at + 1 + number
            copy = model.but(id=keys.new_id(model.session_id, at), started_at=at, touched_at=at, **changes)
            session.replace(None, copy.but(context=f"Copy {number} {copy.context}"))

    for first in range(0, count, 20):
        world.engine.run(store, range(first, min(first + 20, count)))
    world.clock.advance(seconds=count / 1000 + 1)
