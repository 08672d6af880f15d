"""Every tool, by the group that BRAIN_FIGHT_TOOLS switches."""

from collections.abc import Collection

from handler.settings import Group
from handler.tools import arena, debate, journal, relationship
from handler.tools.tool import Tool

GROUPS = {Group.DEBATE: (*debate.TOOLS, *relationship.TOOLS), Group.JOURNAL: journal.TOOLS, Group.ARENA: arena.TOOLS}
GUEST_TOOLS = {tool.name for tool in arena.TOOLS if tool is not arena.create_session}


def tools_in(groups: Collection[Group]) -> dict[str, Tool]:
    return {tool.name: tool for group, tools in GROUPS.items() if group in groups for tool in tools}
