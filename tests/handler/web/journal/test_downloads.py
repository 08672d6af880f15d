import csv
import io

import pytest

from handler.web.journal.shared_by_pages import session_path
from tests.core.journal.heaps import FOR_EVER, copy_debate
from tests.handler.web.journal.reading import HOME, pages_of


@pytest.mark.parametrize("settings", [FOR_EVER])
async def test_the_browser_saves_a_long_session_as_one_csv_with_each_debate_once(world, assistant, page):
    await assistant.settle("Another session's", sessionId="other")
    copy_debate(world, await assistant.settle("该辞职吗？", sessionId="周报"), 520)
    await page.goto(session_path("周报"))
    async with page.expect_download() as downloading:
        await page.get_by_role("link", name="Download CSV").click()
    download = await downloading.value
    text = (await download.path()).read_bytes().decode()
    assert download.suggested_filename == "decisions-周报.csv"
    assert (text[0], text.count("\ufeff")) == ("\ufeff", 1)
    dilemmas = [row["Dilemma"] for row in csv.DictReader(io.StringIO(text))]
    assert dilemmas == ["该辞职吗？", *(f"Copy {number} 该辞职吗？" for number in range(520))]


@pytest.mark.parametrize("settings", [FOR_EVER])
async def test_text_that_swells_when_escaped_still_comes_in_pages_under_4_mb(world, assistant, client):
    copy_debate(world, await assistant.settle(), 70, context="*\n" * 9_990)
    responses = await pages_of(client, f"{HOME}/decisions.md")
    sizes = [len(response.content) for response in responses]
    assert max(sizes) < 4_000_000 < sum(sizes)
    text = "".join(response.text for response in responses)
    assert (text.count("# Decisions"), text.count("\n## ")) == (1, 71)
    assert all("This file is partial." in response.text[-300:] for response in responses)
