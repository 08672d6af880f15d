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
UNUSED = ["Stakes", "Options", "Summary", "Decided", "Reasons", "Expected", "Confidence", "Happened", "Option taken"]
UNUSED += ["Lesson", "Keep", "Chat"]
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
        "Disagreement": SEED["tension"],
    } | dict.fromkeys(UNUSED, "")


async def test_both_files_hold_the_chat_options_summary_and_forecast_with_their_line_breaks(world, assistant):
    started = await assistant.start("Where to?", options=["Leeds", "York"], stakes="real", firstSpeaker="angel")
    said = "**😇 Angel:** 3*4*5 miles.\n😈 Devil: Walk.\n\nOr run."
    await assistant.next(started, lastUtterance=said, userInterjection="My knee\nhurts")
    await assistant.end(started, "devil", lastUtterance="Bus.", summary="The schools")
    await assistant.call("update_debate", conflictId=started["conflictId"], expect="A place", confidence=70, keep=True)
    await assistant.report(started, None, option="york", happened="yes", lesson="Visit first")
    debate = world.engine.run(find, started["conflictId"]).debate
    row = spreadsheet(debate)
    assert row["Chat"] == "Angel: 3*4*5 miles.\nDevil: Walk.\n\nOr run.\nYou: My knee\nhurts\nDevil: Bus."
    assert [row[name] for name in UNUSED[:-1]] == [
        "real",
        "Leeds\nYork",
        "The schools",
        "",
        "",
        "A place",
        "70%",
        "yes",
        "York",
        "Visit first",
        "yes",
    ]
    assert row["Careful case"] == row["Bold case"] == row["Disagreement"] == ""
    page = MARKDOWN.render(markdown_section(debate))
    assert "Angel: 3*4*5 miles.<br />\nDevil: Walk.</p>\n<p>Or run.<br />\nYou: My knee<br />\nhurts" in page
    assert spreadsheet(debate.without_transcript())["Chat"] == "(The transcript has expired.)"


async def test_what_a_template_added_to_a_seed_is_left_out_and_a_logged_decision_has_its_reasons(world, assistant):
    seeded = await assistant.start(seed={"tension": "Pay or peace"})
    logged = await assistant.call("log_decision", context="Go?", choice="Go", reasons="The light")
    seeded, logged = (spreadsheet(world.engine.run(find, it["conflictId"]).debate) for it in (seeded, logged))
    assert (seeded["Disagreement"], seeded["Careful case"], seeded["Bold case"]) == ("Pay or peace", "", "")
    assert (logged["Status"], logged["Decided"], logged["Reasons"], logged["Chat"]) == ("logged", "Go", "The light", "")


async def test_an_open_debate_does_not_give_away_its_likely_winner(debate):
    row = spreadsheet(debate.but(settlement=None, outcome=None))
    assert (row["Status"], row["Winner"], row["Choice"]) == ("open", "", "")
    assert spreadsheet(debate.but(settlement=None, parked=True))["Status"] == "parked"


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
