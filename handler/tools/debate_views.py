"""Debates and bonds under their wire names."""

from core.clock import day_of
from core.debate.bond import Bond
from core.debate.debate import Debate, Outcome, Settlement, Summary
from core.debate.enums import Domain, Verdict
from core.debate.relationship_report import Standing
from core.debate.scores import Scores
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


def relationship(bond: Bond) -> Result:
    return _relationship(bond.session_id, bond.domain, bond.scores, bond.recent_winner, bond.total)


def relationship_after(debate: Debate, settlement: Settlement) -> Result:
    """The bond as this settlement left it, whatever has happened since."""
    winner = settlement.winner or settlement.last_winner
    return _relationship(debate.session_id, debate.domain, settlement.after, winner, settlement.number)


def outcome(reported: Outcome) -> Result:
    return {
        "actualChoice": reported.choice,
        **({"option": reported.option} if reported.option else {}),
        "sentiment": reported.sentiment,
        "outcomeNote": reported.note and excerpt(reported.note),
        "recordedOn": day_of(reported.at).isoformat(),
    }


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


def standing(standings: dict[Domain, Standing], domain: Domain) -> Result:
    asked = standings[domain]
    return {
        "domain": domain,
        "relationship": relationship(asked.bond),
        "recent_memory": [_remembered(summary) for summary in asked.memory],
        "recent_outcomes": [
            {"conflictId": it.id, "context": it.context, **outcome(it.outcome)} for it in asked.reported if it.outcome
        ],
        "track_record": track_record(asked.track_record),
        "milestones_reached": [milestone for milestone, _ in asked.bond.milestones],
        "all_domains_summary": [relationship(it.bond) for it in standings.values() if it.bond.total],
    }


def _remembered(summary: Summary) -> Result:
    day = day_of(summary.settled_at).isoformat()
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
