"""Released names that the product no longer uses, working as they did. `old_names` leads here."""

from collections.abc import Sequence

from starlette.requests import Request

from core.access.grants import holder_of
from core.access.server_identity import ServerIdentity
from core.reading.relatedness import ENOUGH, Relatedness, subject_of
from core.refusal import Refusal
from core.unit_of_work import Work
from handler.settings import Settings
from handler.web.address import base_url


class Realm(ServerIdentity):
    @classmethod
    def of(cls, request: Request, settings: Settings) -> "Realm":
        return cls.at(base_url(request, settings), settings.token_hash, settings.moderator_hash)


def most_related(context: str, topic_id: str, earlier: Sequence[tuple[str, str]]) -> int | None:
    """The index of the closest of `earlier`, which holds contexts and topic ids newest first, if any is close."""
    relatedness = Relatedness(subject_of(topic_id, [context]))
    scores = [relatedness.of(subject_of(topic, [other])) for other, topic in earlier]
    return scores.index(max(scores)) if scores and max(scores) >= ENOUGH else None


def admits(work: Work, realm: ServerIdentity, access_token: str) -> bool:
    """Whether it opens the owner's space."""
    try:
        return holder_of(work, realm, access_token) is None
    except Refusal as refusal:
        if refusal.code.startswith(("token_", "person_")):
            return False
        raise
