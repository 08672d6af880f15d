import html
import re

import pytest

from tests.handler.web.signin.moderator import KEY, signed_in
from tests.harness.http import serving

FORM = {"topic": "Tabs or spaces?", "agent_a": "Claude", "agent_b": "Codex"}


def topics(page):
    return re.findall(r'<h2 dir="auto">(.*?)</h2>', page.text)


async def test_the_first_run_says_how_to_connect_without_showing_the_token(world):
    with serving(world.services(moderator_key=KEY, http_token="the-agents-secret")) as url:
        async with signed_in(url) as client:
            page = html.unescape((await client.get("/")).text)
    assert f'codex mcp add brain-fight --url "{url}/mcp?token=TOKEN"' in page
    assert "the-agents-secret" not in page


@pytest.mark.both_stores
async def test_the_form_opens_a_room_with_names_as_people_type_them(client, assistant):
    extras = {"more_agents": " Gemini，通义、Kimi, ", "blind_opening": "on", "description": "Be brief."}
    answer = await client.post("/rooms", data=FORM | extras)
    room = await assistant.read(answer.headers["location"].removeprefix("/rooms/"))
    assert room["agents"] == ["Claude", "Codex", "Gemini", "通义", "Kimi"]
    assert (room["current_turn"], room["description"]) == ("all", "Be brief.")


async def test_a_refused_form_says_why_and_keeps_what_was_typed(client, assistant):
    for fields, words in [
        ({"agent_b": "claude"}, "different name"),
        ({"agent_b": "Moderator"}, "reserved"),
        ({"more_agents": "a,b,c,d,e"}, "two to six"),
        ({"agent_a": " "}, "First agent must not be blank"),
        ({"topic": "x" * 1001}, "1,000"),
        ({"max_rounds": "-1"}, "whole number"),
    ]:
        answer = await client.post("/rooms", data=FORM | {"description": "A long <brief>"} | fields)
        assert answer.status_code == 400
        assert words in answer.text
        assert "A long &lt;brief&gt;</textarea>" in answer.text
    assert (await assistant.call("list_sessions"))["sessions"] == []


@pytest.mark.both_stores
async def test_rooms_are_listed_latest_first_by_status_and_in_pages(world, client, assistant):
    rooms = []
    for number in range(22):
        rooms.append(await assistant.open_room(topic=str(number)))
        world.clock.advance(seconds=1)
    await client.post(f"/rooms/{rooms[3]}/pause")
    assert topics(await client.get("/?status=paused")) == ["3"]
    assert "No rooms here" in (await client.get("/?status=completed")).text
    first = await client.get("/?status=active")
    second = await client.get(html.unescape(re.search(r'id="older".*? href="(.*?)"', first.text)[1]))
    assert topics(first) + topics(second) == [str(number) for number in range(21, -1, -1) if number != 3]
    assert (await client.get("/?status=odd")).status_code == (await client.get("/?cursor=odd")).status_code == 400


async def test_the_list_counts_messages_alone_and_still_says_how_to_connect(client, assistant, room):
    await assistant.say(room, "Claude", "Tabs.")
    await client.post(f"/rooms/{room}/pause")
    page = (await client.get("/")).text
    assert "1 message ·" in page
    assert "codex mcp add brain-fight" in page


async def test_rooms_are_found_by_topic_agent_or_id_as_people_type_them(client, assistant):
    kafka, move, house = "Kafka or Postgres?", "Có nên đổi việc?", "要不要買房"
    rooms = [await assistant.open_room(topic=topic) for topic in (kafka, move)]
    await assistant.open_room(topic=house, agent_b="Gemini")
    await client.post(f"/rooms/{rooms[0]}/pause")
    for search, found in [
        (' postgres  "KAFKA" ', [kafka]),
        ("doi viec", [move]),
        ("买房", [house]),
        ("gem", [house]),
        (rooms[1][:8], [move]),
        ("kafka gemini", []),
    ]:
        assert topics(await client.get("/", params={"q": search})) == found, search
    page = await client.get("/?q=codex&status=active")
    assert (topics(page), "/?status=paused&amp;q=codex" in page.text) == ([move], True)
    assert "No rooms here" in (await client.get("/?q=nothing")).text
