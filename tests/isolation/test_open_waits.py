"""Whatever ends someone's access ends it for a wait that is already open."""

from dataclasses import replace

import anyio
import pytest

from core.access.room_passes import PassType, admit
from core.arena import moderating, repository
from core.arena.reading_and_waiting import begin_wait, is_wait_over
from core.refusal import Refusal
from core.transfer.people_sections import space_named
from tests.handler.web.people.household import Household


async def waiting(world, waiter, room, meanwhile):
    """What the second seat's wait brings, when this is done while it is open."""
    space, results = space_named(world.engine, "Ann"), []

    def is_waiting(work):
        return repository.seat(work, repository.load(work, room), "Codex").waiting_until

    async def wait():
        results.append(await waiter.send("wait_for_reply", session_id=room, agent_name="Codex", timeout_seconds=60))

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(wait)
        while not results and not await anyio.to_thread.run_sync(space.run, is_waiting):
            continue
        await meanwhile()
    return results[0]


@pytest.mark.parametrize(
    ("is_guest", "ending", "errors"),
    [
        (False, "suspend", {"person_suspended"}),
        (False, "remove", {"person_removed", "session_not_found"}),
        (False, "token", {"token_replaced"}),
        (False, "give away", {"not_your_seat"}),
        (True, "suspend", {"host_away"}),
        (True, "revoke", {"seat_revoked", "session_not_found"}),
    ],
)
async def test_an_open_wait_brings_nothing_after_its_access_has_ended(world, is_guest, ending, errors):
    home = Household(world)
    owner, ann = home.owner(), home.add("Ann")
    room, space = await ann.open_room(), space_named(world.engine, "Ann")
    waiter = home.visitor(await ann.give_seat(room, "Codex")) if is_guest else ann

    async def meanwhile():
        match ending:
            case "token":
                await ann.http.post("/me/token")
            case "give away":
                await ann.give_seat(room, "Codex")
            case "revoke":
                await ann.revoke_passes(room)
            case _:
                await owner.http.post(f"/people/{ann.person.id}/{ending}")
        if ending != "remove":
            space.run(moderating.post, room, "Said afterwards.", None)

    result = await waiting(world, waiter, room, meanwhile)
    assert result["error"] in errors
    assert "afterwards" not in str(result)


async def test_a_revoked_guests_next_look_finds_no_room_even_before_its_token_is_checked_again(world):
    ann = Household(world).add("Ann")
    room = await ann.open_room()
    guest = admit(world.engine, await ann.give_seat(room, "Codex"), PassType.SEAT).guest
    engine = replace(space_named(world.engine, "Ann"), guest=guest)
    wait = engine.run(begin_wait, room, "Codex", None, world.clock() + 60_000)
    assert not engine.run(is_wait_over, wait)
    await ann.revoke_passes(room)
    with pytest.raises(Refusal) as refused:
        engine.run(is_wait_over, wait)
    assert refused.value.code == "session_not_found"


async def test_a_waiting_guest_hears_how_the_room_ended(world):
    home = Household(world)
    ann = home.add("Ann")
    room = await ann.open_room()
    guest = home.visitor(await ann.give_seat(room, "Codex"))
    result = await waiting(
        world, guest, room, lambda: ann.http.post(f"/rooms/{room}/complete", data={"conclusion": "Rent first."})
    )
    assert (result["status"], result["conclusion"]) == ("completed", "Rent first.")
