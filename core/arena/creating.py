"""Opening a room."""

from core.arena import duel, keys, repository
from core.arena.agent_names import check_names
from core.arena.records import About
from core.arena.room import ALL, DEFAULT_ROUNDS, Agent, Room
from core.base_model import Model
from core.refusal import Refusal
from core.review import files
from core.review.files import Attachments
from core.unit_of_work import Work


class Plan(Model):
    topic: str
    names: tuple[str, ...]
    description: str | None = None
    blind_opening: bool = False
    max_rounds: int = DEFAULT_ROUNDS
    debate_id: str | None = None
    is_review: bool = False
    attachments: Attachments = Attachments()


def open_room(work: Work, plan: Plan) -> Room:
    check_names(plan.names)
    if plan.is_review and plan.debate_id:
        raise Refusal("invalid_argument", "A room is a review or a duel, not both. Leave out review or conflict_id.")
    room = Room(
        id=keys.new_id(),
        topic=plan.topic,
        agents=tuple(Agent(name=name) for name in plan.names),
        created_at=work.now,
        active_at=work.now,
        turn=ALL if plan.blind_opening else plan.names[0],
        max_rounds=plan.max_rounds,
        is_review=plan.is_review,
        has_files=not plan.attachments.is_empty,
    ).with_rounds_granted()
    if plan.debate_id:
        debate = duel.take_over(work, plan.debate_id, room)
        if debate.room_id and debate.room_id != room.id:
            return repository.load(work, debate.room_id)
        room = room.but(debate_id=debate.id)
    repository.add(work, room, About(room_id=room.id, description=plan.description))
    for record in files.records(room.id, plan.attachments):
        work.put(record)
    return room
