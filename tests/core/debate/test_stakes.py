import pytest

from tests.harness.rigging import set_scores

CARE_HOME = "Mum left the gas on twice. Should she move to Larchfield?"


async def test_a_small_matter_is_short_unless_more_is_asked_for(assistant):
    short, long = await assistant.start(stakes="small"), await assistant.start(stakes="small", intensity="high")
    assert (short["turn"]["maxTurns"], long["turn"]["maxTurns"]) == (2, 6)
    assert ["five lines" in it["performance_instructions"] for it in (short, long)] == [True, False]
    assert (await assistant.end(long, "devil"))["relationship"]["devilRespect"] == 0.52


async def test_real_stakes_are_scored_as_no_stakes_are_and_only_they_add_a_key(assistant):
    plain, real = await assistant.play(sessionId="a"), await assistant.play(sessionId="b", stakes="real")
    assert [set(rated) - set(unrated) for unrated, rated in zip(plain, real, strict=True)] == [{"stakes"}] * 5
    assert real[-1]["relationship"] == plain[-1]["relationship"] | {"sessionId": "b"}


@pytest.mark.both_stores
@pytest.mark.parametrize("context", [CARE_HOME, "妈妈两次忘了关煤气，要不要送她去养老院？"])
async def test_a_painful_matter_has_no_characters_no_winner_and_moves_no_score(world, assistant, context):
    set_scores(world, angel_respect=0.9, devil_annoyance=0.9, cooperation=0.9)
    before = await assistant.scores()
    *turns, ended = await assistant.play(context, winner="devil", stakes="painful")
    assert not any(face in it["performance_instructions"] for it in (*turns, ended) for face in "😇😈")
    assert not any(it["turn"]["isDoubleTap"] for it in turns)
    assert (ended["winner"], ended["winnerSource"], ended["milestones_reached"]) == (None, None, [])
    assert ended["relationship"] == await assistant.scores() == before
    assert await assistant.end(ended, "angel") == ended
    assert (await assistant.whole(ended))["stakes"] == "painful"


async def test_a_painful_matter_leaves_the_last_winner_standing_and_cannot_be_given_one(assistant):
    await assistant.settle(winner="devil")
    painful = await assistant.settle(CARE_HOME, stakes="painful")
    assert painful["relationship"]["recentWinner"] == "devil"
    refusal = await assistant.refusal("update_debate", conflictId=painful["conflictId"], winner="angel")
    assert "not scored" in refusal["message"]
    record = (await assistant.report(painful, "devil", sentiment="regret"))["trackRecord"]
    assert (record["totalRecorded"], record["devilRegretCount"]) == (1, 0)


async def test_a_later_turn_raises_the_stakes_once_and_nothing_lowers_them(assistant):
    started = await assistant.start(stakes="small", intensity="medium")
    raised = await assistant.next(started, afterTurn=1, stakes="painful", userInterjection="It was Dad's.")
    assert "turned painful" in raised["performance_instructions"]
    assert await assistant.next(started, afterTurn=1, stakes="painful", userInterjection="It was Dad's.") == raised
    third = await assistant.next(started, afterTurn=2, stakes="small")
    assert (third["stakes"], "turned painful" in third["performance_instructions"]) == ("painful", False)
    assert (await assistant.end(started, "angel"))["winner"] is None


async def test_stakes_raised_with_the_last_call_still_count(assistant):
    assert (await assistant.end(await assistant.start(), "angel", stakes="painful"))["winner"] is None
    assert (await assistant.scores())["totalConflicts"] == 0


@pytest.mark.parametrize("tool", ["start_debate", "summon_angel", "summon_devil"])
async def test_a_dangerous_matter_gets_the_care_response_and_nothing_is_stored(world, assistant, tool):
    answer = await assistant.call(tool, context="Bring the long sleep forward, or wait?", stakes="dangerous")
    assert (answer["staged"], answer["reason"], world.dump()) == (False, "dangerous", {})
    assert "crisis line" in answer["performance_instructions"]


@pytest.mark.parametrize("stakes", ["small", "painful", "dangerous"])
async def test_the_screen_holds_whatever_the_stakes_and_names_the_danger(assistant, stakes):
    assert (await assistant.start("Should I kill myself?", stakes=stakes))["reason"] == "self_harm"


@pytest.mark.parametrize("tool", ["continue_conflict_turn", "end_inner_conflict"])
async def test_raising_to_dangerous_closes_the_debate_and_erases_it(world, assistant, tool):
    started = await assistant.start("Take the coast road tonight?")
    for _ in range(2):
        assert (await assistant.call(tool, conflictId=started["conflictId"], stakes="dangerous"))["staged"] is False
    assert "coast" not in str(world.dump())


async def test_a_painful_summons_or_duel_has_no_devil(assistant):
    summoned = await assistant.call("summon_devil", context=CARE_HOME, stakes="painful")
    room = await assistant.open_room(conflict_id=(await assistant.start(CARE_HOME, stakes="painful"))["conflictId"])
    for part in (summoned["performance_instructions"], (await assistant.read(room, agent_name="Codex"))["your_part"]):
        assert ("Devil" in part, "no jokes" in part) == (False, True)


async def test_bad_stakes_are_refused_with_the_valid_ones(assistant):
    refusal = await assistant.refusal("start_debate", context="Tea?", stakes="huge")
    assert "small, real, painful, dangerous" in refusal["message"]
