import re

import pytest

from core.arena import moderating
from tests.handler.web.arena.filling import fill, numbered


async def poll(client, room, **query):
    answer = await client.get(f"/rooms/{room}/updates", params=query)
    assert len(answer.content) < 4_000_000
    return answer.json()


def ids(*fragments):
    return [int(number) for number in re.findall(r'data-id="(\d+)"', "".join(fragments))]


@pytest.mark.both_stores
async def test_a_poll_brings_only_what_is_new(client, assistant, room):
    await assistant.say(room, "Claude", "Tabs.")
    version = (await poll(client, room))["version"]
    assert await poll(client, room, after=1, version=version) == {"is_changed": False}
    await assistant.say(room, "Codex", "Spaces.")
    assert ids(*(await poll(client, room, after=1, version=version))["entries"]) == [2]


async def test_a_poll_of_a_thousand_messages_reads_no_more_than_one_of_ten(world, services, client, assistant):
    store, reads = services.engine.store, []
    get, page = store.get, store.page
    store.get = lambda key: reads.append(1) or get(key)
    store.page = lambda *range_, **limits: reads.append(len(found := page(*range_, **limits))) or found
    costs = []
    for size in (10, 1000):
        room = await assistant.open_room()
        fill(world, room, numbered(size))
        reads.clear()
        news = await poll(client, room, after=size - 1)
        await poll(client, room, after=size, version=news["version"])
        assert ids(*news["entries"]) == [size]
        costs.append(list(reads))
    assert costs[0] == costs[1] != []


@pytest.mark.both_stores
async def test_a_log_of_the_largest_messages_is_reached_in_small_pages_from_either_end(world, client, room):
    fill(world, room, ['"' * 24_000] * 30)
    forwards, has_more = [], True
    while has_more:
        news = await poll(client, room, after=len(forwards))
        forwards, has_more = forwards + ids(*news["entries"]), news["has_more"]
    page = await client.get(f"/rooms/{room}")
    assert len(page.content) < 4_000_000
    backwards = ids(page.text)
    while backwards[0] > 1:
        older = await client.get(f"/rooms/{room}/earlier", params={"before": backwards[0]})
        backwards = ids(*older.json()["entries"]) + backwards
    assert forwards == backwards == list(range(1, 31))


async def test_held_messages_come_once_each_and_again_when_the_log_moves_on(world, client, assistant, room):
    world.engine.run(moderating.pause, room)
    for number in range(10):
        await assistant.say(room, "Claude", f"{number}" + '"' * 23_999, end_turn=False)
    positions, news = [], {"has_more": True}
    while news["has_more"]:
        news = await poll(client, room, after=1, held=positions)
        assert len(news["held"]) < 10
        positions += re.findall(r'data-position="(\d+)"', "".join(news["held"]))
    assert len(set(positions)) == len(positions) == 10
    assert await poll(client, room, after=1, held=positions, version=news["version"]) == {"is_changed": False}
    await assistant.call("end_session", session_id=room, agent_name="Codex")
    assert (await poll(client, room, after=1, held=positions))["held"]


@pytest.mark.parametrize(
    ("language", "notice"),
    [("en", "The turn was handed to Codex"), ("zh", "发言权交给了 Codex"), ("vi", "Lượt được trao cho Codex")],
)
async def test_notices_are_in_the_readers_language(world, client, room, language, notice):
    world.engine.run(moderating.assign_turn, room, "Codex")
    page = (await client.get(f"/rooms/{room}", headers={"accept-language": language})).text
    assert notice in page
    assert f'<html lang="{language}">' in page


async def test_a_room_at_its_cap_shows_the_round_that_it_finished(client, assistant):
    room = await assistant.open_room(max_rounds=1)
    await assistant.say(room, "Claude", "Tabs.")
    await assistant.say(room, "Codex", "Spaces.")
    parts = (await poll(client, room))["parts"]
    assert "Round 1" in parts["fighters"]
    assert "The rounds are used up" in parts["cue"]
    await client.post(f"/rooms/{room}/resume")
    assert "Round 2" in (await poll(client, room))["parts"]["fighters"]


async def test_an_unknown_room_or_a_bad_cursor_is_refused(client, room):
    assert (await client.get("/rooms/0123456789ab")).status_code == 404
    assert "after must be" in (await poll(client, room, after="last"))["message"]
    assert (await client.get(f"/rooms/{room}/earlier?before=0")).json()["entries"] == []


@pytest.mark.parametrize("stakes", ["real", "painful"])
async def test_only_a_duel_that_is_not_painful_shows_characters_and_a_winner(client, assistant, stakes):
    debate = await assistant.start("Should Dad move in with us?", stakes=stakes)
    room = await assistant.open_room(conflict_id=debate["conflictId"])
    await assistant.say(room, "Claude", "Ask him first.")
    pages = (await client.get(f"/rooms/{room}")).text
    await client.post(f"/rooms/{room}/complete", data={"winner": "Claude", "conclusion": "Ask on Sunday."})
    pages += (await client.get(f"/rooms/{room}")).text
    marks = ("Angel", "Devil", "😇", "😈", "Winner", "Claude wins", "Verdict", "Call the fight", ">VS<")
    assert [mark in pages for mark in marks] == [stakes == "real"] * len(marks)
    assert "the decision is on record" in pages


async def test_a_position_block_shows_as_words_and_other_json_stays_code(client, assistant, room):
    stance = '{"position": "Use <b>tabs</b>", "confidence": 70, "would_change_my_mind": "A study.", "moved": true}'
    await assistant.say(room, "Claude", f"They are narrower.\n\n```position\n{stance}\n```")
    await assistant.say(room, "Codex", '```json\n{"position": "absolute", "top": 0}\n```')
    await assistant.say(room, "Claude", "```position\n{cut short\n```")
    shown, styles, broken = (await poll(client, room))["entries"]
    assert all(it in shown for it in ("narrower", "Use &lt;b&gt;tabs", "70% sure", "A study.", "Moved"))
    assert ["<pre" in it for it in (shown, styles, broken)] == [False, True, True]
