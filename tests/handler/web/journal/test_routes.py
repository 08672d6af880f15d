"""What holds on every page of the journal."""

import pytest
from playwright.async_api import expect

from core.debate.enums import Choice, Domain, Milestone, Sentiment
from handler.web.journal.shared_by_pages import session_path
from handler.web.pages.translation import Words
from tests.handler.web.journal.reading import HOME, path_of
from tests.handler.web.signin.moderator import KEY, signed_in_page, visitor
from tests.harness.http import serving

ACTIONS = ("outcome", "plan", "keep", "settle", "winner", "note", "forget")
OTHER_ACTIONS = ("/journal/log/save", f"{HOME}/delete", "/journal/calendar/make", "/journal/calendar/revoke")
OTHER_PAGES = ("/journal/log", "/journal/calendar", "/journal/calendar/look-backs.ics")
MARKUP = """"'></title></textarea><script>window.ran=1</script><img src=x onerror="window.ran=1">{{7*7}}{0}"""


async def tell_everywhere(assistant, text, session="default"):
    """A debate with this text in every field that a person or a model can fill."""
    seed = {"tension": text, "angelMust": text, "devilMust": text, "userDetails": [text], "forbidden": [text]}
    debate = await assistant.start(text, topic=text, seed=seed, sessionId=session, options=[text, "Not"])
    await assistant.next(debate, lastUtterance=text, userInterjection=text)
    await assistant.end(debate, "devil", summary=text)
    await assistant.call("update_debate", conflictId=debate["conflictId"], nextStep=text, expect=text, confidence=70)
    await assistant.report(debate, outcomeNote=f"{text} at first")
    await assistant.report(debate, outcomeNote=text, option=text, happened="yes", lesson=f"{text} again")
    return debate


async def everything(client, *debates):
    paths = ["/journal", HOME, f"{HOME}/decisions.csv", f"{HOME}/decisions.md", *map(path_of, debates)]
    return "".join([(await client.get(path)).text for path in paths])


async def test_nothing_opens_or_changes_without_the_sign_in(world, assistant):
    path = path_of(await assistant.settle())
    before = world.dump()
    with serving(world.services(moderator_key=KEY, http_token="connector")) as url:
        async with visitor(url) as client:
            client.headers["authorization"] = "Bearer connector"
            responses = [await client.get(it) for it in ("/journal", HOME, f"{HOME}/decisions.csv", path, *OTHER_PAGES)]
            for action in (*(f"{path}/{it}" for it in ACTIONS), *OTHER_ACTIONS):
                responses.append(await client.post(action, data={"choice": "angel", "confirm": "true"}))
    assert {response.status_code for response in responses} == {401}
    assert world.dump() == before


async def test_reading_and_a_form_from_another_site_change_nothing(world, assistant, client):
    debate = await assistant.settle()
    before = world.dump()
    await everything(client, debate)
    for action in ("outcome", "forget"):
        form, headers = {"choice": "angel", "confirm": "true"}, {"sec-fetch-site": "cross-site"}
        assert (await client.post(f"{path_of(debate)}/{action}", data=form, headers=headers)).status_code == 403
    assert world.dump() == before


async def test_markup_in_any_text_stays_text_even_without_the_content_policy(assistant, browser, url):
    debate = await tell_everywhere(assistant, MARKUP, session=MARKUP)
    home = session_path(MARKUP)
    async with signed_in_page(browser, url, bypass_csp=True) as page:
        for path, least in (("/journal", 2), (home, 3), (f"{home}?q={MARKUP}", 3), (path_of(debate), 13)):
            await page.goto(path)
            assert (await page.locator("main").text_content()).count("<script>window.ran=1</script>") >= least
            assert await page.locator("main :is(script, img)").count() == 0
            assert await page.evaluate("window.ran") is None


@pytest.mark.both_stores
async def test_a_forgotten_debates_text_is_on_no_page_or_download(assistant, client, page):
    secret, kept = await tell_everywhere(assistant, "Sell the zeppelin?"), await assistant.settle("Sell the van?")
    assert "zeppelin" in await everything(client, kept)
    await page.goto(path_of(secret))
    await page.get_by_text("Forget this debate…").click()
    await page.get_by_role("button", name="Yes, forget it for good").click()
    await expect(page.get_by_role("status")).to_have_text("The entry is forgotten.")
    await expect(page.locator("#tracks")).to_contain_text("0 outcomes")
    left = await everything(client, secret, kept)
    assert "zeppelin" not in left
    assert "Sell the van?" in left


@pytest.mark.parametrize("settings", [{"history_keep": 2, "outcome_keep": 1}])
async def test_what_has_expired_is_not_shown_though_no_sweep_has_run(world, assistant, client):
    capped = await assistant.settle("Gone: past the cap")
    aged = await assistant.end(await assistant.start("Kept question"), "angel", lastUtterance="Gone: a line")
    await assistant.report(aged, outcomeNote="Gone: a note")
    await assistant.report(await assistant.settle(), outcomeNote="Kept note")
    stale = await assistant.start("Gone: left open")
    world.clock.advance(days=15)
    shown = await everything(client, capped, aged, stale)
    assert "Gone:" not in shown
    for words in ("Kept question", "Kept note", "The transcript has expired.", "outcome that you recorded has expired"):
        assert words in shown
    assert str(world.dump()).count("Gone:") >= 4


@pytest.mark.parametrize(
    ("locale", "heading", "verdict"),
    [("en-GB", "Journal", "Devil won"), ("zh-CN", "决策日志", "恶魔获胜"), ("vi", "Nhật ký", "Ác quỷ thắng")],
)
async def test_every_page_fits_a_phone_in_each_language(assistant, browser, url, locale, heading, verdict):
    debate = await tell_everywhere(assistant, "x" * 200, session="y" * 200)
    async with signed_in_page(browser, url, locale=locale, viewport={"width": 320, "height": 640}) as page:
        for path, words in (
            ("/journal", heading),
            (session_path("y" * 200), verdict),
            (path_of(debate), verdict),
            *((it, "") for it in OTHER_PAGES[:2]),
        ):
            await page.goto(path)
            await page.locator("details").evaluate_all("all => all.forEach(it => it.open = true)")
            await expect(page.locator("main")).to_contain_text(words)
            assert await page.evaluate("document.documentElement.scrollWidth") == 320


def test_every_word_of_the_vocabulary_has_a_label():
    kinds = {"domain": Domain, "choice": Choice, "chose": Choice, "sentiment": Sentiment, "milestone": Milestone}
    keys = [f"{kind}.{member}" for kind, members in kinds.items() for member in members]
    assert [key for key in keys if key not in Words("journal", "en")] == []
