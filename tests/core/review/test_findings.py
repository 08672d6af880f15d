import pytest

from core.arena import moderating
from tests.core.review.samples import DIFF, FINDING, block, finding, vote, votes

OTHER = finding(quote="with lock:", claim="The lock is not needed.", severity="minor")


@pytest.fixture
def play(assistant):
    """Plays messages in turn in a new review of DIFF, and gives the findings by id."""

    async def play(*messages, **plan):
        play.room = await assistant.open_room(review=True, files=[{"name": "change.diff", "content": DIFF}], **plan)
        names = ["Claude", "Codex", *plan.get("more_agents", ())]
        for turn, message in enumerate(messages):
            await assistant.say(play.room, names[turn % len(names)], f"Turn {turn}. {message}")
        status = await assistant.call("get_session_status", session_id=play.room)
        return {it["id"]: it for it in status["findings"]}

    return play


def cast(found):
    return [(it["agent"], it["vote"]) for it in found["votes"]]


@pytest.mark.both_stores
async def test_a_finding_that_the_other_agrees_with_is_agreed_at_its_true_place(play):
    found = await play(block(finding(line=3)), votes(vote("F1", "agree")))
    assert found == {
        "F1": FINDING
        | {
            "id": "F1",
            "file": "src/ledger.py",
            "line": 14,
            "status": "agreed",
            "quote_found": True,
            "raised_by": "Claude",
            "votes": [{"agent": "Codex", "vote": "agree", "reason": "I checked."}],
            "merged": [],
        }
    }


@pytest.mark.parametrize(
    ("later", "status"),
    [
        ([votes(vote("F1", "agree"))], "open"),
        ([votes(vote("F1", "agree")), votes(vote("F1", "agree"))], "agreed"),
        ([votes(vote("F1", "agree")), votes(vote("F1", "dispute"))], "disputed"),
        ([votes(vote("F1", "dispute")), "Hm.", votes(vote("F1", "withdraw"))], "withdrawn"),
        ([votes(vote("F1", "dispute")), votes(vote("F1", "agree")), "So?", votes(vote("F1", "agree"))], "agreed"),
        ([votes(vote("F1", "withdraw")), votes(vote("F9", "agree"))], "open"),
        (["Hm.", "Hm.", votes(vote("F1", "agree"))], "open"),
    ],
)
async def test_a_status_follows_each_agents_latest_vote(play, later, status):
    assert (await play(block(FINDING), *later, more_agents=["Gemini"]))["F1"]["status"] == status


async def test_both_sides_of_a_dispute_are_kept(play):
    found = await play(block(FINDING), votes(vote("F1", "dispute", "It is ms.")), votes(vote("F1", "dispute", "No.")))
    assert [tuple(it.values()) for it in found["F1"]["votes"]] == [
        ("Claude", "agree", "No."),
        ("Codex", "dispute", "It is ms."),
    ]


async def test_a_duplicate_merges_counts_as_agreement_and_keeps_the_worse_severity(play):
    same = votes(vote("F2", "same", **{"as": "F1"}), vote("F1", "same", **{"as": "F2"}))
    found = await play(block(finding(severity="minor")), block(finding(claim="Units.")), same)
    assert list(found) == ["F1"]
    assert (found["F1"]["status"], found["F1"]["severity"]) == ("agreed", "blocker")
    assert found["F1"]["merged"] == [{"id": "F2", "raised_by": "Codex", "claim": "Units."}]


async def test_merging_never_drops_dissent(play):
    found = await play(
        block(FINDING),
        block(finding(claim="Units.")),
        votes(vote("F1", "agree"), vote("F2", "dispute")),
        votes(vote("F2", "same", **{"as": "F1"})),
        more_agents=["Gemini"],
    )
    assert (found["F1"]["status"], cast(found["F1"])) == ("disputed", [("Codex", "agree"), ("Gemini", "dispute")])


async def test_a_finding_cannot_be_buried_in_one_that_its_raiser_disputes(play):
    second = block(FINDING, votes=[vote("F1", "dispute")])
    found = await play(block(OTHER), second, votes(vote("F2", "same", **{"as": "F1"})))
    assert {key: it["status"] for key, it in found.items()} == {"F1": "disputed", "F2": "open"}


async def test_withdrawing_a_merged_finding_leaves_the_other_raisers_standing(play):
    merge = block(
        finding(claim="Units."), votes=[vote("F2", "same", **{"as": "F1"}), vote("F2", "same", **{"as": "F7"})]
    )
    found = await play(block(FINDING), merge, votes(vote("F1", "withdraw")))
    assert {key: it["status"] for key, it in found.items()} == {"F1": "withdrawn", "F2": "open"}


