from random import Random

import pytest
from playwright.async_api import expect

from tests.harness.assistant import SEED

QUIT = "Should I quit my job tomorrow?"
MARKUP = '<img src=x onerror="document.title=1"><script>document.title=1</script>'


async def meters(card):
    read = "meters => meters.map(it => [it.ariaLabel, Number(it.ariaValueNow)])"
    return dict(await card.get_by_role("meter").evaluate_all(read))


async def test_the_first_turn_shows_the_speaker_the_turn_the_disagreement_and_a_new_bond(host):
    card = await host.show("start_debate", context=QUIT, seed=SEED, firstSpeaker="angel")
    await expect(card.locator("hgroup")).to_have_text("Angel has the floorTurn 1 of 4")
    await expect(card).to_contain_text(SEED["tension"])
    assert await meters(card) == {
        "Angel’s respect": 0.5,
        "Devil’s respect": 0.5,
        "Angel’s annoyance": 0.2,
        "Devil’s annoyance": 0.2,
        "Cooperation": 0.3,
    }


async def test_a_later_turn_shows_progress_and_invents_no_scores(host, assistant):
    await assistant.start(firstSpeaker="angel", intensity="low")
    card = await host.show("continue_conflict_turn", afterTurn=1)
    await expect(card.locator("hgroup")).to_have_text("Devil has the floorTurn 2 of 2")
    await expect(card).to_contain_text("Last word")
    assert await card.locator(".turns i").evaluate_all("marks => marks.map(it => it.className)") == ["past", "now"]
    assert await meters(card) == {}


@pytest.mark.parametrize(
    ("winner", "title", "score", "value"),
    [
        ("angel", "Angel wins", "Angel’s respect", 0.52),
        ("devil", "Devil wins", "Angel’s annoyance", 0.23),
        ("draw", "A draw", "Cooperation", 0.35),
    ],
)
async def test_the_verdict_comes_with_the_scores_that_it_moved(host, assistant, winner, title, score, value):
    await assistant.start()
    card = await host.show("end_inner_conflict", winner=winner)
    await expect(card.locator("hgroup")).to_have_text(f"{title}1 turn · Debate no. 1")
    assert (await meters(card))[score] == value
    await expect(card.get_by_role("listitem")).to_have_count(0)


async def test_a_verdict_drawn_by_lot_says_so_and_stands_against_a_second_one(host, assistant):
    drawn = await assistant.end(await assistant.start())
    card = await host.show("end_inner_conflict", winner="devil" if drawn["winner"] == "angel" else "angel")
    await expect(card.get_by_role("listitem")).to_have_text(["Unjudged: drawn by lot", "The first verdict stands"])


async def test_a_milestone_is_named(host, assistant):
    for _ in range(4):
        await assistant.settle(winner="devil")
    await assistant.start()
    card = await host.show("end_inner_conflict", winner="devil")
    await expect(card.get_by_role("listitem")).to_have_text(["🏆 Five in a row for Devil"])


async def test_reversed_roles_are_announced(host, world, assistant):
    class Lucky(Random):
        def random(self):
            return 0.0

    for _ in range(9):
        await assistant.settle(winner="draw")
    async with world.connect(Lucky()) as lucky:
        host.client = lucky.client
        card = await host.show("start_debate", context=QUIT)
    await expect(card.get_by_role("listitem")).to_have_text(["Roles reversed"])


@pytest.mark.parametrize(
    ("tool", "argument"), [("start_debate", "context"), ("continue_conflict_turn", "userInterjection")]
)
async def test_a_care_response_shows_no_characters_and_no_scores(host, assistant, tool, argument):
    await assistant.start()
    card = await host.show(tool, **{argument: "Should I stop taking my insulin?"})
    assert host.answer["staged"] is False
    await expect(card).to_have_text("This deserves a plain, careful answer.")
    assert await card.locator("*").count() == 1


async def test_nothing_is_shown_before_the_result(host):
    card = await host.mount()
    await host.send("sendToolInput", {"arguments": {"context": "Should I stop taking my insulin?"}})
    await host.page.wait_for_function("document.querySelector('iframe').offsetHeight === 0")
    await expect(card).to_be_empty()


async def test_a_refusal_is_put_in_the_persons_terms_with_the_servers_message_beneath(host):
    card = await host.show("continue_conflict_turn")
    await expect(card.locator("> p")).to_have_text("No debate is under way.")
    await card.get_by_text("Details").click()
    await expect(card.get_by_text(host.answer["message"])).to_be_visible()


