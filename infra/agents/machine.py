"""Everything on this machine that the `review` and `argue` commands use."""

from functools import partial
from pathlib import Path

from infra.agents import agent, seating
from infra.agents.saved_runs import SavedRuns
from infra.changes import gathering, reading


class AgentMachine:
    gather_change = staticmethod(gathering.gather)
    read_files = staticmethod(reading.read_files)
    choose_seats = staticmethod(seating.choose_seats)
    seats_again = staticmethod(seating.seats_again)

    def __init__(self, data_folder: Path) -> None:
        self.saved_runs = SavedRuns(data_folder / "runs")
        self.open_agents = partial(agent.open_agents, data_folder=data_folder)
