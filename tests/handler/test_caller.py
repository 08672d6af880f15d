"""A wait is held open, so it checks its caller's credential again."""

import asyncio
import json

import anyio
import pytest

from core.access import grants, people, person_removal
from core.access.secret_making import TokenType, grant_id_in
from core.arena import moderating, reading_and_waiting
from handler.tools import waiting
from tests.handler.web.oauth.applicant import instance, registered


@pytest.fixture
def waiting_with(world, monkeypatch):
    """Begins Codex's wait, and gives the task that will have its result."""

    async def begin(token):
        async def call(name, **arguments):
            message = {
                "jsonrpc": "2.0",
                "id": 1,
                "method": "tools/call",
                "params": {"name": name, "arguments": arguments},
            }
            answer = await http.post("/mcp", json=message, headers={"authorization": f"Bearer {token}"})
            return json.loads(answer.json()["result"]["content"][0]["text"])

        def look(*arguments):
            loop.call_soon_threadsafe(is_waiting.set)
            return is_wait_over(*arguments)

        http, loop, is_waiting = instance(world), asyncio.get_running_loop(), asyncio.Event()
        is_wait_over = reading_and_waiting.is_wait_over
        monkeypatch.setattr(reading_and_waiting, "is_wait_over", look)
        room = (await call("create_session", topic="Tabs?", agent_a="Claude", agent_b="Codex"))["session_id"]
        task = asyncio.create_task(call("wait_for_reply", session_id=room, agent_name="Codex", timeout_seconds=300))
        await asyncio.wait([task, asyncio.create_task(is_waiting.wait())], return_when=asyncio.FIRST_COMPLETED)
        return room, task

    return begin


def speak_to_codex(world, room):
    world.engine.run(moderating.post, room, "For your ears.")
    world.engine.run(moderating.assign_turn, room, "Codex")


@pytest.mark.both_stores
async def test_a_client_that_is_revoked_while_it_waits_gets_nothing(world, waiting_with, monkeypatch):
    monkeypatch.setattr(waiting, "LOOKS_PER_CONFIRMATION", 30_000)
    token = (await (await registered(instance(world))).connect())["access_token"]
    room, wait = await waiting_with(token)
    world.engine.run(grants.disconnect, grant_id_in(token, TokenType.ACCESS))
    speak_to_codex(world, room)
    result = await wait
    assert result["error"] == "token_revoked"
    assert "For your ears" not in str(result)


async def test_a_wait_in_a_silent_room_ends_when_its_caller_is_shut_out(world, waiting_with, monkeypatch):
    monkeypatch.setattr(waiting, "LOOKS_PER_CONFIRMATION", 0)
    token = (await (await registered(instance(world))).connect())["access_token"]
    _, wait = await waiting_with(token)
    world.engine.run(grants.disconnect, grant_id_in(token, TokenType.ACCESS))
    with anyio.fail_after(60):
        assert (await wait)["error"] == "token_revoked"


@pytest.mark.both_stores
@pytest.mark.parametrize(
    ("shut_out", "error"),
    [
        (lambda engine, person_id: engine.run(people.set_suspended, person_id, True), "person_suspended"),
        (person_removal.remove, "person_removed"),
    ],
    ids=["suspended", "removed"],
)
async def test_a_persons_wait_ends_at_its_next_look_once_they_are_shut_out(
    world, waiting_with, monkeypatch, shut_out, error
):
    monkeypatch.setattr(waiting, "LOOKS_PER_CONFIRMATION", 30_000)
    person, issued = world.engine.run(people.add, "Bea")
    _, wait = await waiting_with(issued.token)
    shut_out(world.engine, person.id)
    with anyio.fail_after(60):
        assert (await wait)["error"] == error


async def test_a_token_that_runs_out_during_a_wait_still_gets_its_answer(world, waiting_with):
    token = (await (await registered(instance(world))).connect())["access_token"]
    world.clock.advance(minutes=59)
    room, wait = await waiting_with(token)
    world.clock.advance(minutes=2)
    speak_to_codex(world, room)
    assert "For your ears" in str(await wait)
