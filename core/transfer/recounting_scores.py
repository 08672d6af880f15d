"""A session's scores and track records after an import.

Two histories may overlap in debates that neither still holds, so their figures cannot be added. Of the stored figures,
the file's, and those worked out from the debates now held, the ones that count the most debates stand. No debate is
ever counted twice, however often this runs.
"""

from collections import defaultdict
from dataclasses import dataclass, field

from core.debate import keys
from core.debate.angel_devil_bond import Bond
from core.debate.confidence_forecast import ForecastTally
from core.debate.debate import Debate, WinnerSource
from core.debate.enums import Domain, Verdict
from core.debate.session_memory import Session
from core.debate.track_record import Tally, TrackRecord
from core.transfer.export_format import BondLine
from core.unit_of_work import Work, decode


@dataclass
class _Held:
    verdicts: list[tuple[int, Verdict, bool]] = field(default_factory=list)  # time, winner, role reversal
    track_record: TrackRecord = field(default_factory=TrackRecord)
    forecasts: ForecastTally = field(default_factory=ForecastTally)


def recount(work: Work, session_id: str, filed: dict[Domain, BondLine]) -> None:
    session = Session.named(work, session_id)
    held = _held(session)
    for domain in {*filed, *held}:
        line = filed.get(domain) or BondLine(session_id=session_id, domain=domain)
        session.set_bond(_bond(session.bond(session_id, domain), line, held[domain]))
        ledger = session.ledger(session_id, domain)
        record = _track_record(ledger.track_record, line.track_record, held[domain].track_record)
        forecasts = _forecasts(ledger.forecasts, line.forecasts, held[domain].forecasts)
        session.set_ledger(ledger.but(track_record=record, forecasts=forecasts))


def _held(session: Session) -> defaultdict[Domain, _Held]:
    held: defaultdict[Domain, _Held] = defaultdict(_Held)
    for record in session.work.confirmed(session.stage.partition, keys.DEBATE):
        debate = decode(Debate, record)
        if debate.settlement and not session.is_wiped(debate):
            its = held[debate.domain]
            if debate.winner:
                its.verdicts.append((debate.settlement.at, debate.winner, debate.is_role_reversal))
            its.track_record = its.track_record.amended(None, debate.counted)
            if debate.forecast:
                its.forecasts = its.forecasts.amended(None, debate.forecast)
    return held


def _bond(stored: Bond, filed: BondLine, held: _Held) -> Bond:
    fullest: Bond | BondLine = stored if stored.total >= max(1, filed.total) else filed
    if len(held.verdicts) > fullest.total:
        fullest = _replayed(stored, held)
    reached = dict((*fullest.milestones, *filed.milestones, *stored.milestones))
    milestones = tuple(reached.items()) if len(reached) > len(stored.milestones) else stored.milestones
    return stored.but(scores=fullest.scores, total=fullest.total, verdicts=fullest.verdicts, milestones=milestones)


def _replayed(stored: Bond, held: _Held) -> Bond:
    bond = Bond(session_id=stored.session_id, domain=stored.domain)
    for at, winner, role_reversal in sorted(held.verdicts):
        bond, _ = bond.settled(winner, WinnerSource.JUDGED, role_reversal=role_reversal, turns=0, now=at)
    return bond


def _track_record(stored: TrackRecord, filed: TrackRecord, held: TrackRecord) -> TrackRecord:
    fullest = max(stored, filed, key=lambda it: (it.total, it.as_of))
    if all(theirs >= ours for theirs, ours in zip(_counts(fullest), _counts(held), strict=True)):
        return fullest
    if held.total >= fullest.total:
        return held
    # Forgetting a debate takes its report out again, so no count may be below the reports that are held.
    fullest, held = fullest.at(held.as_of), held.at(fullest.as_of)
    angel, devil = _at_least(fullest.angel, held.angel), _at_least(fullest.devil, held.devil)
    return fullest.but(angel=angel, devil=devil, total=max(fullest.total, angel.chosen + devil.chosen))


def _forecasts(stored: ForecastTally, filed: ForecastTally, held: ForecastTally) -> ForecastTally:
    fullest = max(stored, filed, key=lambda it: it.count)
    return held if held.count >= fullest.count else ForecastTally.of(fullest.answers | held.answers)


def _counts(record: TrackRecord) -> list[int]:
    tallies = (record.angel, record.devil)
    return [record.total, *(count for it in tallies for count in (it.chosen, it.good, it.regret))]


def _at_least(tally: Tally, floor: Tally) -> Tally:
    return tally.but(**{name: max(value, getattr(floor, name)) for name, value in tally})
