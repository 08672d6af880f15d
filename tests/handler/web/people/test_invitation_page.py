import re

import anyio
import pytest

from tests.handler.web.people.household import miscopied, refused, shown


async def accept(home, link, **fields):
    visitor = home.visitor()
    welcome = await visitor.http.post(link, data=fields)
    visitor.token, visitor.key = shown(welcome, "token"), shown(welcome, "key")
    return visitor


@pytest.mark.both_stores
async def test_an_invitation_survives_previews_works_once_and_leaves_only_hashes(world, home, owner):
    link, stranger = await owner.invite("Sam"), home.visitor()
    for _ in range(2):
        assert "Sam" in (await stranger.http.get(link)).text
    sam = await accept(home, link)
    assert await sam.is_signed_in()
    assert (await sam.settle())["ended"]
    for method in ("GET", "POST"):
        assert refused(await stranger.http.request(method, link)) == (410, "invitation_used")
    assert not any(secret[-64:] in str(world.dump()) for secret in (link, sam.token, sam.key))


@pytest.mark.parametrize(("address", "is_warned"), [("http://127.0.0.1:8000", True), ("https://fight.example", False)])
async def test_a_link_that_works_only_on_this_machine_says_so(home, address, is_warned):
    http = home.visitor().http
    http.base_url = http.headers["origin"] = address
    await http.post("/signin", data={"key": home.owner().key})
    page = await http.post("/people/invitations", data={"name": "Sam"})
    assert shown(page, "link").startswith(address)
    assert ("only on this machine" in page.text) == is_warned


async def test_of_several_who_accept_at_once_one_gets_in(home, owner):
    link, statuses = await owner.invite("Sam"), []

    async def attempt():
        statuses.append((await home.visitor().http.post(link)).status_code)

    async with anyio.create_task_group() as tasks:
        for _ in range(5):
            tasks.start_soon(attempt)
    assert sorted(statuses) == [200, 410, 410, 410, 410]


async def test_a_double_click_shows_the_same_secrets(home, owner):
    link = await owner.invite("Sam")
    nonce = re.search(r'name="nonce" value="(\w+)"', (await home.visitor().http.get(link)).text)[1]
    first, second = await accept(home, link, nonce=nonce), await accept(home, link, nonce=nonce)
    assert (second.key, second.token) == (first.key, first.token)


async def test_an_invitation_lasts_a_week_and_can_be_renewed(world, home, owner):
    link = await owner.invite("Sam")
    world.clock.advance(days=7, minutes=-1)
    assert (await home.visitor().http.get(link)).status_code == 200
    world.clock.advance(minutes=1)
    assert refused(await home.visitor().http.post(link)) == (410, "invitation_expired")
    assert "Needs a new link" in (await owner.http.get("/people")).text
    assert await (await accept(home, await owner.invite("sam"))).shut_out() is None


async def test_a_replaced_or_withdrawn_invitation_says_so_and_a_miscopied_one_does_not(home, owner):
    first, second, http = await owner.invite("Sam"), await owner.invite("Sam"), home.visitor().http
    assert refused(await http.post(first)) == (410, "invitation_revoked")
    await owner.http.post(re.search(r'"(/people/\w+/remove)"', (await owner.http.get("/people")).text)[1])
    assert refused(await http.post(second)) == (410, "invitation_revoked")
    for wrong in (miscopied(second), second[:-9], "/join/x"):
        assert refused(await http.post(wrong)) == (404, "invitation_unknown")


async def test_the_owner_cannot_invite_their_way_into_the_space_of_someone_who_has_joined(owner, ann):
    assert refused(await owner.http.post("/people/invitations", data={"name": "ANN"})) == (400, "name_taken")


async def test_another_site_cannot_accept_for_a_browser(home, owner):
    link = await owner.invite("Sam")
    response = await home.visitor().http.post(link, headers={"origin": "https://elsewhere.example"})
    assert refused(response) == (403, "cross_site")
