"""What comes across from the older server's database, as the tools then show it."""

import json
from contextlib import asynccontextmanager, closing
from pathlib import Path

import pytest

from core.clock import DAY
from core.transfer.importing import import_lines
from handler.wiring import open_older
from tests.core.transfer.moving import export, lines_of, parsed
from tests.harness.world import World
from tests.infra.older_file import PLACE, TABLES, OlderFile


@pytest.fixture
def old(sqlite):
    with closing(OlderFile(Path(sqlite["BRAIN_FIGHT_DB_PATH"]))) as old:
        yield old


@pytest.fixture
def converted(old, sqlite):
    @asynccontextmanager
    async def connect():
        old.close()
        with closing(World(sqlite)) as world:
            # Whatever was in the rows, a backup of the result must be one that can be imported.
            list(lines_of(export(world.engine)))
            async with world.connect() as assistant:
                assistant.world = world
                yield assistant

    return connect


async def whole(assistant, name):
    return await assistant.whole({"conflictId": name})


def said(debate):
    return [turn["utterance"] for turn in debate["transcript"]]


async def test_a_bond_keeps_its_scores_streak_and_milestones(old, converted):
    old.bond(devil_respect=0.6000000000000001, cooperation=0.35, recent_winner="devil", total_conflicts=60)
    old.bond(session_id="家 a/b", domain="money", angel_respect=1, recent_winner="draw", total_conflicts=3)
    old.insert("relationship_milestones", **PLACE, milestone_key="conflicts_10", reached_at=old.now)
    for _ in range(4):
        old.settled(winner="devil")
    async with converted() as assistant:
        scores = await assistant.scores()
        assert (scores["devilRespect"], scores["cooperation"], scores["totalConflicts"]) == (0.6, 0.35, 60)
        assert (await assistant.scores(sessionId="家 a/b", domain="money"))["recentWinner"] == "draw"
        assert (await assistant.settle(winner="devil"))["milestones_reached"] == ["devil_streak_5"]
        assert (await assistant.standing())["milestones_reached"] == ["conflicts_10", "devil_streak_5"]


async def test_the_scores_after_each_debate_lead_up_to_the_bonds(old, converted):
    old.bond(angel_respect=0.7, devil_annoyance=0.5, recent_winner="angel", total_conflicts=10)
    names = [old.settled()[0] for _ in range(2)]
    async with converted() as assistant:
        ended = [(await assistant.end({"conflictId": name}))["relationship"] for name in names]
        assert [(it["angelRespect"], it["totalConflicts"]) for it in ended] == [(0.68, 9), (0.7, 10)]


async def test_either_id_finds_the_right_one_of_several_debates_on_one_context(old, converted):
    winners = ["angel", "devil", "draw", "angel"]
    pairs = [old.settled(winner=winner, lines=[f"Day {day}"]) for day, winner in enumerate(winners)]
    old.sql("DELETE FROM active_conflicts WHERE id = ?", pairs[0][0])
    old.sql("DELETE FROM conflicts WHERE id = ?", pairs[2][1])
    async with converted() as assistant:
        assert len(await assistant.debates()) == 4
        for day in (1, 3):
            for name in (*pairs[day], pairs[day][1].upper()):
                debate = await whole(assistant, name)
                assert (debate["winner"], said(debate)) == (winners[day], [f"Day {day}"])
        summary_alone, transcript_alone = await whole(assistant, pairs[0][1]), await whole(assistant, pairs[2][0])
        assert (summary_alone["winner"], said(summary_alone)) == ("angel", [])
        assert summary_alone["brief"]["angelMust"] == "Stay."
        assert said(transcript_alone) == ["Day 2"]
        assert (await assistant.end(transcript_alone))["winnerSource"] == "fallback"


async def test_the_latest_outcome_counts_once_and_earlier_notes_are_kept(old, converted):
    _, name = old.settled()
    old.outcome(name, "devil", "Left in April", "good", recorded_at=old.now + 9_000)
    old.outcome(name, "angel", "Staying", "too_early")
    old.outcome(name, "angel", "Wavering")
    async with converted() as assistant:
        outcome = (await whole(assistant, name))["outcome"]
        assert (outcome["outcomeNote"], outcome["earlierNotes"]) == ("Left in April", ["Staying", "Wavering"])
        record = (await assistant.standing())["track_record"]
        assert (record["totalRecorded"], record["devilGoodCount"], record["angelChoiceCount"]) == (1, 1, 0)
        assert (await assistant.report({"conflictId": name}))["trackRecord"]["totalRecorded"] == 1


@pytest.mark.parametrize("by_id", [True, False])
async def test_an_open_debate_can_be_continued_and_settled(old, converted, by_id):
    name = old.open(lines=["Go."])
    old.turn(name, 2, user_interjection="But the rent.")
    old.settled(domain="money")
    async with converted() as assistant:
        turn = await assistant.call("continue_conflict_turn", conflictId=name if by_id else None, lastUtterance="Stay.")
        assert (turn["conflictId"], turn["turn"]["index"], turn["turn"]["speaker"]) == (name, 3, "devil")
        assert (await assistant.end(turn, "angel"))["relationship"]["angelRespect"] == 0.52
        assert (await whole(assistant, name))["transcript"][1]["userInterjections"] == ["But the rent."]


async def test_only_the_latest_open_debate_of_a_bond_stays_open(old, converted, capsys):
    old.open("Abandoned?", status="abandoned")
    latest = old.open("Latest?", lines=(), updated_at=old.now + 9_000)
    old.open("Replaced?")
    async with converted() as assistant:
        assert [it["conflictId"] for it in await assistant.debates()] == [latest]
        assert (await whole(assistant, latest))["turn"]["speaker"] == "angel"
    assert "(abandoned debates left out: 2)" in capsys.readouterr().err


