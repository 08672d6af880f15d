"""The manual says what the product does."""

import os
import re
import shlex
import signal
import subprocess
import sys

import anyio
import pytest

from handler.settings import Settings
from tests.docs import reference
from tests.harness.assistant import connect, on_stdio
from tests.harness.environment import ROOT, UV
from tests.harness.http import running

README = ROOT / "README.md"
PAGES = [README, ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]


def text(page):
    return page.read_text(encoding="utf-8")


def commands(page):
    blocks = re.findall(r"```sh\n(.*?)```", text(page), flags=re.DOTALL)
    return [shlex.split(line, comments=True) for block in blocks for line in block.splitlines()]


def command(*start):
    (found,) = (words for words in commands(README) if tuple(words[: len(start)]) == start)
    return found


def anchors(page):
    headings = re.findall(r"^#+ (.*)", text(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_the_tool_reference_equals_the_real_schemas():
    assert text(reference.PAGE) == reference.page(), "Run `make docs`."


def test_every_setting_is_in_the_table_and_nothing_else_is():
    table = text(ROOT / "docs" / "configuration.md").partition("## Variables")[2].partition("\n## ")[0]
    named = {
        name
        for row in table.splitlines()[5:]
        if row.startswith("| `")
        for name in re.findall(r"`(\w+)`", row.split("|")[1])
    }
    assert named == {name.upper() for name in Settings.model_fields}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_within_the_project_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


@pytest.mark.parametrize("language", ["zh", "vi"])
def test_the_translations_give_the_same_commands(language):
    assert commands(ROOT / "docs" / f"README.{language}.md") == commands(README)


@pytest.mark.programs
async def test_the_readmes_install_and_question_lead_to_a_debate(tmp_path, sqlite):
    places = {"UV_TOOL_DIR": str(tmp_path / "tools"), "UV_TOOL_BIN_DIR": str(tmp_path / "bin")}
    pinned = {"UV_CONSTRAINT": str(ROOT / "requirements.lock"), "UV_PYTHON": sys.executable}
    await anyio.run_process([UV, *command("uv")[1:]], env=os.environ | places | pinned, cwd=ROOT)
    question = re.search(r'ask your assistant: \*\*"(.*)"', text(README))[1]
    async with on_stdio(sqlite, command=[str(tmp_path / "bin" / command("claude")[-1])], cwd=tmp_path) as assistant:
        assert (await assistant.play(question))[0]["conflict"]["brief"]["topic"] == "quit_job"


async def test_make_run_serves(sqlite):
    with running(sqlite, "ARGS=--port 0", command=command("make", "run"), cwd=ROOT, start_new_session=True) as server:
        try:
            async with connect(f"{server.url}/mcp") as assistant:
                assert (await assistant.play())[-1]["ended"]
        finally:
            os.killpg(server.process.pid, signal.SIGTERM)


def test_make_demo_plays_a_debate_and_a_room():
    shown = subprocess.run(command("make", "demo"), cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert all(words in shown for words in ("Turn 4 of 4", "devilGoodCount 1", "the room is completed"))
