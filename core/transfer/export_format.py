"""The lines of an export. They hold what the data means, and nothing that a store can work out again."""

from typing import Literal

from pydantic import Field

from core.arena.records import Entry, Held
from core.arena.room import Room
from core.base_model import Model
from core.debate.bond_scores import Scores
from core.debate.confidence_forecast import ForecastTally
from core.debate.debate import Debate
from core.debate.enums import Domain, Milestone, Verdict
from core.debate.track_record import TrackRecord
from core.review.files import Attachments

VERSION = 2


class Header(Model):
    type: Literal["brain-fight-export"]
    version: int


class BondLine(Model):
    type: Literal["bond"] = "bond"
    session_id: str
    domain: Domain
    scores: Scores = Scores()
    total: int = 0
    verdicts: tuple[Verdict, ...] = ()
    milestones: tuple[tuple[Milestone, int], ...] = ()
    track_record: TrackRecord = TrackRecord()
    forecasts: ForecastTally = ForecastTally()


class DebateLine(Model):
    type: Literal["debate"] = "debate"
    debate: Debate
    is_latest: bool = False  # the one that a call without an id means
    is_mentioned: bool = False  # whether a start has said that its day to look back has come

    @property
    def session_id(self) -> str:
        return self.debate.session_id


class RoomLine(Model):
    type: Literal["room"] = "room"
    room: Room
    description: str | None = None
    end_summary: str | None = None
    conclusion: str | None = None
    held: tuple[Held, ...] = ()
    read_up_to: dict[str, int] = Field(default_factory=dict)  # by agent
    attachments: Attachments | None = None


class EntryLine(Model):
    type: Literal["entry"] = "entry"
    entry: Entry


class PersonLine(Model):
    """The lines after it, up to the next such line, are this person's."""

    type: Literal["person"] = "person"
    name: str
    is_suspended: bool = False


class End(Model):
    type: Literal["end"] = "end"
    lines: int  # between the header and this one


Line = BondLine | DebateLine | RoomLine | EntryLine


def owner(line: Line) -> tuple[str, str]:
    """The session or room that a line is part of. The lines of one owner stand together."""
    if isinstance(line, RoomLine):
        return "room", line.room.id
    return ("room", line.entry.room_id) if isinstance(line, EntryLine) else ("session", line.session_id)


def encode(line: Header | Line | PersonLine | End) -> str:
    return line.model_dump_json(exclude_none=True, exclude={"debate": {"generation"}}) + "\n"
