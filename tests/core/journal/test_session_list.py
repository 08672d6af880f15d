import pytest

from core.debate.keys import tag_of
from core.journal.session_list import find_session, list_sessions


def names(world, after=None):
    page = world.engine.run(list_sessions, after)
    return [cover.session_id for cover in page.covers], page.rest


@pytest.mark.both_stores
async def test_pages_give_each_session_once_with_the_default_first(world, assistant):
    wanted = ["default", *(f"Session {number:02}" for number in range(22))]
    for name in wanted:
        await assistant.start(sessionId=name)
    first, rest = names(world)
    second, end = names(world, rest)
    assert (first[0], end) == ("default", None)
    assert first + second == wanted


async def test_a_cover_counts_every_domain_and_names_the_latest_verdict(world, assistant):
    await assistant.report(await assistant.settle("First", domain="money"))
    world.clock.advance(minutes=1)
    await assistant.settle("Second", domain="career")
    await assistant.open_room(conflict_id=(await assistant.start(domain="health"))["conflictId"])
    await assistant.start()
    cover = world.engine.run(find_session, tag_of("default"))
    assert (cover.settled, cover.open, cover.outcomes, cover.latest.context) == (2, 2, 1, "Second")


async def test_a_session_whose_only_debate_has_expired_is_neither_listed_nor_found(world, assistant):
    await assistant.start(sessionId="brief")
    world.clock.advance(days=8)
    assert names(world) == ([], None)
    assert world.engine.run(find_session, tag_of("brief")) is None
    assert world.engine.run(find_session, tag_of("never used")) is None


async def test_counts_leave_out_what_was_forgotten_and_an_empty_session_leaves_the_list(world, assistant):
    entries = [await assistant.settle(), await assistant.settle(stakes="painful")]
    entries.append(await assistant.call("log_decision", context="Go?", choice="Go"))
    counts = []
    for entry in entries:
        cover = world.engine.run(find_session, tag_of("default"))
        counts.append((cover.settled, cover.logged))
        await assistant.call("forget_debate", conflictId=entry["conflictId"], confirm=True)
    assert (counts, names(world)) == ([(2, 1), (1, 1), (0, 1)], ([], None))