async def test_a_repeated_finding_is_not_new_but_may_mend_its_quote(play):
    wrong = finding(file="src/ledger.py", quote="made up")
    found = await play(block(wrong, OTHER), "Where?", block(FINDING, OTHER, OTHER | {"quote": "def total"}))
    assert [(it["id"], it["line"], it["quote_found"]) for it in found.values()] == [
        ("F1", 14, True),
        ("F2", 13, True),
        ("F3", 16, True),
    ]


async def test_votes_in_a_blind_opening_are_for_ids_that_it_never_saw(play):
    found = await play(block(FINDING), block(OTHER, votes=[vote("F1", "agree")]), blind_opening=True)
    assert [it["status"] for it in found.values()] == ["open", "open"]


async def test_the_moderators_words_raise_nothing(world, assistant, play):
    await play()
    world.engine.run(moderating.post, play.room, block(FINDING))
    assert (await assistant.call("get_session_status", session_id=play.room))["findings"] == []


async def test_next_teaches_the_block_and_says_what_is_owed(assistant, play):
    await play()
    first = await assistant.read(play.room, agent_name="Claude")
    assert "```findings" in first["next"] and 'file="*"' in first["next"]
    assert first["files"] == ["src/ledger.py"]
    await assistant.say(play.room, "Claude", block(FINDING, finding(quote="made up", claim="Other.")))
    second = await assistant.wait(play.room, "Codex")
    assert "Vote on F1, F2." in second["next"]
    assert [(it["id"], it["quote_found"]) for it in second["findings"]] == [("F1", True), ("F2", False)]
    await assistant.say(play.room, "Codex", votes(vote("F1", "agree"), vote("F2", "dispute")))
    assert "dispute of F2" in (await assistant.wait(play.room, "Claude"))["next"]
    await assistant.say(play.room, "Claude", votes(vote("F2", "withdraw")))
    assert "Every finding has every vote" in (await assistant.wait(play.room, "Codex"))["next"]


async def test_an_unreadable_block_gets_one_request_to_restate_it_and_its_prose_is_kept(assistant, play):
    await play()
    broken = 'The units are off.\n```findings\n{"findings": [{"claim": "Sec'
    asked = await assistant.say(play.room, "Claude", broken)
    assert (asked["current_turn"], "restate" in asked["next"]) == ("Claude", True)
    again = await assistant.say(play.room, "Claude", broken + "onds")
    assert (again["current_turn"], "restate" in again["next"]) == ("Codex", False)
    assert (await assistant.log(play.room))[0] == ("Claude", broken)
    assert (await assistant.call("get_session_status", session_id=play.room))["unreadable"] == ["Claude"]


async def test_an_unreadable_opening_is_restated_on_its_authors_next_turn(assistant, play):
    await play("\n```findings\n{oops", "Fine.", blind_opening=True)
    assert "restate" in (await assistant.wait(play.room, "Claude"))["next"]
    assert (await assistant.say(play.room, "Claude", block(FINDING)))["current_turn"] == "Codex"
    assert "unreadable" not in await assistant.call("get_session_status", session_id=play.room)


async def test_a_room_that_is_no_review_takes_no_notice_of_blocks(assistant):
    room = await assistant.open_room()
    assert (await assistant.say(room, "Claude", "```findings\n{oops"))["current_turn"] == "Codex"
    assert "findings" not in await assistant.call("get_session_status", session_id=room)


async def test_the_status_of_a_completed_room_has_its_winner_and_conclusion(world, assistant, play):
    await play(block(FINDING))
    world.engine.run(moderating.complete, play.room, "Claude", "Mend it.")
    status = await assistant.call("get_session_status", session_id=play.room)
    assert (status["winner"], status["conclusion"], status["summary"]) == ("Claude", "Mend it.", "Findings: 1 open.")


async def test_a_report_too_long_for_one_result_counts_what_it_leaves_out(assistant, play):
    found = await play(*(block(*(finding(claim=f"{turn} {n} " + "x" * 900) for n in range(20))) for turn in range(2)))
    status = await assistant.call("get_session_status", session_id=play.room)
    assert len(found) + status["findings_not_shown"] == 40


async def test_a_duel_cannot_be_a_review(assistant):
    plan = {"topic": "T", "agent_a": "A", "agent_b": "B", "conflict_id": (await assistant.start())["conflictId"]}
    assert "not both" in (await assistant.refusal("create_session", review=True, **plan))["message"]
