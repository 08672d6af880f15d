"""Have a panel of agents argue a question, and report where each ends."""

from argparse import Namespace

from core import limits
from core.refusal import Refusal
from core.review.files import Attachments
from handler.panel.running import checked_text, run_panel
from handler.settings import Settings
from handler.wiring import agent_machine


def run(settings: Settings, options: Namespace) -> None:
    def subject() -> tuple[str, Attachments]:
        question = checked_text("The question", options.question or "", limits.LINE)
        if not question:
            raise Refusal("invalid_argument", 'Give a question, as in: brain-fight-mcp argue "Kafka or Postgres?"')
        return question, agent_machine(settings).read_files(options.targets)

    run_panel(settings, options, subject)
