"""Released names that the product no longer uses, working as they did. `old_names` leads here."""

from collections.abc import Sequence

from starlette.requests import Request

from core.access.grants import holder_of
from core.access.server_identity import ServerIdentity
from core.reading.topics import GENERIC
from core.refusal import Refusal
from core.text.terms import is_commonplace, is_word, synonyms, terms
from core.unit_of_work import Work
from handler.settings import Settings
from handler.web.address import base_url


class Realm(ServerIdentity):
    @classmethod
    def of(cls, request: Request, settings: Settings) -> "Realm":
        return cls.at(base_url(request, settings), settings.token_hash, settings.moderator_hash)


def most_related(context: str, topic_id: str, earlier: Sequence[tuple[str, str]]) -> int | None:
    """The index of the closest of `earlier`, which holds contexts and topic ids newest first, if any is close."""
    scores = [_by_topic(topic_id, topic) + _by_words(context, other) for other, topic in earlier]
    return scores.index(max(scores)) if scores and max(scores) >= 2 else None


def _by_topic(one: str, other: str) -> float:
    if GENERIC in (one, other):
        return 0
    return 2 if one == other else -1


def _by_words(context: str, earlier: str) -> float:
    """Unlike today's rating, it gives a name no more weight than another word."""
    new, old = (set(filter(is_word, terms(text))) for text in (context, earlier))
    shared = [term for term in old if term in new or not synonyms(term).isdisjoint(new)]
    telling = sum(not is_commonplace(term) for term in shared)
    return telling + 0.4 * min(len(shared) - telling, 2) + 3 * telling / min(len(new), len(old)) if telling else 0


def admits(work: Work, realm: ServerIdentity, access_token: str) -> bool:
    """Whether it opens the owner's space."""
    try:
        return holder_of(work, realm, access_token) is None
    except Refusal as refusal:
        if refusal.code.startswith(("token_", "person_")):
            return False
        raise
