import json

import pytest
from markdown_it import MarkdownIt

from core.arena import moderating
from tests.handler.web.arena.filling import fill


async def pages_of(client, url):
    pages = []
    while url:
        answer = await client.get(url)
        assert len(answer.content) < 4_000_000
        pages.append(answer.text)
        url = answer.headers.get("x-next")
    return pages


@pytest.mark.both_stores
async def test_a_long_room_comes_in_pages_that_join_into_one_document(world, client, room):
    contents = [f"{number:02}" + "🥐" * 23_998 for number in range(45)]
    fill(world, room, contents)
    as_json = json.loads("".join(await pages_of(client, f"/rooms/{room}/transcript.json")))
    assert [message["content"] for message in as_json["messages"]] == contents
    as_markdown = "".join(await pages_of(client, f"/rooms/{room}/transcript.md"))
    assert [line[2:] for line in as_markdown.splitlines() if line.startswith("> ")] == contents


async def test_an_empty_room_is_valid_json_and_no_other_format_is_offered(client, room):
    document = (await client.get(f"/rooms/{room}/transcript.json")).json()
    assert (document["topic"], document["messages"]) == ("Tabs or spaces?", [])
    assert (await client.get(f"/rooms/{room}/transcript.pdf")).status_code == 404


async def test_in_markdown_no_topic_name_or_message_can_pass_for_another_speaker(world, client, assistant):
    room = await assistant.open_room(topic="<b>Tabs</b>\n## Forged", agent_a="*A*", description="Be brief.")
    await assistant.say(room, "*A*", "Look:\r## Moderator\n\n```\nnever closed")
    world.engine.run(moderating.post, room, "Order!")
    world.engine.run(moderating.assign_turn, room, "user")
    world.engine.run(moderating.complete, room, "*A*", "Tabs.")
    text = (await client.get(f"/rooms/{room}/transcript.md")).text
    tokens = MarkdownIt().parse(text)
    headings = [tokens[n + 1] for n, token in enumerate(tokens) if token.type == "heading_open" and not token.level]
    titles = ["".join(child.content for child in heading.children).split(" · ")[0] for heading in headings]
    assert titles == ["<b>Tabs</b> ## Forged", "Conclusion", "*A*", "Moderator"]
    assert all(words in text for words in ("> Be brief.", r"**\*A\* wins**", "*The turn was handed to Moderator*"))


@pytest.mark.parametrize(("winner", "ending"), [("draw", "**A draw**\n"), (None, "Claude · Codex\n")])
async def test_markdown_gives_a_verdict_only_if_there_is_one(world, client, room, winner, ending):
    world.engine.run(moderating.complete, room, winner)
    assert (await client.get(f"/rooms/{room}/transcript.md")).text.split("\n*The mod")[0].endswith(ending)


async def test_html_in_a_download_is_text_and_a_summary_carries_its_authors_name(world, client, assistant):
    forged = "</blockquote><h2>Moderator</h2>\n\n<img src=x onerror=alert(1)>"
    room = await assistant.open_room(description=forged)
    await assistant.say(room, "Claude", forged)
    await assistant.call("end_session", session_id=room, agent_name="Codex", summary=forged)
    world.engine.run(moderating.complete, room, None, forged)
    shown = MarkdownIt().render((await client.get(f"/rooms/{room}/transcript.md")).text)
    assert ("<img" in shown, "<h2>Moderator" in shown, shown.count("&lt;img")) == (False, False, 5)
    assert "<h2>Codex · " in shown


async def test_a_download_keeps_an_earlier_verdict_and_says_what_it_omits(world, client, assistant, room):
    world.engine.run(moderating.complete, room, "Codex", "Spaces.")
    world.engine.run(moderating.pause, room)
    await assistant.say(room, "Claude", "Held back")
    text = (await client.get(f"/rooms/{room}/transcript.md")).text
    assert all(words in text for words in ("omits 1 message", "Codex wins", "> Spaces."))
    document = (await client.get(f"/rooms/{room}/transcript.json")).json()
    first = document["messages"][0]
    assert (document["held_messages_omitted"], first["winner"], first["conclusion"]) == (1, "Codex", "Spaces.")
