import os
import subprocess
import sys

import pytest

import brain_fight
from handler import __version__
from tests.harness.assistant import connect, on_stdio


async def test_the_server_starts_in_a_project_whose_packages_share_our_names(tmp_path, sqlite):
    for name in ("core", "handler", "infra", "mcp"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "__init__.py").write_text("raise SystemExit('the wrong package')")
    async with on_stdio(sqlite | {"PYTHONPATH": "."}, cwd=tmp_path) as assistant:
        assert (await assistant.play())[-1]["ended"]


def test_the_package_runs_as_a_module(tmp_path):
    command = [sys.executable, "-m", "brain_fight", "--version"]
    assert subprocess.check_output(command, cwd=tmp_path, env=os.environ, text=True).strip() == __version__


async def test_another_program_can_serve_debates_with_the_offered_names(sqlite):
    services = brain_fight.wire(brain_fight.read_settings(sqlite))
    async with connect(brain_fight.build_server(services)) as assistant:
        assert (await assistant.play())[-1]["ended"]
    services.engine.store.close()
    with pytest.raises(AttributeError, match="no_such_name"):
        _ = brain_fight.no_such_name
