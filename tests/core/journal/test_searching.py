import pytest

from core.journal import search_shortlist, searching
from tests.core.journal.heaps import FOR_EVER, copy_debate
from tests.harness.assistant import SEED


async def every_page(assistant, **arguments):
    pages = [await assistant.call("find_debates", **arguments)]
    while cursor := pages[-1].get("cursor"):
        pages.append(await assistant.call("find_debates", **arguments, cursor=cursor))
    return [debate["context"] for page in pages for debate in page["debates"]]


@pytest.mark.both_stores
async def test_debates_list_newest_first_across_domains_with_filters(world, assistant):
    van = await assistant.settle("Sell the van?", "devil", domain="money")
    await assistant.call("update_debate", conflictId=van["conflictId"], nextStep="Get a quote")
    await assistant.report(van, "devil", sentiment="good")
    await assistant.start("Run a marathon?", domain="health")
    marathon, listed = await assistant.debates()
    assert (marathon["status"], marathon["winner"], marathon["outcome"]) == ("open", None, None)
    assert (listed["date"], listed["winner"], listed["nextStep"]) == (world.clock.day(), "devil", "Get a quote")
    assert listed["outcome"]["sentiment"] == "good"
    assert await assistant.debates(status="open") == await assistant.debates(domain="health") == [marathon]
    assert await assistant.debates(status="settled") == [listed]


@pytest.mark.both_stores
@pytest.mark.parametrize("query", [None, "boats"])
async def test_pages_give_each_debate_once(assistant, monkeypatch, query):
    monkeypatch.setattr(searching, "WINDOW_DEBATES", 12)
    contexts = [f"Buy boat {number}?" for number in range(25)]
    for context in contexts:
        await assistant.settle(context)
    assert await every_page(assistant, query=query) == contexts[::-1]


async def test_an_empty_page_with_more_behind_it_says_to_go_on(assistant, monkeypatch):
    monkeypatch.setattr(searching, "WINDOW_DEBATES", 1)
    for context in ("Sell the van?", "Get a puppy?"):
        await assistant.settle(context)
    assert "cursor" in (await assistant.call("find_debates", query="van"))["message"]
    assert await every_page(assistant, query="van") == ["Sell the van?"]


async def test_a_made_up_cursor_is_refused(assistant):
    assert "cursor" in (await assistant.refusal("find_debates", cursor="page 2"))["message"]


async def test_a_search_that_finds_nothing_names_the_session(assistant):
    await assistant.settle("Sell the van?")
    found = await assistant.call("find_debates", sessionId="work", query="van")
    assert (found["debates"], "'work'" in found["message"]) == ([], True)


async def test_seeds_and_notes_are_searched_too(assistant):
    await assistant.report(await assistant.settle("Now or never?", seed=SEED), outcomeNote="Marguerite was thrilled")
    await assistant.settle("Sell the van?")
    assert (
        await every_page(assistant, query="sourdough")
        == await every_page(assistant, query="marguerite")
        == ["Now or never?"]
    )


async def test_a_list_gives_a_short_context_and_an_id_gives_all_that_is_needed_to_go_on(assistant):
    context = "It is a long story. " * 100 + "Should I go?"
    debate = await assistant.start(context, seed=SEED)
    second = await assistant.next(debate, lastUtterance="Go.", userInterjection="But the cat")
    (listed,), whole = await assistant.debates(), await assistant.whole(debate)
    assert len(listed["context"]) <= 200
    assert listed["context"].endswith("Should I go?")
    assert (whole["context"], whole["turn"], whole["brief"]["angelMust"]) == (
        context,
        second["turn"],
        SEED["angelMust"],
    )
    assert whole["transcript"][0]["utterance"] == "Go."
    assert all(
        words in whole["performance_instructions"] for words in ("one turn per call", "But the cat", "afterTurn=2")
    )