@pytest.mark.parametrize("brief", [None, "null", "{not json", "[1]", "absent"])
async def test_without_a_brief_the_two_stances_are_the_rails(old, converted, brief):
    name = old.open(brief_json=brief)
    if brief == "absent":
        old.sql("ALTER TABLE active_conflicts DROP COLUMN brief_json")
    async with converted() as assistant:
        debate = await whole(assistant, name)
        assert debate["coreDisagreement"] == "Stay or go"
        assert (debate["brief"]["angelMust"], debate["brief"]["devilMust"]) == ("Stay. Rent is due.", "Go. Sleep in.")


@pytest.mark.parametrize("table", TABLES)
async def test_a_missing_table_costs_only_its_own_rows(old, converted, table):
    old.bond(angel_respect=0.52, recent_winner="angel", total_conflicts=1)
    old.outcome(old.settled()[1])
    old.sql(f"DROP TABLE {table}")
    async with converted() as assistant:
        assert [it["context"] for it in await assistant.debates()] == ["Quit the bakery?"]
        assert (await assistant.scores())["angelRespect"] == 0.52


async def test_what_racing_processes_wrote_twice_is_all_kept(old, converted):
    name, _ = old.settled(lines=["Go.", None], winner="devil")
    old.turn(name, 2, utterance="Stay.")
    old.summary("Quit the bakery?", "devil", created_at=old.now + 5)
    long = old.open(lines=[f"Line {number}" for number in range(1, 8)], intensity="low")
    async with converted() as assistant:
        assert said(await whole(assistant, name)) == ["Go.", "Stay."]
        assert len(await assistant.debates(status="settled")) == 2
        assert said(await whole(assistant, long))[-2:] == ["Line 5", "Line 6\nLine 7"]


async def test_text_past_the_limits_is_shortened_and_the_notice_says_so(old, converted, capsys):
    context = f"Start {'🚐' * 200_000} so should I?"
    name, summary = old.settled(context, lines=["x" * 5_000], session_id="s" * 300)
    for letter in "abc":
        old.outcome(summary, note=letter * 4_000)
    async with converted() as assistant:
        debate = await whole(assistant, name)
        assert (len(debate["context"]), len(said(debate)[0])) == (20_000, 4_000)
        assert debate["context"].startswith("Start") and debate["context"].endswith("so should I?")
        assert (debate["outcome"]["outcomeNote"][0], debate["outcome"]["earlierNotes"]) == ("c", ["b" * 4_000])
    assert "texts shortened to the limits" in capsys.readouterr().err


async def test_bad_values_cost_no_debate(old, converted, capsys):
    old.bond(angel_respect="high", devil_respect=7, cooperation=0.4, recent_winner="nobody", total_conflicts=-1)
    old.insert("relationship_milestones", **PLACE, milestone_key="unheard_of", reached_at="never")
    half_an_emoji = json.dumps({"angelMust": "Cut \ud83d", "userDetails": "one", "forbidden": [None, 3], "source": 1})
    name = old.open(b"Bytes \xff?", id="MIXED-Case", intensity="wild", angel_json="{", brief_json=half_an_emoji)
    old.sql("UPDATE debate_turns SET speaker = 'chorus', utterance = CAST(x'41ff' AS TEXT)")
    old.outcome(old.summary("No winner?", None, domain="hobbies", created_at="yesterday"), "both", "Kept", "elated")
    old.summary("No id?", "angel", id=None, session_id=None)
    old.summary("Same id?", "angel", id="mixed-case", domain="money")
    old.outcome("nothing")
    async with converted() as assistant:
        debates = {it["context"]: it for it in await assistant.debates()}
        assert set(debates) == {"Bytes \ufffd?", "No winner?", "No id?", "Same id?"}
        assert debates["No winner?"]["outcome"]["outcomeNote"] == "Kept"
        assert (await assistant.next({"conflictId": name}))["turn"]["index"] == 3
        scores = await assistant.scores()
        assert (scores["angelRespect"], scores["cooperation"], scores["totalConflicts"]) == (0.5, 0.4, 2)
    notice = capsys.readouterr().err
    assert "unreadable values replaced" in notice and "turns and outcomes of no debate left out: 1" in notice


async def test_what_retention_hides_is_named_and_returns_under_wider_settings(old, converted, capsys):
    old.now -= 20 * DAY
    name, _ = old.settled()
    old.open()
    async with converted() as assistant:
        assert said(await whole(assistant, name)) == []
        async with assistant.world.connect(retention_days="never") as patient:
            assert said(await whole(patient, name)) == ["Go.", "Stay."]
    notice = capsys.readouterr().err
    assert "1 idle open debate (BRAIN_FIGHT_OPEN_STALE_DAYS), 1 transcript (BRAIN_FIGHT_RETENTION_DAYS)" in notice


async def test_a_debate_is_recognised_after_the_older_server_has_dropped_its_transcript(world, tmp_path):
    with closing(OlderFile(tmp_path / "older.sqlite3")) as old:
        old.settled()
        for _ in range(2):
            with open_older(old.path) as older:
                import_lines(world.engine, older)
            old.sql("DELETE FROM active_conflicts")
    assert [line["type"] for line in parsed(export(world.engine))[1:-1]] == ["bond", "debate"]


async def test_a_legacy_seed_keeps_what_its_brief_left_out(old, converted):
    name = old.open(brief_json=json.dumps({"angelMust": "Stay.", "devilMust": "Go.", "source": "legacy_seed"}))
    async with converted() as assistant:
        brief = (await whole(assistant, name))["brief"]
    assert (brief["angelMust"], brief["devilMust"]) == ("Stay. Rent is due.", "Go. Sleep in.")
