import pytest

from tests.handler.web.people.household import Household


@pytest.fixture
def home(world, settings):
    return Household(world, **settings)


@pytest.fixture
def owner(home):
    return home.owner()


@pytest.fixture
def ann(home):
    return home.add("Ann")
