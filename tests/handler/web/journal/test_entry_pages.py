import pytest
from playwright.async_api import expect

from core.arena import moderating
from core.debate.enums import Verdict
from core.debate.lookup import find
from tests.handler.web.journal.reading import HOME, path_of, read, words_of
from tests.handler.web.pages.forms import without_nonces
from tests.harness.assistant import SEED
from tests.harness.rigging import Always, set_scores


async def test_a_debate_reads_as_a_chat_with_its_brief_verdict_and_plan(assistant, page):
    debate = await assistant.start(seed=SEED | {"forbidden": ["the divorce"]}, firstSpeaker="angel", intensity="low")
    await assistant.next(debate, lastUtterance="Count it *twice*.", userInterjection="I did count.")
    await assistant.send("continue_conflict_turn", lastUtterance="Jump.", userInterjection="Hmm.")
    await assistant.end(debate, "devil")
    await assistant.call("update_debate", conflictId=debate["conflictId"], nextStep="Ring Jo.", revisitOn="2099-03-04")
    await page.goto(HOME)
    await page.locator(".timeline article").click()
    await expect(page.locator(".bubble")).to_have_text(
        ["Angel Turn 1 Count it twice.", "YouI did count.", "Devil Turn 2 Jump.", "YouHmm."]
    )
    await expect(page.locator(".cases dd")).to_have_text([SEED["angelMust"], SEED["devilMust"]])
    await expect(page.locator("#brief .badge")).to_have_text([*SEED["userDetails"], "the divorce"])
    await expect(page.locator(".verdict .titles")).to_have_text(
        "Devil won Devil’s respect +0.02 Angel’s annoyance +0.03"
    )
    await expect(page.locator("#plan dd")).to_have_text(["Ring Jo.", "Mar 4, 2099"])


async def test_a_role_reversal_is_named_and_each_character_gets_the_others_case(world, client):
    set_scores(world, cooperation=0.8)
    async with world.connect(Always(0)) as assistant:
        debate = await assistant.start(seed=SEED)
    words = await read(client, path_of(debate))
    assert "Roles reversed" in words
    assert f"Angel’s part {SEED['devilMust']} Devil’s part {SEED['angelMust']}" in words


async def test_a_long_dilemma_can_be_read_whole(assistant, client):
    context = " ".join(f"Reason {number}." for number in range(100))
    assert context in await read(client, path_of(await assistant.start(context)))


async def test_no_page_of_an_open_debate_depends_on_its_likely_winner(world, assistant, client):
    debate = await assistant.start()

    def favour(work, winner):
        found = find(work, debate["conflictId"])
        found.save(found.debate.but(likely_winner=winner))

    seen = set()
    for winner in Verdict:
        world.engine.run(favour, winner)
        paths = ("/journal", HOME, path_of(debate), f"{HOME}/decisions.csv", f"{HOME}/decisions.md")
        seen.add(tuple([without_nonces((await client.get(path)).raise_for_status().text) for path in paths]))
    assert len(seen) == 1


async def test_a_verdict_that_nobody_judged_and_a_line_that_was_never_sent_say_so(assistant, client):
    words = await read(client, path_of(await assistant.settle(winner=None)))
    assert "drawn by lot" in words
    assert "did not pass this line on" in words


async def test_a_duel_links_to_its_room_while_there_is_one(world, assistant, client):
    debate = await assistant.start()
    room = await assistant.open_room(conflict_id=debate["conflictId"])
    world.engine.run(moderating.complete, room, "Codex")
    response = await client.get(path_of(debate))
    assert f'href="/rooms/{room}"' in response.text
    assert "Devil won" in words_of(response)
    moderating.delete(world.engine, room, deadline=world.clock() + 60_000)
    response = await client.get(path_of(debate))
    assert room not in response.text
    assert "its room has been deleted" in words_of(response)


async def test_an_outcome_is_recorded_then_changed_and_stays_one_decision(assistant, page):
    await page.goto(path_of(await assistant.settle()))
    for choice, sentiment, note in (
        ("The bold thing", "Too early to tell", "辞了。\nWe shall see"),
        ("The bold thing", "Went well", "Best thing I did"),
    ):
        if await (change := page.get_by_text("Change it or add a note")).count():
            await change.click()
            await expect(page.get_by_label("Too early to tell")).to_be_checked()
        await page.get_by_label(choice).check()
        await page.get_by_label(sentiment).check()
        await page.locator("[name=note]").fill(note)
        await page.get_by_role("button", name="Save the outcome").click()
        await expect(page.locator("#outcome .note p.typed")).to_have_text(note)
    await expect(page.get_by_role("status")).to_have_text("Saved.")
    assert await page.locator(".notes .typed").all_text_contents() == ["辞了。\nWe shall see"]
    record = (await assistant.standing())["track_record"]
    assert (record["totalRecorded"], record["devilChoiceCount"], record["devilGoodCount"]) == (1, 1, 1)


@pytest.mark.parametrize(
    ("form", "problem"),
    [
        ({"note": "Mine"}, "Choose what you did."),
        ({"choice": "both", "note": "Mine"}, "choice must be one of: angel, devil, neither, mixed."),
        ({"choice": "angel", "note": "Mine " * 1000}, "A note holds at most 4,000 characters"),
    ],
)
async def test_a_refused_outcome_names_the_cause_and_gives_the_note_back(assistant, client, form, problem):
    debate = await assistant.settle()
    response = await client.post(f"{path_of(debate)}/outcome", data=form)
    assert response.status_code == 400
    assert problem in words_of(response)
    assert f">{form['note']}</textarea>" in response.text
    assert (await assistant.whole(debate))["outcome"] is None


async def test_an_open_debate_takes_no_outcome(assistant, client):
    path = path_of(await assistant.start())
    assert "Save the outcome" not in await read(client, path)
    response = await client.post(f"{path}/outcome", data={"choice": "angel"})
    assert response.status_code == 400
    assert "this debate is still open" in words_of(response)


async def test_forgetting_needs_confirming(assistant, client):
    debate = await assistant.settle()
    response = await client.post(f"{path_of(debate)}/forget")
    assert response.headers["location"] == path_of(debate)
    assert len(await assistant.debates()) == 1


async def test_forgetting_a_sessions_last_debate_leads_to_a_page_that_still_exists(assistant, client):
    async def forget(debate):
        response = await client.post(f"{path_of(debate)}/forget", data={"confirm": "true"})
        return await read(client, response.headers["location"])

    assert "No debates yet" in await forget(await assistant.start())
    kept, gone = await assistant.settle("Kept?"), await assistant.settle()
    assert "1 debate settled" in await forget(gone)
    assert "No debates yet" in await forget(kept)


async def test_each_headed_line_of_a_turn_is_its_speakers_own_bubble(assistant, page):
    debate = await assistant.start(firstSpeaker="angel")
    said = "😇 Angel: 3*4*5 is 60.\n**😈 Devil:** So?\n😇 天使：算了。\n**Devil:** Try this:\nAngel investors."
    await assistant.end(debate, lastUtterance=said)
    await page.goto(path_of(debate))
    await expect(page.locator(".angel .prose")).to_have_text(["3*4*5 is 60.", "算了。"])
    await expect(page.locator(".devil .prose")).to_have_text(["So?", "Try this: Angel investors."])