@pytest.mark.parametrize(
    ("question", "remark"),
    [
        ("Should I quit my job tomorrow?", "I ended up quitting"),
        ("表哥想跟我借两万块钱，要不要借？", "那笔钱我还是借了"),
    ],
)
async def test_a_passing_remark_finds_its_debate_among_two_hundred(world, question, remark):
    things = [
        "a kayak",
        "a piano",
        "a telescope",
        "the flat",
        "a sofa",
        "一辆车",
        "一台相机",
        "新手机",
        "一只猫",
        "那套房",
    ]
    forms = [
        "Should I buy {}?",
        "Is it time to sell {}?",
        "I ended up wanting {}",
        "要不要花钱买{}？",
        "还是把{}卖了？",
    ]
    domains = ["career", "money", "relationships", "health", "general"]
    async with world.connect() as earlier:
        wanted = await earlier.settle(question, domain="money")
        for number in range(199):
            await earlier.settle(forms[number % 5].format(things[number // 5 % 10]), domain=domains[number % 5])
    async with world.connect() as later:
        found = (await later.debates(query=remark))[0]
        assert (await later.report(found, "devil"))["recorded"]["conflictId"] == wanted["conflictId"]


ON_SCREEN = {
    "Will": "Lend Will the ladder?",
    "May": "Marry in May?",
    "US": "Move to the US?",
    "IT": "Retrain for IT?",
    "Go": "Rewrite the service in Go?",
    "C++": "Learn C++ properly?",
    "debate": "Join the debate club?",
    "baker": "Open a bakery?",
    "bike": "Sell the motorbike?",
    "that bike of mine": "Sell the motorbike?",
    "lending to Will": "Lend Will the ladder?",
    "da nang": "Có nên đi Đà Nẵng?",
    "I bought it": "Buy the telescope for $2,150?",
    "2150": "Buy the telescope for $2,150?",
    "the puppy": "Adopt a dog?",
    "钢琴": "要不要賣掉鋼琴？",
    "🎻": "Take up the 🎻?",
}


@pytest.mark.parametrize("is_long", [False, True])
async def test_any_word_on_the_screen_finds_its_debate_first_however_much_came_after(world, monkeypatch, is_long):
    monkeypatch.setattr(search_shortlist, "ROUND", 8 if is_long else 500)
    async with world.connect(**FOR_EVER) as assistant:
        for context in dict.fromkeys(ON_SCREEN.values()):
            await assistant.settle(context)
        copy_debate(world, await assistant.settle("It may be that they will let us go. Lend a hand with business?"), 40)
        found = {query: (await assistant.debates(query=query))[0]["context"] for query in ON_SCREEN}
    assert found == ON_SCREEN


async def test_a_long_journal_gives_every_match_once(world, monkeypatch):
    monkeypatch.setattr(search_shortlist, "ROUND", 8)
    async with world.connect(**FOR_EVER) as assistant:
        copy_debate(world, await assistant.settle("Varnish the boat?"), 24)
        copy_debate(world, await assistant.settle("Learn Welsh?"), 24)
        found = await every_page(assistant, query="boats")
    assert len(set(found)) == len(found) == 25


async def test_the_chat_is_searched_for_as_long_as_it_is_kept(world, assistant):
    debate = await assistant.start("Sell the van?")
    await assistant.next(debate, lastUtterance="Think of the gearbox.", userInterjection="Ottoline needs it")
    await assistant.end(debate, "angel")
    assert await every_page(assistant, query="gearbox") == await every_page(assistant, query="ottoline") != []
    world.clock.advance(days=15)
    assert await every_page(assistant, query="gearbox") == []


async def test_a_short_word_is_looked_for_inside_others_only_as_a_last_resort(assistant):
    await assistant.settle("Take advantage of it?")
    assert await every_page(assistant, query="van") == ["Take advantage of it?"]
    await assistant.settle("Paint the van?")
    assert await every_page(assistant, query="van") == ["Paint the van?"]


async def test_a_full_page_has_no_cursor_when_nothing_older_passes_the_filters(world, assistant):
    await assistant.settle(domain="health")
    copy_debate(world, await assistant.settle(domain="money"), 9)
    found = await assistant.call("find_debates", domain="money")
    assert (len(found["debates"]), "cursor" in found) == (10, False)


async def test_with_no_match_the_newest_few_come_under_a_key_of_their_own(assistant):
    for context in (*(f"Pregunta {number}" for number in range(6)), "¿Llamo a mi madre?"):
        await assistant.settle(context)
    found = await assistant.call("find_debates", query="mi mamá")
    assert (found["debates"], len(found["newest"]), found["newest"][0]["context"]) == ([], 5, "¿Llamo a mi madre?")
    assert "newest" not in await assistant.call("find_debates", query="madre")
