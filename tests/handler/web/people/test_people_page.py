import pytest

from core.access import people, person_removal, spaces
from core.access.usage_report import MOST_SESSIONS, usage_of
from core.retention_sweep import sweep
from core.store import Key
from tests.handler.web.oauth.applicant import answer_in, granted, registered
from tests.handler.web.people.household import refused


async def connected(home, visitor, **fields):
    """An agent of theirs that came in by OAuth."""
    client = await registered(home.visitor().http, **fields)
    tokens = granted(await client.redeem(answer_in(await client.consent(visitor.key))["code"]))
    return home.visitor(tokens["access_token"])


async def test_the_owner_sees_names_last_use_and_counts_and_no_text(home, owner, ann):
    home.add("<b>Bo</b>")
    await ann.settle("Should I sell the canoe?", sessionId="boats")
    await ann.start("Should I sell the canoe?")
    await ann.open_room(topic="The canoe")
    page = (await owner.http.get("/people")).text
    assert all(words in page for words in ("Ann", "Last used", "2 debates", "1 room", "&lt;b&gt;Bo", "Not used yet"))
    assert not any(words in page for words in ("canoe", "boats"))


async def test_the_count_has_every_entry_that_a_person_holds_and_none_that_they_forgot(world, ann):
    await ann.call("log_decision", context="Sell the canoe?", choice="Sell it")
    await ann.settle("Move Mum into care?", None, stakes="painful")
    await ann.call("update_debate", conflictId=(await ann.start("Buy a kayak?"))["conflictId"], keep=True)
    await ann.call("forget_debate", conflictId=(await ann.settle("Pizza or salad?"))["conflictId"], confirm=True)
    assert usage_of(world.engine, ann.person).debates == 3


async def test_counting_stops_at_a_limit_and_says_so(owner, ann):
    for number in range(MOST_SESSIONS + 1):
        await ann.start(sessionId=str(number))
    assert f"at least {MOST_SESSIONS} debates" in (await owner.http.get("/people")).text


async def test_many_people_come_in_pages(home, owner):
    for number in range(21):
        home.add(f"Person {number:02d}")
    first, last = [(await owner.http.get(f"/people?page={page}")).text for page in (0, 9)]
    assert ("Person 19" in first, "Person 20" in first, "Person 20" in last) == (True, False, True)


async def test_only_the_owner_manages_people(home, ann):
    bo = home.add("Bo")
    assert refused(await ann.http.get("/people")) == (403, "owner_only")
    for path in ("invitations", *(f"{bo.person.id}/{action}" for action in ("suspend", "restore", "remove"))):
        assert refused(await ann.http.post(f"/people/{path}", data={"name": "Cy"})) == (403, "owner_only")


async def test_suspension_shuts_every_way_in_at_once_and_restoring_opens_them(home, owner, ann):
    room = await ann.open_room()
    by_oauth, guest = await connected(home, ann), home.visitor(await ann.give_seat(room, "Codex"))
    link = await ann.watch_link(room)
    await owner.http.post(f"/people/{ann.person.id}/suspend")
    assert [await it.shut_out() for it in (ann, by_oauth, guest)] == ["person_suspended"] * 2 + ["host_away"]
    assert refused(await guest.http.get(link)) == (403, "host_away")
    assert not await ann.is_signed_in()
    assert "has suspended" in (await ann.sign_in()).text
    await owner.http.post(f"/people/{ann.person.id}/restore")
    assert [await it.shut_out() for it in (ann, by_oauth, guest)] == [None] * 3
    assert await ann.is_signed_in()


@pytest.mark.both_stores
async def test_removal_erases_everything_of_theirs_and_nothing_else(world, home, owner):
    await owner.settle("Should I keep the bicycle?")
    before = world.dump()
    ann = home.add("Ann")
    await ann.report((await ann.play("Should I sell the canoe?"))[0])
    room = await ann.open_room(topic="The canoe")
    by_oauth, guest = await connected(home, ann), home.visitor(await ann.give_seat(room, "Codex"))
    assert (await owner.http.post(f"/people/{ann.person.id}/remove")).status_code == 303

    assert [await it.shut_out() for it in (ann, by_oauth, guest)] == ["person_removed", "token_revoked", "seat_unknown"]
    assert "has been removed" in (await ann.sign_in()).text
    assert [key for key in world.dump() if ann.person.id in str(key)] == [people.key_of(ann.person.id)]
    assert "Ann" not in world.dump()[people.key_of(ann.person.id)]
    assert before.items() <= world.dump().items()
    assert refused(await owner.http.post(f"/people/{ann.person.id}/restore")) == (404, "person_not_found")
    assert await home.add("Ann").debates() == []

    world.clock.advance(days=30)
    sweep(world.engine)
    assert ann.person.id not in str(world.dump())
    assert [await it.shut_out() for it in (ann, guest)] == ["unauthorized", "seat_unknown"]
    assert usage_of(world.engine, ann.person).debates == 0


async def test_retention_finishes_a_removal_that_ran_out_of_time(world, home, ann):
    for number in range(20):
        await ann.start("Should I sell the canoe?", sessionId=str(number))
    client = await registered(home.visitor().http)
    code = answer_in(await client.consent(ann.key))["code"]
    assert not person_removal.remove(world.engine, ann.person.id, deadline=0)
    assert (await client.redeem(code)).status_code == 400
    world.clock.advance(days=8)
    assert sweep(world.engine, dry_run=True).removed["space_records"] > 40
    assert "canoe" in str(world.dump())
    sweep(world.engine)
    assert "canoe" not in str(world.dump())


@pytest.mark.parametrize("settings", [{"http_token": ""}])
async def test_on_a_server_with_no_token_the_owner_is_warned_and_a_persons_space_still_holds(home, ann):
    http = home.owner().http
    http.base_url = ann.http.base_url = "http://localhost"
    ann.http.headers.pop("origin")
    await ann.settle("Should I sell the canoe?")
    await http.post("/signin", data={"key": home.owner().key}, headers={"origin": "http://localhost"})
    assert "no connector token" in (await http.get("/people", headers={"origin": "http://localhost"})).text
    token, ann.token = ann.token, None
    assert await ann.debates() == []
    ann.token = token[:-1]
    assert await ann.shut_out() == "unauthorized"


async def test_purging_does_nothing_to_someone_who_is_here_or_that_is_already_done(world, ann):
    await ann.settle()
    key, before = people.key_of(ann.person.id), world.dump()
    world.engine.run(person_removal.purge_person, key, 10)
    assert world.dump() == before
    person_removal.remove(world.engine, ann.person.id)
    before = world.dump()
    world.engine.run(person_removal.purge_person, key, 10)
    world.engine.run(person_removal.drop_orphan, Key(spaces.partition_of(ann.person.id), "gone"), 10)
    assert world.dump() == before
