"""Whatever the tools can do to an entry, done through its page as a browser without JavaScript would."""

import re

import pytest

from infra.older.detection import COPY_SUFFIX
from tests.handler.web.journal.reading import HOME, path_of, read, words_of
from tests.handler.web.pages.forms import form_at, form_in, forms_in

DECISION = {"context": "Join Northwind?", "choice": "Join", "reasons": "Short commute", "expect": "Still there in June"}


async def send(client, debate, action, **typed):
    response = await (await form_at(client, path_of(debate), action)).send(client, **typed)
    assert response.status_code == 303, words_of(response)
    return response


async def test_a_decision_is_logged_once_and_its_look_back_shows_the_forecast_before_it_asks(world, assistant, client):
    form = await form_at(client, "/journal/log", "save")
    for _ in range(2):
        await form.send(client, **DECISION, confidence="80%", revisit_on=world.clock.day(days=2), domain="career")
    (entry,) = await assistant.debates()
    assert {name: entry[name] for name in DECISION} == DECISION
    world.clock.advance(days=2)
    words = await read(client, path_of(entry))
    order = ["Short commute", "Still there in June 80% sure", "Did what you expected happen?", "What did you learn?"]
    assert sorted(order, key=words.index) == order
    await send(client, entry, "outcome", happened="no", lesson="Ask about the manager")
    assert (await assistant.standing())["forecasts"] == {"count": 1, "brier": 0.64}
    assert "What you have learned Ask about the manager" in await read(client, HOME)


@pytest.mark.parametrize(
    ("typed", "problem"),
    [
        ({"confidence": "100"}, "from 1 to 99, such as 70"),
        ({"confidence": "0"}, "from 1 to 99, such as 70"),
        ({"revisit_on": "soon"}, "such as 2030-03-01"),
        ({"choice": " "}, "“What did you decide?” needs an answer"),
        ({"expect": "", "confidence": "70"}, "Say what you expect"),
        ({"choice": "I am going to kill myself"}, "talk to someone you trust"),
    ],
)
async def test_a_refused_decision_says_why_and_keeps_what_was_typed(assistant, client, typed, problem):
    response = await (await form_at(client, "/journal/log", "save")).send(client, **DECISION | typed)
    assert (response.status_code, problem in words_of(response)) == (400, True)
    kept = form_in(response, "save").fields
    assert {name: kept[name] for name in DECISION | typed} == {k: v.strip() for k, v in (DECISION | typed).items()}
    assert await assistant.debates() == []


async def test_a_plan_is_set_changed_and_cleared_but_a_stale_page_clears_nothing(world, assistant, client):
    debate, day = await assistant.settle(), world.clock.day(days=9)
    stale = await form_at(client, path_of(debate), "plan")
    await send(client, debate, "plan", next_step="Ring Jo", revisit_on=day, expect="She agrees", confidence="0.6")
    await stale.send(client)
    (entry,) = await assistant.debates()
    assert (entry["nextStep"], entry["revisitOn"], entry["expect"], entry["confidence"]) == (
        "Ring Jo",
        day,
        "She agrees",
        60,
    )
    await send(client, debate, "plan", next_step="", revisit_on="", expect="", confidence="")
    (entry,) = await assistant.debates()
    assert (entry["nextStep"], {"revisitOn", "expect"} & set(entry)) == (None, set())
    assert "Ring Jo" not in str(world.dump())


async def test_a_page_from_before_the_answer_cannot_change_the_forecast(assistant, client):
    entry = await assistant.call("log_decision", **DECISION, confidence=90)
    stale = await form_at(client, path_of(entry), "plan")
    await send(client, entry, "outcome", happened="no")
    assert "has been answered" in words_of(await stale.send(client, confidence="10"))
    await send(client, entry, "plan", next_step="Update my CV")
    assert (await assistant.whole(entry))["confidence"] == 90


async def test_keeping_an_entry_takes_its_dates_away_until_it_is_let_go(assistant, client):
    debate = await assistant.settle()
    await send(client, debate, "keep")
    assert "This stays until you forget it" in await read(client, path_of(debate))
    await send(client, debate, "keep")
    assert "after 50 more debates" in await read(client, path_of(debate))


async def test_a_parked_debate_is_settled_corrected_or_dropped(assistant, client):
    van, boat = [
        await assistant.call("update_debate", conflictId=(await assistant.start(it))["conflictId"], keep=True)
        for it in ("Van?", "Boat?")
    ]
    await assistant.start("Lunch?")
    assert "Parked" in await read(client, path_of(van))
    stale = await form_at(client, path_of(van), "settle")
    await send(client, van, "settle", winner="angel", summary="The gearbox")
    assert "already settled" in words_of(await stale.send(client, winner="draw"))
    await send(client, van, "winner", winner="devil")
    await send(client, boat, "forget")
    lunch, settled = await assistant.debates()
    assert (lunch["context"], settled["winner"], settled["summary"]) == ("Lunch?", "devil", "The gearbox")


