"""Starting a debate."""

from dataclasses import dataclass

from core.base_model import Model
from core.debate import keys, speaker_and_winner
from core.debate.angel_devil_bond import Bond
from core.debate.brief import Seed, write_brief
from core.debate.debate import Debate, Summary, Turn
from core.debate.enums import DEFAULT_SESSION, Domain, Intensity, Side, Stakes
from core.debate.hiding_expired import visible, visible_summaries
from core.debate.lookup import read
from core.debate.options import distinct_options
from core.debate.recall import recall
from core.debate.reminders import Reminder
from core.debate.session_memory import Session
from core.debate.stakes import care_at
from core.safety.care_response import Care
from core.store import digest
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
    stakes: Stakes | None = None
    options: tuple[str, ...] = ()


@dataclass(frozen=True)
class Started:
    debate: Debate
    bond: Bond
    memory: list[Summary]  # the debate that was recalled or, failing that, the bond's latest
    parked: Debate | None = None
    abandoned: Debate | None = None
    reminders: tuple[Reminder, ...] = ()


def start_debate(work: Work, dilemma: Dilemma) -> Started | Care:
    seeded = dilemma.seed.texts if dilemma.seed else ()
    if care := care_at(dilemma.stakes, dilemma.context, dilemma.topic, *dilemma.options, *seeded):
        return care
    session = Session(work, keys.partition(dilemma.session_id), to_recall=True)
    bond = session.bond(dilemma.session_id, dilemma.domain)
    fingerprint = digest(dilemma.model_dump_json())[:16]

    opening = session.stage.open.get(dilemma.domain)
    held = read(work, opening.id) if opening else None
    repeated = held if held and held.fingerprint == fingerprint and _is_untouched(session, held) else None
    debate = repeated or _cast(session, dilemma, bond, fingerprint)
    recalled = recall(session, debate)
    debate = debate.but(callback=recalled.id if recalled else None)
    parked = abandoned = None
    if held and not repeated:
        if not visible(session, held):
            session.abandon(held)
        elif session.set_aside(held):
            parked = held
        else:
            abandoned = held
    session.replace(repeated, debate)
    last_started_at = max(debate.started_at, session.stage.last_started_at)
    session.set_stage(session.stage.but(latest=debate.id, last_started_at=last_started_at))
    memory = [recalled] if recalled else visible_summaries(session, dilemma.domain, bond.memory)
    return Started(debate, bond, memory, parked, abandoned, session.reminders.mention(debate))


def _is_untouched(session: Session, debate: Debate) -> bool:
    return len(debate.turns) == 1 and visible(session, debate) is not None


def _cast(session: Session, dilemma: Dilemma, bond: Bond, fingerprint: str) -> Debate:
    work = session.work
    brief = write_brief(dilemma.context, dilemma.topic, dilemma.seed)
    started_at = session.next_start()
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
        stakes=dilemma.stakes,
        options=distinct_options(dilemma.options),
        is_role_reversal=speaker_and_winner.reverses_roles(bond.scores, work.random),
        moody=bond.scores.moody,
        likely_winner=speaker_and_winner.likely_winner(bond.scores, work.random),
        turns=(Turn(speaker=speaker_and_winner.first_speaker(bond, dilemma.first_speaker, brief.lean)),),
    ).with_stakes(dilemma.stakes)
