import pytest

from tests.handler.web.oauth.applicant import BASE, instance
from tests.handler.web.signin.moderator import KEY


@pytest.fixture
async def person(world):
    """Signed in, on an instance in this process."""
    http = instance(world)
    http.headers["origin"] = BASE
    await http.post("/signin", data={"key": KEY})
    return http
