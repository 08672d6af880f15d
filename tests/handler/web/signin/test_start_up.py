import socket
from argparse import Namespace

import pytest

from core.access.sign_ins import generate_key, is_generated_key
from core.refusal import Refusal
from handler.commands import http


def test_a_second_start_on_a_port_in_use_says_so_and_leaves_the_first_ones_link_working(world, monkeypatch):
    monkeypatch.setattr(http, "start_logging", lambda: None)
    key = world.engine.run(generate_key)
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(Refusal, match="address already in use"):
        http.run(world.services(http_port=taken.getsockname()[1]).settings, Namespace())
    assert world.engine.run(is_generated_key, key)


@pytest.mark.parametrize(("settings", "warns"), [({}, True), ({"http_token": "agents"}, False)])
def test_serving_beyond_loopback_warns_unless_there_is_a_token(world, capsys, settings, warns):
    # Only the announcement, so that the test opens nothing to the network.
    http._announce(world.services(http_host="0.0.0.0", **settings))
    assert ("Warning" in capsys.readouterr().err) == warns
