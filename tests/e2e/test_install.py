"""The package works away from the checkout, with only the dependencies that it declares."""

import json
import os
import shlex
import shutil
import subprocess
import sys

import httpx2 as httpx
import pytest

from tests.harness.assistant import on_stdio
from tests.harness.environment import ROOT, UV
from tests.harness.http import running

pytestmark = pytest.mark.programs


def run(*command, **options):
    subprocess.run(command, check=True, capture_output=True, **options)


@pytest.fixture
def source(tmp_path):
    for package in ("brain_fight", "core", "handler", "infra"):
        shutil.copytree(ROOT / package, tmp_path / "source" / package, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, tmp_path / "source")
    return tmp_path / "source"


def as_wheel(source):
    run(UV, "build", "--wheel", "--python", sys.executable, cwd=source)
    return str(next((source / "dist").glob("*.whl")))


def as_git_url(source):
    for step in ("init", "add .", "commit --no-gpg-sign -m Release"):
        run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", *step.split(), cwd=source)
    return f"git+{source.as_uri()}"


def review_with(command, folder, storage):
    """Two agents that give the same answer to everything, on a file in a new repository."""
    finding = {"file": "van.py", "line": 1, "quote": "price = -1", "severity": "major", "claim": "It is negative."}
    block = {"findings": [finding], "votes": [{"id": "F2", "vote": "same", "as": "F1"}]}
    (folder / "reply").write_text(f"```findings\n{json.dumps(block)}\n```")
    run("git", "init", folder / "project")
    (folder / "project" / "van.py").write_text("price = -1\n")
    agents = [f"--agent={name}=cat {shlex.quote(str(folder / 'reply'))}" for name in ("Ada", "Bo")]
    review = [command, "review", "--no-page", "--format=json", *agents]
    report = json.loads(subprocess.check_output(review, cwd=folder / "project", env=os.environ | storage))
    return [(it["file"], it["status"], it["quote_found"]) for it in report["findings"]]


@pytest.mark.parametrize("package", [as_wheel, as_git_url])
async def test_installed_as_a_tool_it_runs_a_debate_and_a_review_and_serves_its_pages(
    tmp_path, source, sqlite, package
):
    places = {"UV_TOOL_DIR": str(tmp_path / "tools"), "UV_TOOL_BIN_DIR": str(tmp_path / "bin")}
    pinned = ("--python", sys.executable, "--constraints", str(ROOT / "requirements.lock"))
    run(UV, "tool", "install", *pinned, package(source), env=os.environ | places, cwd=tmp_path)
    shutil.rmtree(source)
    command = str(tmp_path / "bin" / "brain-fight-mcp")
    async with on_stdio(sqlite, command=[command], cwd=tmp_path) as assistant:
        assert (await assistant.play("我要不要辞职？", "devil"))[-1]["relationship"]["devilRespect"] == 0.52
    assert review_with(command, tmp_path, sqlite) == [("van.py", "agreed", True)]
    with running(sqlite, command=[command, "--http", "--port", "0"], cwd=tmp_path) as server:
        async with httpx.AsyncClient(follow_redirects=True, headers={"accept": "text/html"}) as browser:
            assert "Brain Fight" in (await browser.get(server.url)).text
