"""One Angel and Devil fight, from its first turn to what came of it."""

from datetime import UTC, date
from enum import StrEnum

from core.base_model import Model
from core.clock import HOUR, Zone, day_of, start_of
from core.debate import keys
from core.debate.bond_scores import Scores
from core.debate.brief import Brief, Source
from core.debate.confidence_forecast import Forecast
from core.debate.enums import Choice, Domain, Intensity, Milestone, Sentiment, Side, Stakes, Verdict
from core.reading.topics import GENERIC
from core.store import Due, Key, Queue
from core.text.excerpt import excerpt
from core.text.language import Language
from core.unit_of_work import Stored


class Turn(Model):
    speaker: Side
    is_double_tap: bool = False
    interjections: tuple[str, ...] = ()  # what the person said just before this turn
    utterance: str | None = None
    turns_painful: bool = False
    has_new_options: bool = False


class WinnerSource(StrEnum):
    JUDGED = "judged"
    FALLBACK = "fallback"


class Settlement(Model):
    at: int
    number: int  # 1 for the bond's first scored debate
    winner: Verdict | None = None  # None if it was not scored, and then it has no source and moves nothing
    source: WinnerSource | None = None
    turns_performed: int
    before: Scores
    after: Scores
    milestones: tuple[Milestone, ...] = ()
    last_winner: Verdict | None = None  # the bond's, if this one was not scored


class Report(Model):
    """What a debate adds to the track record."""

    at: int
    choice: Choice | None = None  # None if it says nothing of a careful or a bold path
    sentiment: Sentiment | None = None


class Outcome(Report):
    note: str | None = None
    earlier_notes: tuple[str, ...] = ()
    option: str | None = None
    lesson: str | None = None
    pinned: bool = False  # filed outside the cap on outcomes

    @property
    def recent_at(self) -> int | None:
        """Its place under the cap on outcomes, if it has one."""
        return None if self.pinned else self.at

    @property
    def notes(self) -> tuple[str, ...]:
        """Oldest first."""
        return (*self.earlier_notes, self.note) if self.note else self.earlier_notes


class Decision(Model):
    """What was logged in place of a debate."""

    choice: str
    reasons: str | None = None


class Summary(Model):
    """As much of a settled debate as a bond remembers."""

    id: str
    context: str
    topic: str = GENERIC
    winner: Verdict | None
    settled_at: int
    recent_at: int | None  # None while pinned
    outcome: Outcome | None = None
    gist: str | None = None  # only when recalled, since every byte in a bond is written again with each verdict


