import pytest

from core.debate.enums import Choice
from core.debate.hiding_expired import visible_debates
from core.debate.outcomes import record_outcome
from core.debate.session_memory import Session

TOOLS = pytest.mark.parametrize("tool", ["continue_conflict_turn", "end_inner_conflict"])


@TOOLS
async def test_with_no_debate_there_is_nothing_to_act_on(assistant, tool):
    assert (await assistant.refusal(tool))["error"] == "no_active_conflict"


@TOOLS
@pytest.mark.both_stores
@pytest.mark.parametrize("unknown", ["nonsense", "0123456789abcdef-0123456789abcdef0", "' OR 1=1 --", "😈" * 200])
async def test_an_unknown_id_is_not_found(assistant, tool, unknown):
    await assistant.start()
    assert (await assistant.refusal(tool, conflictId=unknown))["error"] == "conflict_not_found"


async def test_an_id_alone_is_enough_in_any_case_but_not_with_another_session(assistant):
    debate_id = (await assistant.start(sessionId="work"))["conflictId"]
    refusal = await assistant.refusal("end_inner_conflict", conflictId=debate_id, sessionId="default")
    assert refusal["error"] == "conflict_not_found"
    assert (await assistant.call("end_inner_conflict", conflictId=f" {debate_id.upper()} "))["conflictId"] == debate_id


@pytest.mark.both_stores
async def test_without_an_id_a_repeated_end_never_settles_another_domains_debate(assistant):
    career, money = await assistant.start(domain="career"), await assistant.start(domain="money")
    await assistant.next(career)
    first, second = [await assistant.call("end_inner_conflict", winner="angel") for _ in range(2)]
    assert first == second
    assert first["conflictId"] == career["conflictId"]
    assert first["stillOpen"] == [{"conflictId": money["conflictId"], "domain": "money"}]
    assert (await assistant.refusal("continue_conflict_turn"))["stillOpen"] == first["stillOpen"]
    assert (await assistant.scores(domain="money"))["totalConflicts"] == 0


async def test_the_oldest_kept_debate_is_found_by_a_report_that_races_its_own_repeat(world, monkeypatch):
    async with world.connect(history_keep=1) as assistant:
        debate_id = (await assistant.settle())["conflictId"]
    engine, rival = (world.services(history_keep=1).engine for _ in range(2))
    page = engine.store.page

    def overtaken(*arguments, **options):
        rival.run(record_outcome, debate_id, Choice.DEVIL)
        return page(*arguments, **options)

    monkeypatch.setattr(engine.store, "page", overtaken)
    assert engine.run(record_outcome, debate_id, Choice.DEVIL).track_record.total == 1


async def test_a_program_can_list_the_debates_that_have_not_expired(world, assistant):
    await assistant.start("Paint the shed?", domain="money")
    await assistant.settle("Sell the van?")
    world.clock.advance(days=8)
    listed = world.engine.run(lambda work: list(visible_debates(Session.named(work, "default"))))
    assert [debate.context for debate in listed] == ["Sell the van?"]
