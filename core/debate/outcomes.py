"""Recording what the person did, and how it went."""

from dataclasses import dataclass, field

from core import limits
from core.debate.confidence_forecast import ForecastTally, Happened, answered
from core.debate.debate import Debate, Outcome, Report, Settlement
from core.debate.enums import Choice, Sentiment
from core.debate.lookup import find
from core.debate.options import option_meant
from core.debate.track_record import TrackRecord
from core.refusal import Refusal
from core.unit_of_work import Work

NO_OPTION = ""  # the person took none of their options, where None says nothing about them


@dataclass(frozen=True)
class Recorded:
    debate: Debate
    outcome: Outcome
    track_record: TrackRecord
    forecasts: ForecastTally = field(default_factory=ForecastTally)  # of the whole session


def record_outcome(
    work: Work,
    debate_id: str,
    choice: Choice | None,
    sentiment: Sentiment | None = None,
    note: str | None = None,
    session_id: str | None = None,
    option: str | None = None,
    happened: Happened | None = None,
    lesson: str | None = None,
) -> Recorded:
    found = find(work, debate_id, session_id)
    debate, ledger = found.debate, found.ledger
    # A logged decision says already what was chosen, and so does an earlier report.
    adds_to_that = (sentiment or note or lesson) if debate.decision else (debate.outcome and lesson)
    if not (choice or option or happened or adds_to_that):
        raise Refusal(
            "invalid_argument", f"actualChoice is required without option or happened: one of {', '.join(Choice)}."
        )
    settlement_of(debate)
    forecast = answered(debate.forecast, happened) if happened else debate.forecast
    option = option and option_meant(option, debate.options)
    outcome = _updated(debate.outcome or Outcome(at=0), choice, option, sentiment, note)
    outcome = outcome.but(lesson=lesson or outcome.lesson)
    if (outcome, forecast) != (debate.outcome, debate.forecast) or debate.is_due_for_revisit(work.now, work.zone):
        outcome = outcome.but(at=ledger.outcomes.top(work.now))
        # A painful choice is no point for either character.
        report = Report(
            at=outcome.at, choice=None if debate.is_painful else outcome.choice, sentiment=outcome.sentiment
        )
        ledger = ledger.but(
            track_record=ledger.track_record.amended(debate.counted, report),
            forecasts=ledger.forecasts.amended(debate.forecast, forecast),
        )
        found.session.set_ledger(ledger)
        debate = debate.but(outcome=outcome, forecast=forecast, counted=report, reported_on=work.today)
        found.save(debate := debate.but(touched_at=found.bond.history.top(work.now)))
    return Recorded(debate, outcome, found.ledger.track_record.at(work.now), found.session.forecasts)


def settlement_of(debate: Debate) -> Settlement:
    """Refuses an open debate."""
    if debate.settlement is None:
        raise Refusal(
            "conflict_not_settled", "That debate is still open. Call end_inner_conflict for it, then try this again."
        )
    return debate.settlement


def _updated(
    old: Outcome, choice: Choice | None, option: str | None, sentiment: Sentiment | None, note: str | None
) -> Outcome:
    """What a report leaves out stays as it was, unless it tells of a different choice."""
    turned_to_neither = option is None and choice is Choice.NEITHER and old.choice is not choice
    took_no_option = old.option and (option == NO_OPTION or turned_to_neither)
    differs = any(was and now and was != now for was, now in ((old.choice, choice), (old.option, option)))
    if not (took_no_option or differs):
        choice, option, sentiment = choice or old.choice, option or old.option, sentiment or old.sentiment
    outcome = old.but(choice=choice, option=option or None, sentiment=sentiment)
    if note is None or note == old.note:
        return outcome
    earlier = tuple(said for said in (*old.earlier_notes, old.note) if said and said != note)
    if sum(map(len, (note, *earlier))) > limits.NOTES_IN_ALL:
        raise Refusal(
            "too_long",
            f"A debate holds at most {limits.NOTES_IN_ALL:,} characters of outcomeNote in all. "
            "Send a shorter note, or none.",
        )
    return outcome.but(note=note, earlier_notes=earlier)
