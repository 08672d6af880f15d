"""The `brain-fight-mcp` command, for a test that is not about how it starts."""

from tests.harness.environment import COMMAND
from tests.harness.fork_server import quickly


def brain_fight(*arguments):
    return quickly("brain_fight", *map(str, arguments), otherwise=[COMMAND])
