import pytest

from core.arena import repository
from core.store import unavailable
from tests.handler.web.oauth.applicant import instance
from tests.handler.web.signin.moderator import AS_BROWSER

IN_CHINESE = AS_BROWSER | {"accept-language": "zh"}
NAVIGATION = '<a href="/journal"'


@pytest.mark.parametrize(
    ("asked", "meant"),
    [
        ("/journal/", "/journal"),
        ("/clients//?a=b", "/clients?a=b"),
        ("/rooms", "/"),
        ("/signout", "/"),
        ("/rooms/abc/pause", "/rooms/abc"),
        ("/journal/debates/a%20b/outcome", "/journal/debates/a%20b"),
    ],
)
async def test_a_closing_slash_or_a_forms_address_leads_to_the_page(person, asked, meant):
    assert (await person.get(asked, headers=AS_BROWSER)).headers["location"] == meant


async def test_an_unknown_address_has_the_navigation_for_someone_signed_in(world, person):
    assert NAVIGATION in (await person.get("/nowhere/", headers=AS_BROWSER)).text
    assert NAVIGATION not in (await instance(world).get("/nowhere", headers=AS_BROWSER)).text


async def test_a_storage_fault_is_told_in_the_readers_language_with_the_navigation(person, monkeypatch):
    def fail(*_):
        raise unavailable("The disk is full.")

    monkeypatch.setattr(person.services.engine.store, "get", fail)
    page = await person.get("/", headers=IN_CHINESE)
    assert page.status_code == 503
    assert all(part in page.text for part in ("暂时无法访问数据", "The disk is full.", NAVIGATION))


async def test_a_bad_query_and_a_fault_are_told_in_the_readers_language(person, monkeypatch):
    assert "无法识别" in (await person.get("/?status=purple", headers=IN_CHINESE)).text
    monkeypatch.setattr(repository, "list_rooms", lambda *_: 1 / 0)
    page = await person.get("/", headers=IN_CHINESE)
    assert page.status_code == 500
    assert "请再试一次" in page.text
    assert "ZeroDivision" not in page.text
