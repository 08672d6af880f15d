"""Stand-ins that print what the known programs do. tests/programs runs the real ones."""

import json
from pathlib import Path

import pytest

from tests.core.review.samples import FINDING, block, finding, vote, votes

AGREE = votes(*(vote(f"F{n}", "agree") for n in (1, 2, 3)))


def printed(program, reply):
    if program == "claude":
        return json.dumps({"type": "result", "is_error": False, "result": reply, "session_id": "id-1"})
    if program == "gemini":
        return "[warning] Loaded cached credentials.\n" + json.dumps(
            {"session_id": "id-1", "response": reply}, indent=2
        )
    items = [{"type": "agent_message", "text": "Looking."}, {"type": "agent_message", "text": reply}]
    events = [
        {"type": "thread.started", "thread_id": "id-1"},
        *({"type": "item.completed", "item": it} for it in items),
    ]
    return "\n".join(map(json.dumps, events))


def test_the_programs_on_path_sit_by_default_and_a_later_turn_sends_only_what_is_new(desk):
    names = ("claude", "codex", "gemini")
    agents = [desk.stand_in(it, printed(it, block(finding(claim=f"By {it}."))), printed(it, AGREE)) for it in names]
    assert "3 agreed" in desk.run("review").out
    assert desk.room.names == names
    for agent in agents:
        first, second = agent.calls
        assert "Stored in seconds" in first["prompt"] and "Stored in seconds" not in second["prompt"]
        assert "id-1" in second["arguments"] and "id-1" not in first["arguments"]
        assert not Path(first["folder"]).is_relative_to(desk.repo) and not Path(first["folder"]).exists()
    assert "mcp_servers.own.enabled=false" in agents[1].calls[0]["arguments"]


def test_a_single_program_takes_two_seats(desk):
    desk.stand_in("claude", printed("claude", block()))
    assert desk.run("review").status == 0
    assert desk.room.names == ("claude-1", "claude-2")


def test_a_program_that_has_lost_its_conversation_is_sent_everything(desk):
    lost = {"status": 1, "complain": "No conversation found with session ID: id-1"}
    claude = desk.stand_in("claude", printed("claude", block()), lost, printed("claude", AGREE))
    assert "1 agreed" in desk.run("review", "--agent=claude", desk.agent("ann", block(FINDING))).out
    assert "Stored in seconds" in claude.prompts[2] and "--resume" not in claude.calls[2]["arguments"]


def test_a_known_program_under_another_name_may_choose_its_model_and_never_starts_in_the_repository(desk):
    claude, codex = desk.stand_in("claude", printed("claude", block())), desk.stand_in("codex", block())
    assert desk.run("review", "--agent", "big=claude -m opus", "--agent", "raw=codex exec -").status == 0
    assert claude.calls[0]["arguments"][-4:] == ["--model", "opus", "--tools", ""]
    assert codex.calls[0]["arguments"] == ["exec", "-"]
    assert str(desk.repo) not in (claude.calls[0]["folder"], codex.calls[0]["folder"])


def test_aws_keys_go_only_to_a_program_whose_model_is_there(desk, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_USE_BEDROCK", "1")
    agents = [desk.stand_in(it, printed(it, block())) for it in ("claude", "codex")]
    desk.run("review")
    assert ["AWS_SECRET_ACCESS_KEY" in it.calls[0]["environment"] for it in agents] == [True, False]


@pytest.mark.parametrize(
    ("program", "step", "said"),
    [
        (
            "claude",
            {"say": '{"is_error": true, "result": "Not logged in · Please run /login"}'},
            "signed out. Run `claude`",
        ),
        ("claude", {"say": '{"is_error": true, "result": "Prompt is too long"}'}, "cannot take this much"),
        ("codex", {"say": '{"type": "turn.failed", "error": {"message": "You hit your usage limit"}}'}, "out of quota"),
        ("codex", {"status": 2, "complain": "error: unexpected argument '--json'"}, "Upgrade it: npm install"),
        ("gemini", {"status": 41, "complain": '{"error": {"message": "Please set an Auth method"}}'}, "signed out"),
        ("gemini", {"say": '{"response": ""}'}, "answered nothing"),
    ],
)
def test_a_programs_failure_is_named_with_its_remedy(desk, program, step, said):
    desk.stand_in(program, step)
    ran = desk.run("review", "--agent", program, desk.agent("ann"))
    assert (ran.status, said in ran.err) == (2, True)


def test_a_program_starts_outside_the_repository_even_if_the_database_is_inside(desk, monkeypatch):
    monkeypatch.setenv("BRAIN_FIGHT_DB_PATH", "data/state.sqlite3")
    claude = desk.stand_in("claude", printed("claude", block()))
    assert desk.run("review", "--agent=claude", desk.agent("ann")).status == 0
    assert not Path(claude.calls[0]["folder"]).is_relative_to(desk.repo)


def test_gemini_is_never_sent_an_at_sign_and_its_quotes_are_still_found(desk):
    desk.write({"ledger.py": "@cached\n"})
    gemini = desk.stand_in("gemini", printed("gemini", block(finding(quote="@cached")).replace("@", "＠")))
    ran = desk.run("review", "--agent=gemini", desk.agent("ann", block(), AGREE), "--fail-on", "blocker")
    assert (ran.status, "@" in gemini.prompts[0], "＠cached" in gemini.prompts[0]) == (1, False, True)
