"""The secret in a calendar feed's address. It names its person, since a calendar app cannot sign in."""

import re
from typing import NamedTuple

from core.access import people, spaces
from core.access.people import Member
from core.access.secret_making import matches_hash, new_secret, sha256
from core.engine import Engine
from core.store import Key
from core.unit_of_work import Stored, Work

KEY = Key("calendar", "feed")

_SECRET = re.compile(rf"bff_(?:({people.ID.pattern})_)?[0-9a-f]{{64}}")


class Feed(Stored):
    """It lies in its person's space, and so goes with it."""

    secret_hash: str
    made_at: int
    language: str

    @property
    def key(self) -> Key:
        return KEY


class Subscription(NamedTuple):
    feed: Feed
    member: Member | None  # None for the owner


def current_feed(work: Work) -> Feed | None:
    return work.get(Feed, KEY)


def make_feed(work: Work, person_id: str | None, language: str) -> str:
    """The new secret, which ends any earlier one."""
    secret = "_".join(filter(None, ("bff", person_id, new_secret())))
    current_feed(work)
    work.put(Feed(secret_hash=sha256(secret), made_at=work.now, language=language))
    return secret


def revoke_feed(work: Work) -> None:
    if current_feed(work):
        work.delete(KEY)


def subscription_of(engine: Engine, secret: str) -> Subscription | None:
    """None for a secret that is wrong or revoked, or whose person is suspended or gone."""
    match, engine, member = _SECRET.fullmatch(secret), spaces.leave(engine), None
    if match is None:
        return None
    if match[1]:
        member = engine.run(people.find, match[1])
        if member is None or member.person.is_suspended or member.person.removed_at is not None:
            return None
        engine = spaces.enter(engine, member)
    feed = engine.run(current_feed)
    return Subscription(feed, member) if feed and matches_hash(secret, feed.secret_hash) else None
