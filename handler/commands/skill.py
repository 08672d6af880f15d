"""Print the SKILL.md that gives an agent `/chat SESSION_ID`."""

from argparse import Namespace

from handler.protocol.join_instructions import skill
from handler.settings import Settings


def run(settings: Settings, options: Namespace) -> None:
    print(skill())
