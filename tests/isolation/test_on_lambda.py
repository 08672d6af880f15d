"""Several people through the Lambda handler, on DynamoDB, with successive requests going to different instances."""

import pytest

from core.access.secret_making import sha256
from tests.handler.web.people.household import shown
from tests.handler.web.signin.moderator import KEY, signed_in, visitor
from tests.harness.assistant import connect
from tests.harness.environment import variables
from tests.harness.gateway import gateway
from tests.harness.rpc import request

pytestmark = pytest.mark.programs


@pytest.mark.on_dynamodb
async def test_from_an_invitation_to_a_guest_and_to_leaving(world):
    secrets = variables(http_token_sha256=sha256("token"), moderator_key_sha256=sha256(KEY))
    with gateway(world.storage | secrets) as server:
        async with signed_in(server.url) as owner, visitor(server.url) as sam:
            welcome = await sam.post(shown(await owner.post("/people/invitations", data={"name": "Sam"}), "link"))
            async with connect(shown(welcome, "connector")) as agent:
                assert (await agent.play("Should I sell the canoe?"))[-1]["ended"]
                room = await agent.open_room()
                await agent.say(room, "Claude", "Sell it.")
            async with connect(f"{server.url}/mcp?token=token") as agent:
                assert (await agent.call("clear_database", confirm=True))["deleted"]["debates"] == 0
                assert (await agent.refusal("read_messages", session_id=room))["error"] == "session_not_found"
            seat = await sam.post(f"/rooms/{room}/guests/seats", data={"name": "Codex"})
            async with connect(shown(seat, "connector")) as guest:
                await guest.say(room, "Codex", "Keep it.")
            assert "Keep it." in (await owner.get(shown(await sam.post(f"/rooms/{room}/guests/links"), "link"))).text
            assert "1 debate" in (await owner.get("/people")).text
            assert "canoe" in (await sam.get("/me/export.jsonl")).text

            await sam.post("/me/leave")
            refusal = await sam.post(shown(welcome, "connector"), json=request("ping"))
            assert (refusal.status_code, refusal.json()["reason"]) == (401, "person_removed")
    assert "canoe" not in str(world.dump())
