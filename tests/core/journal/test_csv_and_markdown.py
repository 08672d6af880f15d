import csv
import io
from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from core.clock import day_of
from core.debate.lookup import find
from core.journal.csv_and_markdown import csv_header, csv_row, markdown_header, markdown_section
from tests.harness.assistant import SEED

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
OUR_TOKENS = {"heading", "bullet_list", "list_item", "paragraph", "inline", "strong", "text", "hardbreak"}


@pytest.fixture
async def debate(world, assistant):
    started = await assistant.start('表哥想借两万块, "now"\n要不要借？', domain="money", seed=SEED, topic="A loan")
    await assistant.end(started, "devil")
    await assistant.call(
        "update_debate", conflictId=started["conflictId"], nextStep="Write it down", revisitOn="2099-03-01"
    )
    await assistant.report(started, "devil", outcomeNote="借了")
    await assistant.report(started, "devil", sentiment="too_early", outcomeNote="还没还")
    return world.engine.run(find, started["conflictId"]).debate


def spreadsheet(debate):
    data = (csv_header() + csv_row(debate)).encode()
    assert data.startswith(b"\xef\xbb\xbf")
    (row,) = csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""))
    return row


async def test_a_row_holds_the_whole_decision(debate):
    assert spreadsheet(debate) == {
        "Date": day_of(debate.started_at).isoformat(),
        "Session": "default",
        "Domain": "money",
        "Dilemma": '表哥想借两万块, "now"\n要不要借？',
        "Topic": "A loan",
        "Careful case": SEED["angelMust"],
        "Bold case": SEED["devilMust"],
        "Status": "settled",
        "Winner": "devil",
        "Next step": "Write it down",
        "Revisit on": "2099-03-01",
        "Choice": "bold (devil)",
        "How it went": "too early",
        "Note": "还没还",
        "Earlier notes": "借了",
        "Reported on": day_of(debate.outcome.at).isoformat(),
        "Id": debate.id,
    }


async def test_an_open_debate_does_not_give_away_its_likely_winner(debate):
    row = spreadsheet(debate.but(settlement=None, outcome=None))
    assert (row["Status"], row["Winner"], row["Choice"]) == ("open", "", "")


async def test_no_cell_runs_as_a_formula(debate):
    starts = ["=", "+", "-", "@", "\t", "\r", "\n", "＝", "＋", "－", "＠", "﹦", "  =", "\u3000=", "\u200b\xa0@"]
    for text in (f"{start}SUM(A1)" for start in starts):
        outcome = debate.outcome.but(note=text, earlier_notes=(text,))
        row = spreadsheet(debate.but(context=text, topic=text, session_id=text, next_step=text, outcome=outcome))
        columns = ("Dilemma", "Topic", "Session", "Next step", "Note", "Earlier notes")
        assert {row[column] for column in columns} == {f"'{text}"}


async def test_ordinary_text_gets_no_apostrophe(debate):
    for text in ("a=b", "$5 - or not", " ", "1+1"):
        assert spreadsheet(debate.but(context=text))["Dilemma"] == text


async def test_a_section_reads_as_a_list_under_the_question(debate):
    section = markdown_section(debate.but(context="Lend it?"))
    assert section.startswith(f"\n## {day_of(debate.started_at)}: Lend it?\n\n- **Session:** default\n")
    assert "- **Choice:** bold (devil)\n- **How it went:** too early\n- **Note:** 还没还\n" in section
    assert "Dilemma" not in section


async def test_markup_in_a_persons_text_stays_text(debate):
    pieces = ["\n", "\n\n", "\r", "    ", "# ", "> ", "- ", "+ ", "1. ", "2)", "===", "---", "```", "~~", "**", "_"]
    pieces += ["<img src=x>", "![a](b)", "[a]: b", "&amp;", "\\", "a|b", ":-|-:", "<!--", "word", "借"]

    @given(st.lists(st.sampled_from(pieces), max_size=8).map("".join))
    def check(text):
        page = markdown_header() + markdown_section(debate.but(context=f"?{text}", next_step=text))
        blocks = MARKDOWN.parse(page)
        tokens = [*blocks, *(child for block in blocks for child in block.children or ())]
        assert {token.type.removesuffix("_open").removesuffix("_close") for token in tokens} <= OUR_TOKENS
        assert [token.tag for token in blocks if token.type in ("heading_open", "bullet_list_open")] == [
            "h1",
            "h2",
            "ul",
        ]
        shown = unescape(MARKDOWN.render(page).replace("<br />", ""))
        assert "".join(text.split()) in "".join(shown.split())

    check()
