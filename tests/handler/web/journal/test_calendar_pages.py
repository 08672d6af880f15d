"""The calendar is written with icalendar, and read back here with vobject."""

import re
from datetime import date, timedelta

import pytest
import vobject

from core.access import people
from tests.handler.transfer_commands import output
from tests.handler.web.pages.forms import form_at
from tests.handler.web.signin.moderator import signed_in, visitor

AWKWARD = "搬去南京; or \\ stay, \x07really?\nEND:VEVENT " + "长" * 40


def events_in(text):
    assert all(len(line) <= 75 for line in text.encode().split(b"\r\n"))
    return vobject.readOne(text, validate=True).contents.get("vevent", [])


async def make_feed(client):
    made = await (await form_at(client, "/journal/calendar", "make")).send(client)
    return re.search(r'id="address">(.+?)<', made.text)[1]


async def titles_at(url, address):
    async with visitor(url) as app:
        response = await app.get(address)
    return [event.summary.value for event in events_in(response.text)] if response.is_success else response.status_code


async def log(assistant, context, day="2040-03-01", **more):
    return await assistant.call("log_decision", context=context, choice="Go", revisitOn=day, **more)


async def test_a_look_back_is_an_all_day_event_that_moves_with_its_day_and_goes_once_answered(world, assistant, client):
    async def events():
        return events_in((await client.get("/journal/calendar/look-backs.ics")).text)

    entry = await log(assistant, AWKWARD, expect="A flat, by May;\nor June", confidence=70, sessionId="other")
    await assistant.settle("No day")
    (event,) = await events()
    assert event.summary.value == "Look back: " + AWKWARD.replace("\x07", "").replace("\n", " ")
    assert (event.dtstart.value, event.dtend.value) == (date(2040, 3, 1), date(2040, 3, 2))
    assert event.description.value.startswith("You chose: Go\nYou expected: A flat, by May;\nor June (70%)\n")
    assert event.valarm.trigger.value == timedelta(hours=9)
    assert (await client.get(event.url.value)).is_success
    await assistant.call("update_debate", conflictId=entry["conflictId"], revisitOn=world.clock.day())
    (moved,) = await events()
    assert (moved.uid.value, str(moved.dtstart.value)) == (event.uid.value, world.clock.day())
    await assistant.report(entry)
    assert await events() == []


async def test_the_command_writes_the_calendar_and_keeps_a_painful_subject_out_of_it(storage, assistant):
    painful = await assistant.settle("Move Mum into care?", stakes="painful")
    await assistant.call("update_debate", conflictId=painful["conflictId"], revisitOn="2040-03-01", nextStep="Ring Mum")
    await log(assistant, "Join Northwind?")
    text = output(storage, "export", "--format", "ics").decode()
    assert [it.summary.value for it in events_in(text)] == ["Look back on a decision", "Look back: Join Northwind?"]
    assert "Mum" not in text


@pytest.mark.both_stores
async def test_the_feed_is_off_until_it_is_made_needs_no_sign_in_and_can_be_replaced_or_revoked(
    world, assistant, client, url
):
    await log(assistant, "Join Northwind?")
    assert await titles_at(url, f"/calendar/bff_{'0' * 64}.ics") == await titles_at(url, "/calendar/x.ics") == 404
    first = await make_feed(client)
    assert await titles_at(url, first) == ["Look back: Join Northwind?"]
    assert first[-68:-4] not in str(world.dump()) + (await client.get("/journal/calendar")).text
    client.headers["accept-language"] = "zh"
    second = await make_feed(client)
    assert (await titles_at(url, first), await titles_at(url, second)) == (404, ["回顾：Join Northwind?"])
    for _ in range(2):
        await client.post("/journal/calendar/revoke")
    assert await titles_at(url, second) == 404


async def test_an_invited_persons_feed_holds_their_own_look_backs_while_they_are_here(world, assistant, client, url):
    await log(assistant, "The owner's")
    sam, secrets = world.engine.run(people.add, "Sam")
    async with signed_in(url, secrets.key) as theirs:
        await theirs.post("/journal/log/save", data={"context": "Sam's", "choice": "Go", "revisit_on": "2040-03-01"})
        address, owners = await make_feed(theirs), await make_feed(client)
    assert await titles_at(url, address) == ["Look back: Sam's"]
    assert await titles_at(url, owners) == ["Look back: The owner's"]
    assert await titles_at(url, address.replace(f"{sam.id}_", "")) == 404
    assert await titles_at(url, owners.replace("bff_", f"bff_{sam.id}_")) == 404
    world.engine.run(people.set_suspended, sam.id, True)
    assert await titles_at(url, address) == 404