class Debate(Stored):
    id: str
    aliases: tuple[str, ...] = ()  # other ids that the older server gave it
    session_id: str
    domain: Domain
    generation: int = 0  # a wipe starts a new one, which hides this debate at once
    fingerprint: str = ""  # of the arguments that started it
    started_at: int
    touched_at: int  # once settled, its place in the bond's history

    context: str
    topic: str | None = None
    language: Language = Language.EN
    intensity: Intensity
    brief: Brief
    stakes: Stakes | None = None
    options: tuple[str, ...] = ()
    is_role_reversal: bool = False
    moody: tuple[Side, ...] = ()
    likely_winner: Verdict
    callback: str | None = None  # an id, never text, so that forgetting a debate removes every callback to it

    turns: tuple[Turn, ...] = ()
    last_words: tuple[str, ...] = ()  # what the person said after the final turn
    comic_turns: int = 0  # how many were played for laughs before it turned out to be painful
    room_id: str | None = None
    parked: bool = False  # still open, though a newer debate has started in its domain
    settlement: Settlement | None = None
    gist: str | None = None  # what it came down to, which outlives the transcript
    decision: Decision | None = None

    outcome: Outcome | None = None
    counted: Report | None = None  # outlives the outcome, so that a later report is still not a second decision
    next_step: str | None = None
    revisit_on: date | None = None
    reported_on: date | None = None  # the day of `counted`, in the person's own time zone
    forecast: Forecast | None = None
    keep: bool = False
    pinned: bool = False  # filed outside the history cap
    released_at: int = 0  # when it stopped being exempt from retention

    @property
    def key(self) -> Key:
        return keys.debate(self.session_id, self.id, self.started_at)

    @property
    def due(self) -> Due | None:
        if self.is_exempt:
            return None
        if self.settlement:
            return Due(Queue.TRANSCRIPT, self.resting_since) if self.turns else None
        # To the hour, so that a turn rarely moves the index entry. A duel belongs to its room, and never goes stale.
        return None if self.room_id else Due(Queue.OPEN, self.resting_since // HOUR * HOUR)

    @property
    def is_painful(self) -> bool:
        return self.stakes is Stakes.PAINFUL

    @property
    def is_scored(self) -> bool:
        """Whether it is a fight between Angel and Devil, whose verdict moves their scores."""
        return not self.is_painful and self.decision is None

    @property
    def awaits_look_back(self) -> bool:
        """It has a day to look back, on or after which nothing has been reported."""
        reported_on = self.reported_on or (day_of(self.counted.at) if self.counted else None)
        return self.revisit_on is not None and (reported_on is None or reported_on < self.revisit_on)

    @property
    def awaits_answer(self) -> bool:
        return self.forecast is not None and self.forecast.happened is None

    @property
    def is_exempt(self) -> bool:
        """Whether it is outside every retention rule."""
        return self.keep or self.decision is not None or self.awaits_answer or self.awaits_look_back

    @property
    def is_saved(self) -> bool:
        """Whether the person has put something on it that they would miss."""
        return self.is_exempt or self.next_step is not None

    @property
    def upshot(self) -> str | None:
        """What it came down to, or what was logged as chosen and why."""
        if self.decision:
            return ": ".join(filter(None, (self.decision.choice, self.decision.reasons)))
        return self.gist

    @property
    def disagreement(self) -> str:
        """The person's own options say it better than a stock brief, which may have guessed the wrong topic."""
        if self.options and self.brief.source is Source.TEMPLATE:
            return excerpt(" / ".join(self.options), 120)
        return self.brief.tension

    @property
    def winner(self) -> Verdict | None:
        return self.settlement.winner if self.settlement else None

    @property
    def revisit_at(self) -> int:
        return start_of(self.revisit_on) if self.revisit_on else 0

    @property
    def resting_since(self) -> int:
        """When its age starts to count: never before the day that the person chose to look back."""
        return max(self.settlement.at if self.settlement else self.touched_at, self.revisit_at, self.released_at)

    @property
    def recent_at(self) -> int | None:
        """Its place under the history cap, if it has one."""
        return self.touched_at if self.settlement and not self.pinned else None

    @property
    def interjections(self) -> tuple[str, ...]:
        return (*(words for turn in self.turns for words in turn.interjections), *self.last_words)

    def case(self, side: Side) -> str:
        """What this character argues."""
        return self.brief.case(side.other if self.is_role_reversal else side)

    def is_due_for_revisit(self, now: int, zone: Zone = UTC) -> bool:
        """The day has come, and nothing has been reported since."""
        return self.revisit_on is not None and self.revisit_on <= day_of(now, zone) and self.awaits_look_back

    def repeats_last_line(self, utterance: str | None) -> bool:
        """Whether this is what was said in the turn before the current one."""
        return utterance is not None and len(self.turns) > 1 and self.turns[-2].utterance == utterance

    def with_turn(self, index: int, turn: Turn) -> "Debate":
        return self.but(turns=(*self.turns[: index - 1], turn, *self.turns[index:]))

    def with_stakes(self, stakes: Stakes | None) -> "Debate":
        """A painful matter has no characters, so none has a mood or a swapped role."""
        debate = self.but(stakes=stakes)
        if debate.is_painful and not self.is_painful:
            debate = debate.but(comic_turns=len(self.turns))
        return debate.but(is_role_reversal=False, moody=()) if debate.is_painful else debate

    def without_transcript(self) -> "Debate":
        return self.but(turns=(), last_words=())

    def summary(self, settlement: Settlement) -> Summary:
        outcome = self.outcome
        if outcome:
            outcome = outcome.but(note=outcome.note and excerpt(outcome.note), earlier_notes=(), lesson=None)
        return Summary(
            id=self.id,
            context=excerpt(self.context),
            topic=self.brief.topic or GENERIC,
            winner=settlement.winner,
            settled_at=settlement.at,
            recent_at=self.recent_at,
            outcome=outcome,
        )
