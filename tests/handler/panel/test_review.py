import json

import pytest
from markdown_it import MarkdownIt

from core import limits
from tests.core.review.samples import FINDING, block, finding, vote, votes

AGREE = votes(vote("F1", "agree"), vote("F2", "agree"))
OTHER = finding(quote="import time", claim="The import is slow.", severity="minor", fix="")
BROKEN = 'The units are off.\n```findings\n{"findings": [{"claim": "Sec'


@pytest.mark.both_stores
def test_agents_that_agree_are_called_twice_each_and_the_room_is_completed(desk):
    ann, bob = desk.agent("ann", block(OTHER), AGREE), desk.agent("bob", block(FINDING), AGREE)
    ran = desk.run("review", ann, bob, "--format", "json")
    assert (ran.status, len(ann.calls), len(bob.calls)) == (0, 2, 2)
    assert (ran.json["room"], desk.room.status) == (desk.room.id, "completed")
    assert [(it["id"], it["severity"], it["line"], it["status"]) for it in ran.json["findings"]] == [
        ("F2", "blocker", 6, "agreed"),
        ("F1", "minor", 1, "agreed"),
    ]
    assert "ann is thinking" in ran.err and "bob answered in" in ran.err and FINDING["claim"] in ran.err
    assert not list(desk.folder.glob("**/runs/*"))


def test_openings_are_blind_and_hold_the_change_and_the_focus(desk):
    ann, bob = desk.agent("ann", block(FINDING)), desk.agent("bob", block(), AGREE)
    desk.run("review", ann, bob, "--focus", "units of $time")
    opening, later = bob.prompts
    assert "   6 |+    return row[1] < time.time() * 1000" in opening and "units of $time" in opening
    assert FINDING["claim"] not in opening
    assert FINDING["claim"] in later and "   6 |+    return" in later


def test_nobody_is_called_with_nothing_to_do(desk):
    quiet = [desk.agent(name) for name in ("ann", "bob")]
    assert "No findings." in desk.run("review", *quiet).out
    raiser, voter = desk.agent("cy", block(FINDING)), desk.agent("di", block(), AGREE)
    desk.run("review", raiser, voter)
    assert [len(it.calls) for it in (*quiet, raiser, voter)] == [1, 1, 1, 2]


def test_a_dispute_gets_one_answer_and_the_report_gives_both_sides(desk):
    ann = desk.agent("ann", block(FINDING), votes(vote("F1", "agree", "The comment says seconds.")))
    bob = desk.agent("bob", block(), votes(vote("F1", "dispute", "The column holds ms.")))
    ran = desk.run("review", ann, bob, "--rounds", "9", "--fail-on", "minor")
    assert (ran.status, len(ann.calls), len(bob.calls)) == (0, 2, 2)
    assert "The column holds ms." in ann.prompts[1]
    assert "bob disputes: The column holds ms.\n    ann answers: The comment says seconds." in ran.out


@pytest.mark.parametrize(("flags", "calls"), [((), 3), (("--rounds", "1"), 1), (("--rounds", "2"), 2)])
def test_an_agent_that_never_votes_is_asked_until_the_cap(desk, flags, calls):
    ann, bob = desk.agent("ann", block(FINDING)), desk.agent("bob")
    ran = desk.run("review", ann, bob, *flags)
    assert (ran.status, len(bob.calls)) == (0, calls)
    assert "OPEN" in ran.out and "No vote from: bob" in ran.out


@pytest.mark.parametrize(
    ("raised", "threshold", "status"),
    [
        (finding(severity="major"), "blocker", 0),
        (finding(severity="major"), "major", 1),
        (finding(severity="major"), "MINOR", 1),
        (finding(quote="not in the file"), "minor", 0),
    ],
)
def test_only_an_agreed_finding_with_a_real_quote_fails_a_build(desk, raised, threshold, status):
    ann, bob = desk.agent("ann", block(raised)), desk.agent("bob", block(), AGREE)
    ran = desk.run("review", ann, bob, "--fail-on", threshold)
    assert (ran.status, "1 agreed" in ran.out) == (status, True)
    assert ("quote not found" in ran.out) == (raised["quote"] != FINDING["quote"])
    assert desk.run("review", "--resume", desk.room.id, "--fail-on", threshold)[:2] == ran[:2]