@pytest.mark.parametrize("content", [[{"type": "text", "text": MARKUP}], [{"type": "text", "text": "null"}], []])
async def test_an_error_of_the_hosts_own_is_shown_as_a_failure(host, content):
    card = await host.mount()
    await host.send("sendToolResult", {"content": content, "isError": True})
    await expect(card.locator("> p")).to_have_text("That step did not go through.")
    assert await card.locator("img, script").count() == 0


async def test_a_cancelled_call_says_so(host):
    card = await host.mount()
    await host.send("sendToolCancelled", {"reason": "user action"})
    await expect(card).to_have_text("Cancelled.")


async def test_markup_in_a_seed_stays_text(host):
    card = await host.show("start_debate", context=QUIT, seed=SEED | {"tension": MARKUP})
    await expect(card.locator(".question")).to_have_text(MARKUP)
    assert await card.locator("img, script").count() == 0


@pytest.mark.parametrize(
    ("locale", "title", "figure"),
    [("zh-Hans-CN", "恶魔获胜", "0.52"), ("vi-VN", "Ác quỷ thắng", "0,52"), ("fr-FR", "Devil wins", "0.52")],
)
async def test_it_speaks_the_hosts_language_or_else_english(host, assistant, locale, title, figure):
    await assistant.start()
    card = await host.show("end_inner_conflict", host={"locale": locale}, winner="devil")
    await expect(card.get_by_role("heading")).to_have_text(title)
    await expect(card).to_contain_text(figure)
    await expect(card).not_to_contain_text("undefined")


async def test_it_follows_the_host_through_a_change_of_theme_colours_and_language(host):
    card = await host.show("start_debate", host={"theme": "light"}, context=QUIT, firstSpeaker="devil")
    await expect(card).to_have_css("background-color", "rgb(255, 255, 255)")
    await host.send("sendHostContextChange", {"locale": "zh-TW"})
    await host.send("sendHostContextChange", {"theme": "dark"})
    await expect(card).not_to_have_css("background-color", "rgb(255, 255, 255)")
    await host.send("sendHostContextChange", {"styles": {"variables": {"--color-background-primary": "#010203"}}})
    await expect(card).to_have_css("background-color", "rgb(1, 2, 3)")
    await expect(card.get_by_role("heading")).to_have_text("恶魔发言")


async def test_it_reports_its_height_and_fits_a_narrow_frame(host):
    card = await host.show("start_debate", context=QUIT, seed=SEED | {"tension": "x" * 900}, intensity="high")
    for width in (600, 280):
        await host.page.set_viewport_size({"width": width, "height": 800})
        fits = """width => innerWidth <= width && document.documentElement.scrollWidth <= innerWidth
            && Math.abs(innerHeight - document.querySelector('main').offsetHeight) <= 1"""
        await host.page.frames[-1].wait_for_function(fits, arg=width)
        assert (await card.bounding_box())["height"] < 320


async def test_it_answers_the_hosts_requests(host):
    await host.mount()
    assert await host.send("teardownResource", {}) == {}
    assert await host.send("request", {"method": "ping"}) == {}
    assert await host.page.evaluate("bridge.request({method: 'tools/list'}).catch(error => error.code)") == -32601


async def test_it_listens_only_to_its_host(host):
    card = await host.show("start_debate", context=QUIT, firstSpeaker="devil")
    await card.evaluate("""() => new Promise(resolve => {
        addEventListener('message', () => resolve());
        postMessage({jsonrpc: '2.0', method: 'ui/notifications/tool-cancelled', params: {}}, '*');
    })""")
    await expect(card.get_by_role("heading")).to_have_text("Devil has the floor")


async def test_a_painful_matter_has_no_characters_or_meters_and_shows_its_options_and_summary(host):
    options = ["Larchfield", MARKUP]
    card = await host.show("start_debate", context="Should Mum move?", stakes="painful", options=options)
    await expect(card.get_by_role("listitem")).to_have_text(options)
    assert (await meters(card), "Devil" in await card.inner_text()) == ({}, False)
    card = await host.show("end_inner_conflict", winner="devil", summary="Keeping her safe keeps the promise.")
    await expect(card).to_contain_text("Nothing is scored.Keeping her safe keeps the promise.")
    assert await meters(card) == {}
