import sys
from contextlib import nullcontext

import coverage
import pytest
from hypothesis import HealthCheck, settings

from tests.harness.dynamo import fresh_table, moto_server
from tests.harness.environment import ROOT, isolate, variables
from tests.harness.fork_server import forking
from tests.harness.world import World

isolate()
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="session", autouse=True)
def _quick_starts():
    """Under coverage, and so in CI, every process starts as it does for a user."""
    with forking() if sys.platform == "linux" and not coverage.Coverage.current() else nullcontext():
        yield


@pytest.fixture(autouse=True)
def _own_home(tmp_path_factory, monkeypatch):
    """A server that is given no path must not open the real default database."""
    monkeypatch.setenv("BRAIN_FIGHT_DB_PATH", str(tmp_path_factory.getbasetemp() / "unnamed.sqlite3"))


@pytest.fixture(scope="session")
def moto():
    with moto_server() as endpoint:
        yield endpoint


@pytest.fixture
def sqlite(tmp_path):
    """The variables that name a new SQLite file."""
    return variables(db_path=tmp_path / "data" / "state.sqlite3")


@pytest.fixture
def dynamodb(moto):
    """The variables that name a new DynamoDB table."""
    with fresh_table() as name:
        yield variables(table=name)


@pytest.fixture
def storage(request):
    """SQLite, or each back end in turn for a test marked `both_stores`."""
    return request.getfixturevalue(getattr(request, "param", "sqlite"))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test needs an outside program if it is marked so, is in tests/programs, or uses SAM or Chromium."""
    for item in items:
        if item.path.is_relative_to(ROOT / "tests/programs") or {"sam", "browser"} & set(item.fixturenames):
            item.add_marker("programs")


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("both_stores"):
        metafunc.parametrize("storage", ["sqlite", "dynamodb"], indirect=True)
    elif metafunc.definition.get_closest_marker("on_dynamodb"):
        metafunc.parametrize("storage", ["dynamodb"], indirect=True)


@pytest.fixture
def world(storage):
    world = World(storage)
    yield world
    world.close()


@pytest.fixture
async def assistant(world):
    async with world.connect() as assistant:
        yield assistant


@pytest.fixture(scope="module")
async def browser():
    from tests.harness.browser import chromium

    async with chromium() as browser:
        yield browser
