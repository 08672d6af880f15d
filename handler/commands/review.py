"""Have a panel of agents review a change, and report its findings."""

from argparse import Namespace

from core import limits
from core.review.files import Attachments, printable_name
from core.text.excerpt import excerpt
from handler.panel.running import run_panel
from handler.settings import Settings
from handler.wiring import agent_machine


def run(settings: Settings, options: Namespace) -> None:
    def subject() -> tuple[str, Attachments]:
        topic, attachments = agent_machine(settings).gather_change(options.targets)
        return excerpt(printable_name(topic), limits.NAME), attachments

    run_panel(settings, options, subject)
