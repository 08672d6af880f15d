"""Where things stand in a session. Reading never writes."""

from dataclasses import dataclass, field

from core.debate.angel_devil_bond import Bond
from core.debate.confidence_forecast import ForecastTally
from core.debate.debate import Summary
from core.debate.enums import Domain
from core.debate.hiding_expired import visible_summaries
from core.debate.session_memory import Session
from core.debate.track_record import TrackRecord
from core.unit_of_work import Work


@dataclass(frozen=True)
class Standing:
    bond: Bond
    memory: list[Summary]
    reported: list[Summary]
    track_record: TrackRecord
    forecasts: ForecastTally = field(default_factory=ForecastTally)


def standings(work: Work, session_id: str) -> dict[Domain, Standing]:
    session = Session.named(work, session_id)
    return {domain: _standing(session, session_id, domain) for domain in Domain}


def _standing(session: Session, session_id: str, domain: Domain) -> Standing:
    bond, ledger = session.bond(session_id, domain), session.ledger(session_id, domain)
    return Standing(
        bond=bond,
        memory=visible_summaries(session, domain, bond.memory),
        reported=[summary for summary in visible_summaries(session, domain, ledger.recent) if summary.outcome],
        track_record=ledger.track_record.at(session.work.now),
        forecasts=ledger.forecasts,
    )
