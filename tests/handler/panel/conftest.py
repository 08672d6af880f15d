import pytest

from tests.handler.panel.desk import Desk


@pytest.fixture
def desk(tmp_path, world, monkeypatch, capfd):
    with Desk(tmp_path, world, monkeypatch, capfd) as desk:
        yield desk
