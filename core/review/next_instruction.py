"""What `next` adds for an agent whose turn it is in a review."""

from core.arena.room import Room
from core.review.findings import Finding, Review
from core.review.prompt_text import say


def review_step(room: Room, name: str, review: Review | None) -> str:
    steps = [say("next", "restate")] if room.agent(name).must_restate else []
    if review:
        for key, findings in (("vote", review.to_vote_on(name)), ("answer", review.to_answer(name))):
            if findings:
                steps.append(say("next", key, ids=_ids(findings)))
        if not steps and review.is_settled and room.turns_done >= len(room.agents):
            steps.append(say("next", "settled"))
    return " ".join([*steps, say("next", "block")])


def _ids(findings: list[Finding]) -> str:
    return ", ".join(it.id for it in findings)