def test_the_markdown_is_a_checklist_in_which_agents_words_stay_text(desk):
    hostile = finding(claim="<img src=x>\n# [a](http://b) \x1b[2J", file="a`<b>.py", quote="`<i>`")
    ann = desk.agent(
        "ann", block(hostile, FINDING, OTHER), votes(vote("F3", "withdraw"), vote("F4", "same", **{"as": "F2"}))
    )
    bob = desk.agent("bob", block(finding(claim="Units.")), AGREE)
    desk.write({"uv.lock": "x"})
    ran = desk.run("review", ann, bob, "-o", desk.folder / "report.md")
    report = (desk.folder / "report.md").read_text()
    assert ran.out == "" and "\x1b" not in ran.err + report
    assert f"- [ ] **F2 blocker** `ledger.py:6`: {FINDING['claim']}" in report
    assert "- **F3 minor**" in report and "Also raised by bob (F4" in report and "uv.lock (lock file)" in report
    html = MarkdownIt().render(report)
    assert not any(tag in html for tag in ("<img", "<a ", "<b>", "<i>")) and html.count("<h1") == 1


@pytest.mark.parametrize("restated", [block(FINDING), json.dumps({"findings": [FINDING]})])
@pytest.mark.parametrize("first", [BROKEN, "The units are off."])
def test_a_block_that_cannot_be_read_is_asked_for_again_and_the_prose_is_kept(desk, first, restated):
    ann, bob = desk.agent("ann", first, restated), desk.agent("bob", block(), AGREE)
    assert "1 agreed" in desk.run("review", ann, bob).out
    assert first in ann.prompts[1]
    assert desk.log[0].content.startswith("The units are off.")


def test_an_agent_that_is_never_understood_is_asked_once_and_cannot_pass_a_gate(desk):
    ann, bob = desk.agent("ann", BROKEN), desk.agent("bob")
    ran = desk.run("review", ann, bob, "--fail-on", "major")
    assert (ran.status, len(ann.calls), desk.log[0].content) == (2, 2, BROKEN)
    assert "block from ann could not be read" in ran.out


@pytest.mark.parametrize(
    ("raised", "replies"),
    [((), ["Please run /login."]), ([FINDING], [block(), "Limit reached."]), ([FINDING], [block(), BROKEN])],
)
def test_a_review_that_lacks_an_agents_findings_or_votes_says_so_and_cannot_pass_a_gate(desk, raised, replies):
    ran = desk.run("review", desk.agent("ann", block(*raised)), desk.agent("bob", *replies))
    assert (ran.status, "lacks the findings or votes of bob." in ran.err) == (0, True)
    assert desk.run("review", "--resume", desk.room.id, "--fail-on", "major").status == 2


def test_a_vote_that_the_cap_left_no_turn_for_passes_a_gate(desk):
    ann, bob = desk.agent("ann", block(FINDING)), desk.agent("bob")
    assert desk.run("review", ann, bob, "--rounds", "1", "--fail-on", "major").status == 0


def test_an_unreadable_vote_costs_one_request_a_turn(desk):
    ann, bob = desk.agent("ann", block(FINDING)), desk.agent("bob", block(), BROKEN)
    desk.run("review", ann, bob, "--rounds", "2")
    assert len(bob.calls) == 3


def test_a_reply_too_long_for_a_message_keeps_its_block(desk):
    ann, bob = desk.agent("ann", block(FINDING, prose="word " * 9_000)), desk.agent("bob", block(), AGREE)
    assert "1 agreed" in desk.run("review", ann, bob).out
    assert len(desk.log[0].content) == limits.MESSAGE


def test_one_command_in_two_seats_gets_a_different_brief_in_each(desk):
    keeper = "/bin/sh -c '/bin/cat > ../prompt-$$; echo {\\\"findings\\\": []}'"
    desk.run("review", f"--agent=seat-a={keeper}", f"--agent=seat-b={keeper}")
    prompts = [it.read_text().replace("seat-a", "").replace("seat-b", "") for it in desk.folder.glob("prompt-*")]
    assert len(prompts) == len(set(prompts)) == 2


