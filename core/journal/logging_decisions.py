"""Logging a decision that had no debate. It is stored as a settled debate that was never scored."""

from datetime import date

from core.base_model import Model
from core.clock import MINUTE
from core.debate import keys
from core.debate.brief import Brief, Source
from core.debate.confidence_forecast import revised
from core.debate.debate import Debate, Decision
from core.debate.enums import DEFAULT_SESSION, Domain, Intensity, Verdict
from core.debate.lookup import read
from core.debate.session_memory import Session
from core.reading.topics import match_topic
from core.safety.care_response import Care, care_for
from core.store import digest
from core.text.excerpt import excerpt
from core.text.language import language_of
from core.unit_of_work import Work

REPEAT_WITHIN = 10 * MINUTE


class NewDecision(Model):
    context: str
    choice: str
    reasons: str | None = None
    expect: str | None = None
    confidence: int | None = None
    revisit_on: date | None = None
    domain: Domain = Domain.GENERAL
    session_id: str = DEFAULT_SESSION


def log_decision(work: Work, new: NewDecision) -> Debate | Care:
    """The same call again, soon after, gives the first entry."""
    if care := care_for(new.context, new.choice, new.reasons, new.expect):
        return care
    session = Session.named(work, new.session_id)
    bond, fingerprint = session.bond(new.session_id, new.domain), digest(new.model_dump_json())[:16]
    for recent in bond.memory:
        if recent.context == excerpt(new.context) and work.now - recent.settled_at < REPEAT_WITHIN:
            earlier = read(work, recent.id)
            if earlier and earlier.fingerprint == fingerprint:
                return earlier
    started_at, settled_at = session.next_start(), bond.history.top(work.now)
    entry = Debate(
        id=keys.new_id(new.session_id, started_at),
        session_id=new.session_id,
        domain=new.domain,
        generation=session.stage.generation(new.domain),
        fingerprint=fingerprint,
        started_at=started_at,
        touched_at=settled_at,
        context=new.context,
        language=language_of(new.context),
        intensity=Intensity.LOW,
        brief=Brief(
            source=Source.TEMPLATE, tension="", angel_must="", devil_must="", topic=match_topic(new.context).id
        ),
        likely_winner=Verdict.DRAW,
        settlement=bond.unscored(turns=0, now=settled_at),
        decision=Decision(choice=new.choice, reasons=new.reasons),
        forecast=revised(None, new.expect, new.confidence),
        revisit_on=new.revisit_on,
    )
    session.set_stage(session.stage.but(last_started_at=started_at))
    return session.replace(None, entry)
