"""Debates and bonds under their wire names."""

from datetime import UTC

from core.clock import Zone, day_of
from core.debate.angel_devil_bond import Bond
from core.debate.bond_scores import Scores
from core.debate.confidence_forecast import Forecast, ForecastTally, pooled
from core.debate.debate import Debate, Outcome, Settlement, Summary
from core.debate.enums import Domain, Verdict
from core.debate.session_standings import Standing
from core.debate.starting import Started
from core.debate.track_record import TELLING, TrackRecord
from core.safety.care_response import Care
from core.text.excerpt import excerpt
from handler.tools.tool import Result


def turn(debate: Debate, index: int) -> Result:
    turns = debate.intensity.turns
    return {
        "index": index,
        "maxTurns": turns,
        "speaker": debate.turns[index - 1].speaker,
        "isDoubleTap": debate.turns[index - 1].is_double_tap,
        "turnsRemaining": turns - index,
        "shouldEnd": index >= turns,
    }


def conflict(debate: Debate) -> Result:
    brief = debate.brief
    return {
        "coreDisagreement": debate.disagreement,
        "isRoleReversal": debate.is_role_reversal,
        "absurdityLevel": debate.intensity.absurdity if debate.is_scored else 0,
        "brief": {"source": brief.source, "topic": brief.topic, "userDetails": brief.details},
    }


def framing(debate: Debate, *, with_options: bool = True) -> Result:
    """Only what the caller gave, so that a call without these arguments has the keys that it always had."""
    given = {"stakes": debate.stakes, "options": debate.options if with_options else ()}
    return {key: value for key, value in given.items() if value}


def care(response: Care) -> Result:
    return {"staged": False, "reason": response.danger, "performance_instructions": response.direction}


def still_open(debates: dict[Domain, str]) -> Result:
    listed = [{"conflictId": debate_id, "domain": domain} for domain, debate_id in debates.items()]
    return {"stillOpen": listed} if listed else {}


def displaced(started: Started) -> Result:
    """What became of the debate that was open in the same domain."""
    if earlier := started.parked:
        note = "Kept, since the user saved something on it. To resume it, call find_debates with this conflictId."
        return {"parked": _named(started, earlier.id, earlier.context, earlier.is_painful) | {"note": note}}
    if earlier := started.abandoned:
        note = "It was unfinished, and is now deleted."
        return {"abandoned": _named(started, earlier.id, earlier.context, earlier.is_painful) | {"note": note}}
    return {}


def look_backs(started: Started) -> Result:
    due = [
        _named(started, it.debate_id, it.context, it.is_painful) | {"revisitOn": it.day.isoformat()}
        for it in started.reminders
    ]
    note = "Before the first turn, say in one line that the day they chose to look back on this has come. Ask nothing."
    return {"lookBack": due, "lookBackNote": note} if due else {}


def relationship(bond: Bond) -> Result:
    return _relationship(bond.session_id, bond.domain, bond.scores, bond.recent_winner, bond.total)


def relationship_after(debate: Debate, settlement: Settlement) -> Result:
    """The bond as this settlement left it, whatever has happened since."""
    winner = settlement.winner or settlement.last_winner
    return _relationship(debate.session_id, debate.domain, settlement.after, winner, settlement.number)


def outcome(reported: Outcome, zone: Zone = UTC) -> Result:
    return {
        "actualChoice": reported.choice,
        **({"option": reported.option} if reported.option else {}),
        "sentiment": reported.sentiment,
        "outcomeNote": reported.note and excerpt(reported.note),
        **({"lesson": excerpt(reported.lesson)} if reported.lesson else {}),
        "recordedOn": day_of(reported.at, zone).isoformat(),
    }


def forecast(made: Forecast | None) -> Result:
    return made.model_dump(exclude_none=True) if made else {}


def forecasts(tally: ForecastTally) -> Result:
    return {"count": tally.count, "brier": None if tally.brier is None else round(tally.brier, 4)}


def track_record(record: TrackRecord) -> Result:
    view: Result = {"totalRecorded": record.total}
    for side, tally in (("angel", record.angel), ("devil", record.devil)):
        view |= {
            f"{side}ChoiceCount": tally.chosen,
            f"{side}GoodCount": tally.good,
            f"{side}RegretCount": tally.regret,
            f"{side}WeightedGood": round(tally.weighted_good, 3),
            f"{side}WeightedRegret": round(tally.weighted_regret, 3),
        }
    if not record.is_telling:
        view["note"] = f"With fewer than {TELLING} outcomes, it is too early to read anything into these counts."
    return view


def standing(standings: dict[Domain, Standing], domain: Domain, zone: Zone = UTC) -> Result:
    asked = standings[domain]
    return {
        "domain": domain,
        "relationship": relationship(asked.bond),
        "recent_memory": [_remembered(summary, zone) for summary in asked.memory],
        "recent_outcomes": [
            {"conflictId": it.id, "context": it.context, **outcome(it.outcome, zone)}
            for it in asked.reported
            if it.outcome
        ],
        "track_record": track_record(asked.track_record),
        "forecasts": forecasts(pooled(it.forecasts for it in standings.values())),
        "milestones_reached": [milestone for milestone, _ in asked.bond.milestones],
        "all_domains_summary": [relationship(it.bond) for it in standings.values() if it.bond.total],
    }


def _named(started: Started, debate_id: str, context: str, is_painful: bool) -> Result:
    """A painful matter is not spelt out under a light one."""
    is_withheld = is_painful and not started.debate.is_painful
    return {"conflictId": debate_id, "context": "an earlier entry" if is_withheld else excerpt(context, 80)}


def _remembered(summary: Summary, zone: Zone) -> Result:
    day = day_of(summary.settled_at, zone).isoformat()
    return {"conflictId": summary.id, "date": day, "context": summary.context, "winner": summary.winner}


def _relationship(session_id: str, domain: Domain, scores: Scores, winner: Verdict | None, total: int) -> Result:
    return {
        "sessionId": session_id,
        "domain": domain,
        "angelRespect": scores.angel_respect,
        "devilRespect": scores.devil_respect,
        "angelAnnoyance": scores.angel_annoyance,
        "devilAnnoyance": scores.devil_annoyance,
        "cooperation": scores.cooperation,
        "recentWinner": winner,
        "totalConflicts": total,
    }