async def test_a_note_or_a_lesson_is_edited_or_removed_and_leaves_no_trace(world, assistant, client):
    debate = await assistant.settle()
    await assistant.report(debate, outcomeNote="Frist note")
    await assistant.report(debate, outcomeNote="Secret note", lesson="Secret lesson")
    forms = [it for it in forms_in(await client.get(path_of(debate))) if it.action.endswith("/note")]
    button = {(it.fields["text"], "remove" in it.fields): it for it in forms}
    assert "characters" in words_of(await button["Secret lesson", False].send(client, text="x" * 1001))
    await button["Frist note", False].send(client, text="First note")
    await button["Secret note", True].send(client)
    await button["Secret lesson", True].send(client)
    assert "has since been changed" in words_of(await button["Secret note", False].send(client, text="Again"))
    outcome = (await assistant.whole(debate))["outcome"]
    assert (outcome["outcomeNote"], outcome["earlierNotes"], "Secret" in str(world.dump())) == ("First note", [], False)


async def test_the_option_taken_is_one_of_the_persons_own_or_none(assistant, client):
    debate = await assistant.end(await assistant.start(options=["Leeds", "York"]), "angel", summary="The schools")
    await send(client, debate, "outcome", option="York")
    assert "Your options Leeds York It came down to The schools What came of it You chose: York" in await read(
        client, path_of(debate)
    )
    await send(client, debate, "outcome", option="None of these")
    assert "You took neither path" in await read(client, path_of(debate))


@pytest.mark.parametrize(("choice", "shown"), [("neither", "neither path"), ("devil", "the bold path")])
async def test_none_of_these_clears_the_option_and_keeps_the_kind_of_choice(assistant, client, choice, shown):
    debate = await assistant.settle(options=["Leeds", "York"])
    await send(client, debate, "outcome", option="York", choice=choice)
    await send(client, debate, "outcome", option="None of these", choice=choice)
    assert f"You took {shown}" in await read(client, path_of(debate))


async def test_a_painful_debates_form_asks_for_what_was_done_before_it_is_sent(assistant, client):
    debate = await assistant.settle("Move Mum into care?", None, stakes="painful")
    assert re.search(r'<input name="option"[^>]* required>', (await client.get(path_of(debate))).text)


@pytest.mark.parametrize("raised_by", [None, "continue_conflict_turn", "end_inner_conflict"])
async def test_a_painful_debate_has_no_devil_winner_score_or_joke_anywhere(assistant, client, raised_by):
    seed = {"tension": "Duty or rest", "angelMust": "Stay", "devilMust": "Go"}
    debate = await assistant.start("Move Mum into care?", stakes="real" if raised_by else "painful", seed=seed)
    line = "😈 Devil: A joke." if raised_by else "Duty: She asked you not to."
    stakes = "painful" if raised_by == "continue_conflict_turn" else None
    await assistant.next(debate, lastUtterance=line, userInterjection="She fell again", stakes=stakes)
    await assistant.end(debate, "devil", stakes="painful")
    await assistant.report(debate, "devil")
    await send(client, debate, "outcome", option="Moved her in March", sentiment="mixed")
    pages = [await read(client, path) for path in ("/journal", HOME, path_of(debate), f"{HOME}/decisions.md")]
    row = (await client.get(f"{HOME}/decisions.csv")).text.partition("\n")[2]
    for shown in (*pages, row, str(await assistant.whole(debate)).replace("'winner': None", "")):
        assert [
            word for word in ("devil", "angel", "😈", " won", "winner", "joke", "respect") if word in shown.lower()
        ] == []
    assert all("She fell again" in shown and "Moved her in March" in shown for shown in (*pages[2:], row))
    assert raised_by or line in pages[2]


async def test_going_back_keeps_the_search_even_after_saving(assistant, client):
    debate = await assistant.settle("Sell the van?")
    there = f"{path_of(debate)}?q=van&status=settled"
    assert there.replace("&", "&amp;") in (await client.get(f"{HOME}?q=van&status=settled")).text
    saved = await (await form_at(client, there, "outcome")).send(client, choice="angel")
    assert f'href="{HOME}?q=van&amp;status=settled"' in (await client.get(saved.headers["location"])).text


async def test_a_session_is_deleted_whole_and_alone(world, assistant, client):
    await assistant.call("log_decision", **DECISION, revisitOn=world.clock.day(days=5))
    await assistant.settle("Another's", sessionId="work")
    await client.post(f"{HOME}/delete")
    assert len(await assistant.debates()) == 1
    deleted = await (await form_at(client, HOME, "delete")).send(client)
    words = await read(client, deleted.headers["location"])
    assert ("The session is deleted" in words, "default" in words, "work" in words) == (True, False, True)
    assert "Northwind" not in str(world.dump())


async def test_forget_names_the_older_servers_copy_while_it_exists(services, assistant, client):
    debate = await assistant.settle()
    copy = services.settings.db_path.with_name(f"state.sqlite3{COPY_SUFFIX}")
    copy.touch()
    assert str(copy) in await read(client, path_of(debate))
    assert str(copy) in (await assistant.call("forget_debate", conflictId=debate["conflictId"]))["note"]
    copy.unlink()
    assert "older server" not in await read(client, path_of(debate))
