"""One policy, two triggers: a small share on each new debate, and the full sweep."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from core.access import people, spaces
from core.access.person_removal import drop_orphan, purge_person
from core.arena import keys as arena_keys
from core.arena.cleanup import purge_room, tidy_room
from core.cleanup_batches import Chore, CleanupRun, Progress, batch_of
from core.clock import SECOND
from core.debate import keys as debate_keys
from core.debate.cleanup import refill_reminders, tidy_debate, tidy_stage, trim_history, trim_outcomes
from core.engine import Engine
from core.refusal import Refusal
from core.store import Key, Queue, Scrub, space_of
from core.unit_of_work import Stored, Work

SHARE = 3
EVERYTHING = 10**9  # a batch size for dry runs, which commit nothing
KINDS = (
    "stale_debates",
    "transcripts",
    "outcomes",
    "debates",
    "wiped_debates",
    "rooms",
    "room_records",
    "credentials",
    "space_records",
)

_CHORES: dict[str, Chore] = {
    debate_keys.DEBATE: tidy_debate,
    debate_keys.STAGE: tidy_stage,
    debate_keys.NEXT_REMINDERS: refill_reminders,
    debate_keys.BOND: trim_history,
    debate_keys.LEDGER: trim_outcomes,
    arena_keys.HEAD: tidy_room,
    arena_keys.TOMBSTONE: purge_room,
    people.PERSON: purge_person,
}


@dataclass(frozen=True)
class Sweep:
    removed: dict[str, int]
    is_finished: bool


def do_a_share(engine: Engine, near: str) -> None:
    """At most SHARE batches of whatever one look at the due index turns up in the caller's space."""
    now = engine.clock()
    with CleanupRun(engine, now + SECOND) as cleanup:
        for key in engine.store.glance(engine.policy.cutoffs(now), near=near, limit=SHARE):
            if not cleanup.is_over and not space_of(key.partition):
                with _passing_over_unreadable([]):
                    cleanup.step(batch_of(_tidy, key))


def sweep(engine: Engine, *, deadline: int | None = None, dry_run: bool = False) -> Sweep:
    """Everything that is due. What a deadline leaves undone is still due, so the next sweep carries on."""
    engine = spaces.leave(engine)
    cleanup = CleanupRun(engine, deadline)
    cutoffs = engine.policy.cutoffs(engine.clock())
    is_finished = True
    passed_over: list[Refusal] = []
    for due in (key for queue, until in cutoffs.items() for key in engine.store.due(queue, until)):
        with _passing_over_unreadable(passed_over):
            space, chore, key = _task(engine, due)
            if dry_run:
                cleanup.removed += space.read(chore, key, EVERYTHING).removed
            elif not cleanup.finish(chore, key, space):
                is_finished = False
                break
    if not dry_run:
        engine.store.scrub(cleanup.erasures, Scrub.THOROUGH)
    if passed_over:
        raise passed_over[0]
    return Sweep({kind: cleanup.removed[kind] for kind in KINDS}, is_finished)


@contextmanager
def _passing_over_unreadable(refusals: list[Refusal]) -> Iterator[None]:
    """One record that cannot be read must not keep everything after it from expiring."""
    try:
        yield
    except Refusal as refusal:
        if refusal.code not in ("newer_format", "storage_damaged"):
            raise
        refusals.append(refusal)


def _task(whole: Engine, due: Key) -> tuple[Engine, Chore, Key]:
    """Records work out their own keys, so a chore must run in its record's space, or it would change another's."""
    person_id, key = spaces.locate(due)
    if person_id is None:
        return whole, _tidy, key
    member = people.find(whole.work(), person_id)
    if member is None or member.person.removed_at is not None:
        return whole, drop_orphan, due
    return spaces.enter(whole, member), _tidy, key


def _tidy(work: Work, key: Key, batch: int) -> Progress:
    chore = next((chore for prefix, chore in _CHORES.items() if key.sort.startswith(prefix)), _drop_if_expired)
    return chore(work, key, batch)


def _drop_if_expired(work: Work, key: Key, batch: int) -> Progress:
    """Sign-ins, codes and tokens need nothing more than their time."""
    record = work.record(key)
    if record is None or record.due is None or record.due.queue is not Queue.FIXED or record.due.at > work.now:
        return Progress(Counter())
    work.delete_known(record, _credential_types())
    return Progress(Counter(credentials=1))


def _credential_types() -> dict[str, type[Stored]]:
    # Loaded when one falls due, and not with every cold start.
    from core.access.clients import Client
    from core.access.form_receipts import FormReceipt
    from core.access.grants import Grant
    from core.access.key_guesses import Guesses
    from core.access.pending_clients import PendingClients
    from core.access.sign_ins import SignIn

    return {
        "signin": SignIn,
        "form": FormReceipt,
        "client#": Client,
        "grant#": Grant,
        "guesses": Guesses,
        "lobby": PendingClients,
    }
