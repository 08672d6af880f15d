import pytest

from core.debate import keys, recall_index
from core.debate.session_memory import Session

JOINING = "Should I join Northwind as a data engineer?"


async def recalled(assistant, context="Should I leave Northwind?", **arguments):
    return (await assistant.start(context, **arguments))["performance_instructions"]


@pytest.mark.both_stores
async def test_a_name_brings_back_a_debate_from_another_domain_with_its_reasons_and_regret(world, assistant):
    joined = await assistant.end(await assistant.start(JOINING, domain="career"), summary="The equity won it.")
    await assistant.report(joined, "devil", sentiment="regret", outcomeNote="On call every weekend")
    for number in range(7):
        await assistant.settle(f"Should I leave my job at shop {number}?", domain="career")
    world.clock.advance(days=90)
    started = await assistant.start("should i leave northwind?", domain="money")
    assert started["continuity"] == {"hasPrior": True}
    for words in (JOINING, "The equity won it.", "regretted", "On call every weekend"):
        assert words in started["performance_instructions"]
    assert "earlier decision" in (await assistant.end(started))["performance_instructions"]


async def test_a_summary_outlives_the_transcript_and_its_facts_are_recalled(world, assistant):
    started = await assistant.start("Should I take the offer?")
    await assistant.end(started, lastUtterance="Sign it.")
    await assistant.end(started, summary="It came down to working for Priyanka.")
    world.clock.advance(days=30)
    whole = await assistant.whole(started)
    assert (whole["transcript"], whole["summary"]) == ([], "It came down to working for Priyanka.")
    assert "the offer" in await recalled(assistant, "Do I go to dinner with Priyanka?")


async def test_chinese_is_recalled_by_its_names(assistant):
    joined = await assistant.settle("要不要跳槽去星河科技？", options=["去星河", "留下"])
    await assistant.report(joined, None, option="1")
    await assistant.settle("要不要养猫？")
    assert "«去星河»" in await recalled(assistant, "星河科技让我转去成都，答应吗？", domain="career")


async def test_an_unrelated_debate_or_another_sessions_is_never_brought_up(assistant):
    await assistant.report(await assistant.settle("Should I get a puppy?"), sentiment="good")
    await assistant.settle(JOINING, sessionId="other")
    assert "brought you" not in await recalled(assistant)


@pytest.mark.parametrize("stakes", [None, "small", "real", "painful"])
async def test_a_painful_debate_is_brought_up_only_under_another(assistant, stakes):
    await assistant.settle("Is it time to let Biscuit be put to sleep?", stakes="painful")
    opening = await recalled(assistant, "Should I frame the photo of Biscuit?", stakes=stakes)
    assert ("put to sleep" in opening) == (stakes == "painful")


@pytest.mark.parametrize("tool", ["forget_debate", "reset_relationship"])
async def test_a_deleted_debate_leaves_no_word_in_the_index(world, assistant, tool):
    joined = await assistant.settle(JOINING)
    await assistant.call(tool, confirm=True, **({"conflictId": joined["conflictId"]} if "forget" in tool else {}))
    assert "northwind" not in str(world.dump()).lower()


async def test_an_expired_debate_gives_way_to_the_next_closest(world, assistant):
    await assistant.settle("Should I buy shares in Northwind?", domain="money")
    await assistant.settle("Should I leave Northwind?")
    await assistant.settle("Should I get a puppy?")
    async with world.connect(history_keep=1) as later:
        assert "shares" in await recalled(later)


async def test_a_full_index_keeps_names_and_outcomes_longest(assistant, monkeypatch):
    monkeypatch.setattr(recall_index, "PAGES", 1)
    monkeypatch.setattr(recall_index, "PAGE_SIZE", 4)
    await assistant.report(await assistant.settle("Should I sell the van?"), sentiment="good")
    for context in (JOINING, "Should I paint the shed?", *(f"Should I bake cake {number}?" for number in range(4))):
        await assistant.settle(context)
    openings = [await recalled(assistant, f"And {thing}?") for thing in ("the van", "Northwind", "the shed")]
    assert ["brought you" in opening for opening in openings] == [True, True, False]


async def test_debates_that_were_stored_without_an_index_are_recalled(world, assistant):
    await assistant.settle(JOINING, domain="career")

    def drop_the_index(work):
        session = Session.named(work, "default")
        session.set_stage(session.stage.but(is_indexed=False))
        for record in work.records(session.stage.partition, keys.RECALL):
            work.delete(record.key)

    world.engine.run(drop_the_index)
    assert JOINING in await recalled(assistant)
    assert JOINING in await recalled(assistant, "Should I sue Northwind?")
