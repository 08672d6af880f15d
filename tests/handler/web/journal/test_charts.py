import pytest
from playwright.async_api import expect

from core.debate.bond_scores import Scores
from core.journal.score_history import Point
from handler.web.journal.charts import score_chart
from tests.handler.web.journal.reading import HOME, read

SCORES = ("angelRespect", "devilRespect", "angelAnnoyance", "devilAnnoyance", "cooperation")

# Reads each line back as a person would: by where its corners lie between the labelled grid lines.
DRAWN = """plot => {
    const ticks = [...plot.querySelectorAll('text')].map(it => Number(it.textContent));
    const grid = [...plot.querySelectorAll('line')].map(it => it.getBoundingClientRect().top);
    const value = y => ticks[0] + (y - grid[0]) * (ticks.at(-1) - ticks[0]) / (grid.at(-1) - grid[0]);
    return [...plot.querySelectorAll('polyline')].map(line =>
        [...line.points].map(it => Number(value(it.matrixTransform(line.getScreenCTM()).y).toFixed(2))));
}"""
TABLED = "rows => rows.map(row => [...row.querySelectorAll('td')].map(it => Number(it.textContent)))"


async def charted(page, query=""):
    """The lines of the chart, once they are seen to agree with its table."""
    await page.goto(HOME + query)
    lines = await page.locator(".plot").evaluate(DRAWN)
    rows = await page.locator("#score-table tbody tr").evaluate_all(TABLED)
    assert [list(row) for row in zip(*lines, strict=True)] == rows
    return dict(zip(SCORES, lines, strict=True))


async def test_the_chart_and_its_table_show_the_five_scores_after_each_verdict(assistant, page):
    for winner in ("angel", "draw", "devil"):
        await assistant.settle(winner=winner)
    assert await charted(page) == {
        "angelRespect": [0.5, 0.52, 0.52, 0.52],
        "devilRespect": [0.5, 0.5, 0.5, 0.52],
        "angelAnnoyance": [0.2, 0.2, 0.2, 0.23],
        "devilAnnoyance": [0.2, 0.23, 0.23, 0.23],
        "cooperation": [0.3, 0.3, 0.35, 0.35],
    }
    await expect(page.locator(".key .devil_annoyance")).to_have_text("Devil’s annoyance 0.23 Up 0.03 when Angel wins.")


async def test_the_chart_ends_at_the_bond_after_a_correction_and_a_forgetting(assistant, page):
    first, _, last = [await assistant.settle(winner="angel") for _ in range(3)]
    for tool, arguments in (
        ("update_debate", {"conflictId": first["conflictId"], "winner": "devil"}),
        ("forget_debate", {"conflictId": last["conflictId"], "confirm": True}),
    ):
        await assistant.call(tool, **arguments)
        bond = await assistant.scores()
        assert {score: line[-1] for score, line in (await charted(page)).items()} == {it: bond[it] for it in SCORES}
    await expect(page.locator("#scores")).to_contain_text("Debates on the chart: 2 of 3.")


async def test_the_chart_shows_the_busiest_bond_unless_another_is_asked_for(assistant, page):
    await assistant.settle(winner="devil", domain="career")
    for _ in range(2):
        await assistant.settle(winner="angel", domain="money")
    for query, respect in (("", 0.54), ("?domain=career", 0.5), ("?domain=health", 0.54)):
        assert (await charted(page, query))["angelRespect"][-1] == respect
    await page.locator("#scores").get_by_role("link", name="Career").click()
    await expect(page.locator(".key .devil_respect .value")).to_have_text("0.52")


@pytest.mark.parametrize("values", [(0, 0), (1, 1), (0.3, 0.3), (0, 1), (0.21, 0.93)])
def test_every_line_lies_inside_an_axis_that_stays_between_0_and_1(values):
    chart = score_chart([Point(0, Scores(**dict.fromkeys(Scores.model_fields, value))) for value in values])
    assert all(0 <= height <= 100 for line in chart.lines for height in line.heights)
    assert 0 <= chart.ticks[0][0] < chart.ticks[-1][0] <= 1
    assert len(chart.ticks) <= 7


async def test_bars_and_counts_set_good_against_regret_for_each_path_and_domain(assistant, page):
    for choice, sentiment in [("angel", "good")] * 2 + [("angel", "regret"), ("devil", "regret"), ("neither", "good")]:
        await assistant.report(await assistant.settle(domain="career"), choice, sentiment=sentiment)
    await assistant.report(await assistant.settle(domain="money"), "devil", sentiment="good")
    await page.goto(HOME)
    measure = """charts => charts.map(chart =>
        [chart.ariaLabel, ...[...chart.querySelectorAll('rect')].map(it => it.width.baseVal.valueAsString)])"""
    assert await page.locator(".track svg").evaluate_all(measure) == [
        ["Career, Careful: 3 chosen · 2 good · 1 regretted", "25%", "50%"],
        ["Career, Bold: 1 chosen · 0 good · 1 regretted", "25%", "0%"],
        ["Money, Careful: 0 chosen · 0 good · 0 regretted", "0%", "0%"],
        ["Money, Bold: 1 chosen · 1 good · 0 regretted", "0%", "25%"],
    ]
    await expect(page.locator(".track").first).to_contain_text("Neither plainly careful nor bold: 1")


async def test_under_five_outcomes_a_track_record_gives_its_count_and_says_it_is_too_early(assistant, client):
    for count in range(6):
        debate = await assistant.settle()
        words = (await read(client, HOME)).partition("Your track record")[2]
        assert f"{count} outcome" in words
        assert ("too early" in words) == (count < 5)
        await assistant.report(debate)
