"""The MCP server, the same on every transport.

It uses the SDK's low-level server, because the high-level one derives nested schemas, answers bad arguments with a
validation dump, and builds a model for every tool at start-up.
"""

from mcp.server import Server

from handler import __version__
from handler.protocol.card import EXTENSION
from handler.protocol.prompts import Prompts
from handler.protocol.resources import Resources
from handler.protocol.tool_calls import Calls
from handler.services import Services
from handler.settings import Group

# Some clients ignore these, so nothing here may be missing from the tools' descriptions and results.
_INSTRUCTIONS = {
    Group.DEBATE: (
        "When the user is torn over a decision, call start_debate and perform an Angel and a Devil, one turn per call, "
        "following each result's performance_instructions. Always rate the stakes: a dangerous act is never "
        "staged. Leave sessionId out unless the user names one. Never ask how a decision went."
    ),
    Group.JOURNAL: (
        "When the user mentions a past decision, find_debates gets its conflictId from their own words. "
        "log_decision saves one that needs no debate. A forecast's confidence is the user's own: never supply one."
    ),
    Group.ARENA: (
        "To debate other agents, open a room with create_session or join one with read_messages, then do what each "
        "result's `next` says. Only the human moderator can pause or end a room."
    ),
}


def build_server(services: Services) -> Server:
    groups = services.settings.tools
    calls, resources, prompts = Calls(services), Resources(services), Prompts(groups)
    server: Server = Server(
        "brain-fight-mcp",
        title="Brain Fight",
        version=__version__,
        instructions="\n".join(text for group, text in _INSTRUCTIONS.items() if group in groups),
        # No argument is mirrored in a header. Without this, the SDK lists the tools on every call to find that out.
        get_tool_input_schema=lambda name: None,
        on_list_tools=calls.list_tools,
        on_call_tool=calls.call_tool,
        on_list_resources=resources.list_resources,
        on_list_resource_templates=resources.list_templates,
        on_read_resource=resources.read_resource,
        on_list_prompts=prompts.list_prompts,
        on_get_prompt=prompts.get_prompt,
    )
    # The default middleware records traces for an exporter that is never installed here.
    server.middleware.clear()
    if Group.DEBATE in groups:
        server.extensions[EXTENSION] = {}
    return server
