"""Starting a debate."""

from dataclasses import dataclass

from core.debate import casting, keys
from core.debate.bond import Bond
from core.debate.brief import Seed, write_brief
from core.debate.debate import Debate, Summary, Turn
from core.debate.enums import DEFAULT_SESSION, Domain, Intensity, Side
from core.debate.expiry import visible, visible_summaries
from core.debate.lookup import read
from core.debate.session import Session
from core.model import Model
from core.reading.relatedness import most_related
from core.reading.topics import GENERIC
from core.safety.care_response import Care, care_for
from core.store import digest
from core.text.excerpt import excerpt
from core.text.language import language_of
from core.unit_of_work import Work


class Dilemma(Model):
    context: str
    topic: str | None = None
    intensity: Intensity = Intensity.MEDIUM
    domain: Domain = Domain.GENERAL
    seed: Seed | None = None
    first_speaker: Side | None = None
    session_id: str = DEFAULT_SESSION


@dataclass(frozen=True)
class Started:
    debate: Debate
    bond: Bond
    memory: list[Summary]


def start_debate(work: Work, dilemma: Dilemma) -> Started | Care:
    if care := care_for(dilemma.context, dilemma.topic, *(dilemma.seed.texts if dilemma.seed else ())):
        return care
    session = Session.named(work, dilemma.session_id)
    bond = session.bond(dilemma.session_id, dilemma.domain)
    memory = visible_summaries(session, dilemma.domain, bond.memory)
    fingerprint = digest(dilemma.model_dump_json())[:16]

    opening = session.stage.open.get(dilemma.domain)
    debate = read(work, opening.id) if opening else None
    if not (debate and debate.fingerprint == fingerprint and len(debate.turns) == 1 and visible(session, debate)):
        if debate:
            session.abandon(debate)
        debate = _cast(session, dilemma, bond, memory, fingerprint)
        session.replace(None, debate)
    last_started_at = max(debate.started_at, session.stage.last_started_at)
    session.set_stage(session.stage.but(latest=debate.id, last_started_at=last_started_at))
    return Started(debate, bond, memory)


def _cast(session: Session, dilemma: Dilemma, bond: Bond, memory: list[Summary], fingerprint: str) -> Debate:
    work = session.work
    brief = write_brief(dilemma.context, dilemma.topic, dilemma.seed)
    earlier = [(summary.context, summary.topic) for summary in memory]
    related = most_related(excerpt(dilemma.context, 1_000), brief.topic or GENERIC, earlier) if earlier else None
    # Debates list in the order of their ids, which must hold within a millisecond too.
    started_at = max(work.now, session.stage.last_started_at + 1)
    return Debate(
        id=keys.new_id(dilemma.session_id, started_at),
        session_id=dilemma.session_id,
        domain=dilemma.domain,
        generation=session.stage.generation(dilemma.domain),
        fingerprint=fingerprint,
        started_at=started_at,
        touched_at=work.now,
        context=dilemma.context,
        topic=dilemma.topic,
        language=language_of(dilemma.context),
        intensity=dilemma.intensity,
        brief=brief,
        is_role_reversal=casting.reverses_roles(bond.scores, work.random),
        moody=bond.scores.moody,
        likely_winner=casting.likely_winner(bond.scores, work.random),
        callback=None if related is None else memory[related].id,
        turns=(Turn(speaker=casting.first_speaker(bond, dilemma.first_speaker, brief.lean)),),
    )
