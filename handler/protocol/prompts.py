"""Serves the prompts. Each is declared like a tool, so its arguments are as lenient."""

from collections.abc import Collection
from typing import Annotated

import mcp_types as types
from mcp import MCPError

from core import limits
from core.debate.enums import Intensity
from core.refusal import Refusal
from core.safety.care_response import care_for
from handler.caller import is_guest
from handler.protocol import join_instructions
from handler.settings import Group
from handler.tools.argument_types import Text, plain
from handler.tools.tool import Effect, Tool, tool

Dilemma = Annotated[str, Text(limits.CONTEXT, about="What you are torn about")]

_MAY_BE_CUT = (
    "My client may have kept only the first words that I typed. If what follows is not a whole dilemma, take it from "
    "my message or our conversation, or else ask me for it before you call anything."
)


@tool("Angel and Devil debate", Effect.READS)
def _debate(
    _: None,
    context: Dilemma,
    intensity: Annotated[str, Text(limits.CONTEXT, about="low, medium or high")] = Intensity.MEDIUM,
) -> str:
    """Have an Angel and a Devil fight over a decision."""
    if plain(intensity) not in tuple(Intensity):
        # Some clients deal out what was typed, a word to each argument, so this is more of the dilemma.
        context, intensity = f"{context} {intensity}", Intensity.MEDIUM
    return _asking(
        f"Stage an Angel and Devil debate on my dilemma. Call start_debate with it as context, "
        f"intensity={plain(intensity)}, a fitting domain and a seed drawn from my own details. Then follow each "
        "result's performance_instructions, one turn per call, through to end_inner_conflict.",
        context,
    )


@tool("Summon the Angel", Effect.READS)
def _angel(_: None, context: Dilemma) -> str:
    """Hear only the careful side."""
    return _asking("Call summon_angel with my dilemma as context, and follow its performance_instructions.", context)


@tool("Summon the Devil", Effect.READS)
def _devil(_: None, context: Dilemma) -> str:
    """Hear only the bold side."""
    return _asking("Call summon_devil with my dilemma as context, and follow its performance_instructions.", context)


@tool("Join an arena room", Effect.READS, spelling=str)
def _chat(
    _: None,
    session_id: Annotated[str, Text(limits.NAME, about="The room's id")],
    agent_name: Annotated[str, Text(limits.NAME, about="Your name in the room")],
) -> str:
    """Debate other agents in a room until it is completed."""
    return join_instructions.chat(session_id, agent_name)


def _asking(request: str, context: str) -> str:
    care = care_for(context)
    if care:
        request = care.direction
    elif len(context.split()) <= 2:
        request += f" {_MAY_BE_CUT}"
    return f"{request}\n\n---\n\n{context}"


_GROUPS = {
    Group.DEBATE: {"brain-fight-debate": _debate, "summon-angel": _angel, "summon-devil": _devil},
    Group.ARENA: {"chat": _chat},
}


class Prompts:
    def __init__(self, groups: Collection[Group]) -> None:
        self._prompts = {name: it for group, held in _GROUPS.items() if group in groups for name, it in held.items()}

    async def list_prompts(self, context: object, params: object) -> types.ListPromptsResult:
        return types.ListPromptsResult(
            prompts=[_listing(name, prompt) for name, prompt in self._offered(context).items()]
        )

    async def get_prompt(self, context: object, params: types.GetPromptRequestParams) -> types.GetPromptResult:
        prompt = self._offered(context).get(params.name)
        if prompt is None:
            raise MCPError(types.INVALID_PARAMS, "There is no such prompt; prompts/list names them.")
        try:
            text = prompt.function(None, **prompt.parse(params.arguments or {}))
        except Refusal as refusal:
            raise MCPError(types.INVALID_PARAMS, refusal.message) from None
        message = types.PromptMessage(role="user", content=types.TextContent(text=text))
        return types.GetPromptResult(description=prompt.description, messages=[message])

    def _offered(self, context: object) -> dict[str, Tool]:
        if is_guest(context):
            return {name: prompt for name, prompt in self._prompts.items() if name in _GROUPS[Group.ARENA]}
        return self._prompts


def _listing(name: str, prompt: Tool) -> types.Prompt:
    arguments = [
        types.PromptArgument(name=it.wire_name, description=it.kind.about, required=it.is_required)
        for it in prompt.parameters.values()
    ]
    return types.Prompt(name=name, title=prompt.title, description=prompt.description, arguments=arguments)
