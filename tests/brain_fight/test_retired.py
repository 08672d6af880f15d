"""Released names that the product no longer uses still work."""

from importlib import import_module

from starlette.requests import Request

from tests.handler.web.oauth.applicant import instance, registered


async def test_a_realm_made_from_a_request_admits_a_granted_token_and_no_other(world):
    http = instance(world)
    token = (await (await registered(http)).connect())["access_token"]
    request = Request({"type": "http", "scheme": "https", "headers": [(b"host", b"debates.example")]})
    realm = import_module("handler.web.oauth.realm").Realm.of(request, http.services.settings)
    admits = import_module("handler.web.oauth.grants").admits
    assert [world.engine.run(admits, realm, it) for it in (token, "other")] == [True, False]


def test_most_related_does_not_take_a_shared_name_for_a_shared_subject():
    most_related = import_module("core.debate.relatedness").most_related
    earlier = [("Should I ask for a raise at the Berlin office?", "raise"), ("Should I adopt a dog?", "pet")]
    assert [most_related("Should I get a dog in Berlin?", "pet", it) for it in (earlier, earlier[:1])] == [1, None]
