"""The official MCP client, used the way a model uses it."""

import json
import os
import sys
from contextlib import asynccontextmanager

from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

from tests.harness.command import brain_fight
from tests.harness.environment import COMMAND

SEED = {
    "tension": "A steady salary against a bakery that will not wait",
    "angelMust": "Count the months of savings before handing in notice",
    "devilMust": "The lease on the corner shop goes to someone else on Friday",
    "userDetails": ["$18,000 saved", "Friday", "sourdough"],
}


class Assistant:
    def __init__(self, client):
        self.client = client

    async def send(self, tool, /, **arguments):
        """The result as a dict, whether or not it is a refusal."""
        result = await self.client.call_tool(tool, arguments)
        (block,) = result.content
        answer = json.loads(block.text)
        assert result.is_error == (answer.get("ok") is False)
        return answer

    async def call(self, tool, /, **arguments):
        answer = await self.send(tool, **arguments)
        assert answer.get("ok") is not False, answer
        return answer

    async def refusal(self, tool, /, **arguments):
        answer = await self.send(tool, **arguments)
        assert answer.get("ok") is False, answer
        return answer

    async def start(self, context="Should I quit my job tomorrow?", **arguments):
        return await self.call("start_debate", context=context, **arguments)

    async def next(self, debate, **arguments):
        return await self.call("continue_conflict_turn", conflictId=debate["conflictId"], **arguments)

    async def end(self, debate, winner=None, **arguments):
        return await self.call("end_inner_conflict", conflictId=debate["conflictId"], winner=winner, **arguments)

    async def settle(self, context="Should I quit my job tomorrow?", winner="angel", **arguments):
        """Start a debate and end it at once."""
        return await self.end(await self.start(context, **arguments), winner)

    async def play(self, context="Should I quit my job tomorrow?", winner="angel", **arguments):
        """Every result of a whole debate, from start to end."""
        results = [await self.start(context, **arguments)]
        while not (turn := results[-1]["turn"])["shouldEnd"]:
            results.append(await self.next(results[0], afterTurn=turn["index"], lastUtterance=f"Line {turn['index']}"))
        return [*results, await self.end(results[0], winner, lastUtterance=f"Line {turn['index']}")]

    async def report(self, debate, choice="angel", **arguments):
        return await self.call(
            "record_decision_outcome", conflictId=debate["conflictId"], actualChoice=choice, **arguments
        )

    async def standing(self, **arguments):
        return await self.call("get_relationship", **arguments)

    async def scores(self, **arguments):
        return (await self.standing(**arguments))["relationship"]

    async def debates(self, **arguments):
        return (await self.call("find_debates", **arguments))["debates"]

    async def whole(self, debate):
        return (await self.debates(conflictId=debate["conflictId"]))[0]

    async def open_room(self, **arguments):
        """The id of a new room for Claude and Codex."""
        plan = {"topic": "Tabs or spaces?", "agent_a": "Claude", "agent_b": "Codex"} | arguments
        return (await self.call("create_session", **plan))["session_id"]

    async def say(self, room, name, content, **arguments):
        return await self.call("send_message", session_id=room, agent_name=name, content=content, **arguments)

    async def wait(self, room, name, timeout_seconds=0, **arguments):
        return await self.call(
            "wait_for_reply", session_id=room, agent_name=name, timeout_seconds=timeout_seconds, **arguments
        )

    async def read(self, room, **arguments):
        return await self.call("read_messages", session_id=room, **arguments)

    async def log(self, room):
        """Who said what, in order."""
        return [(entry["agent_name"], entry["content"]) for entry in (await self.read(room))["messages"]]


@asynccontextmanager
async def connect(server, **options):
    """`server` is an MCP server object, a URL or a transport."""
    async with Client(server, **options) as client:
        yield Assistant(client)


def on_stdio(environment, *, command=None, cwd=None, errors=None, **options):
    """Connects to a new server process."""
    command = command or ([COMMAND] if "PYTHONPATH" in environment else brain_fight())
    server = StdioServerParameters(command=command[0], args=list(command[1:]), env=os.environ | environment, cwd=cwd)
    return connect(stdio_client(server, errlog=errors or sys.__stderr__), **options)