def test_a_command_runs_without_a_shell_and_without_our_secrets(desk, monkeypatch):
    for name in ("BRAIN_FIGHT_HTTP_TOKEN", "BRAIN_FIGHT_MODERATOR_KEY", "AWS_SECRET_ACCESS_KEY"):
        monkeypatch.setenv(name, f"hush-{name}")
    monkeypatch.setenv("ITS_OWN_KEY", "kept")
    ann, bob = desk.agent("ann"), desk.agent("bob")
    ran = desk.run("review", f"{ann.flag} 'two words' $HOME '*' ; ~/x", bob)
    (call,) = ann.calls
    assert call["arguments"] == ["two words", "$HOME", "*", ";", f"{desk.folder}/x"]
    assert (call["folder"], call["environment"]["ITS_OWN_KEY"]) == (str(desk.repo), "kept")
    assert "hush-" not in json.dumps(call) + ran.err and "BRAIN_FIGHT" not in json.dumps(call)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--rounds", "0"), "from 1 to 25"),
        (("--rounds", "two"), "from 1 to 25"),
        (("--timeout", "nan"), "above 0"),
        (("--fail-on", "huge"), "invalid choice"),
        (("--nonsense",), "unrecognized"),
        (("--focus", "x" * 20_001), "--focus has 20,001"),
        (("-o", "no/such/folder/report"), "cannot be written"),
        (("-o", "."), "cannot be written"),
        (("-o", "../data/state.sqlite3"), "is the database"),
        (("--agent", "cursor"), "write NAME=COMMAND"),
        (("--agent", "claude"), "npm install -g @anthropic-ai/claude-code"),
        (("--agent", "cy=nowhere --fast"), "cy cannot run: the program nowhere was not found"),
        (("--agent", "cy=./ledger.py"), "executable"),
        (("--agent", "cy="), "needs a command"),
        (("--agent", "=git"), "the name is 1 to 40"),
        (("--agent", "cy=git 'open"), "no closing quotation"),
        (("--agent", "ANN=git"), "same name"),
        (("--agent", "user=git"), "reserved"),
        (tuple(f"--agent=a{n}=git" for n in range(5)), "2 to 6 agents, not 7"),
        (("--resume", "0123456789ab"), "no room 0123456789ab"),
        (("--resume", "0123456789ab", "HEAD"), "name nothing else"),
        (("mian..HEAD",), "mian is neither a file nor a revision"),
    ],
)
def test_bad_input_is_refused_before_any_agent_runs(desk, arguments, cause):
    ann, bob = desk.agent("ann"), desk.agent("bob")
    ran = desk.run("review", ann, bob, *arguments)
    assert (ran.status, ran.out, ann.calls, desk.rooms) == (2, "", [], [])
    assert cause in ran.err


def test_no_agent_or_only_one_is_refused(desk):
    assert "none of claude, codex, gemini is on PATH" in desk.run("review").err
    assert "2 to 6 agents, not 1" in desk.run("review", desk.agent("ann")).err


def test_a_bad_setting_is_not_taken_for_a_failed_review(desk, monkeypatch):
    monkeypatch.setenv("BRAIN_FIGHT_HTTP_PORT", "many")
    assert desk.run("review").status == 2


@pytest.mark.parametrize(
    ("step", "said"),
    [
        ({"status": 1, "complain": "Error: not logged in"}, "bob is signed out. Sign it in"),
        ({"status": 1, "say": "429 Too Many Requests"}, "bob is out of quota. Wait for"),
        ({"status": 3, "complain": "\x1b[31mSegfault"}, "exit status 3. Run python"),
        ({"say": " \n"}, "bob answered nothing. It must read"),
        ({"say": "x" * 1024, "times": 5_000}, "bob printed far too much"),
    ],
)
def test_a_failure_is_named_and_resuming_repeats_no_finished_turn(desk, step, said):
    ann, bob = desk.agent("ann", block(FINDING)), desk.agent("bob", step, block(), step, AGREE)
    failed = desk.run("review", ann, bob, "--fail-on", "major")
    assert (failed.status, failed.out) == (2, "")
    assert said in failed.err and f"review --resume {desk.room.id}" in failed.err
    assert desk.run("review", "--resume", desk.room.id).status == 2
    assert desk.run("review", "--resume", desk.room.id).status == 1
    assert (len(ann.calls), [it.author for it in desk.log]) == (1, ["ann", "bob", "bob"])


def test_a_slow_agent_is_stopped_with_its_children(desk):
    ann, bob = desk.agent("ann", {"say": block(), "child": True}), desk.agent("bob", {"gate": True, "child": True})
    ran = desk.run("review", ann, bob, "--timeout", "2")
    assert (ran.status, "bob timed out, with no answer in 2 seconds. Raise --timeout" in ran.err) == (2, True)
    assert not ann.is_running and not bob.is_running


def test_a_reply_is_kept_when_the_request_to_restate_it_fails(desk):
    ann, bob = desk.agent("ann", BROKEN, {"status": 1}), desk.agent("bob")
    assert desk.run("review", ann, bob).status == 2
    assert desk.log[0].content == BROKEN


def test_a_resumed_room_can_give_a_seat_to_another_command_and_take_a_focus(desk):
    ann, bob, cy = desk.agent("ann"), desk.agent("bob", {"status": 1}), desk.agent("cy")
    desk.run("review", ann, bob)
    resume = ("review", "--resume", desk.room.id)
    assert "has no agent cy" in desk.run(*resume, cy).err
    assert "review --resume" in desk.run("argue", *resume[1:]).err
    next(desk.folder.glob("**/runs/*")).unlink()
    assert "Add --agent ann=COMMAND" in desk.run(*resume).err
    assert desk.run(*resume, ann, f"--agent=bob={cy.command}", "--focus", "Look at locks").status == 0
    assert (len(bob.calls), len(cy.calls)) == (1, 1)
    assert "Look at locks" in cy.prompts[0] and "Look at locks" in ann.prompts[1]
