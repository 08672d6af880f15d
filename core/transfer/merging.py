"""How a file's copy of a debate joins the stored copy. It only adds, so doing it again changes nothing."""

from enum import StrEnum

from core import limits
from core.debate.debate import Debate, Outcome, Turn


def merged(stored: Debate, filed: Debate, now: int) -> Debate:
    transcript = filed if _continues(stored, filed) else stored
    furthest = next((it for it in (stored, filed) if it.settlement), transcript)
    reporter = filed if _is_later_report(stored, filed) else stored
    is_answered = reporter.forecast is not None and reporter.forecast.happened is not None
    debate = stored.but(
        aliases=stored.aliases or filed.aliases,
        touched_at=max(stored.touched_at, filed.touched_at),
        turns=transcript.turns,
        last_words=transcript.last_words,
        room_id=stored.room_id if stored.settlement else stored.room_id or filed.room_id,
        stakes=furthest.stakes,
        comic_turns=furthest.comic_turns,
        options=furthest.options,
        gist=stored.gist or filed.gist,
        settlement=stored.settlement or filed.settlement,
        outcome=_with_notes(reporter.outcome, stored.outcome, filed.outcome),
        counted=reporter.counted,
        next_step=stored.next_step or filed.next_step,
        revisit_on=stored.revisit_on or filed.revisit_on,
        reported_on=reporter.reported_on,
        forecast=reporter.forecast if is_answered else stored.forecast or filed.forecast,
        keep=stored.keep or filed.keep,
    )
    if stored.settlement and not filed.settlement:
        debate = debate.but(touched_at=stored.touched_at)
    return debate


def _continues(stored: Debate, filed: Debate) -> bool:
    """Whether the file's transcript holds all that the stored one does."""
    return (
        len(stored.turns) <= len(filed.turns)
        and all(map(_is_within, stored.turns, filed.turns))
        and set(stored.last_words) <= set(filed.last_words)
    )


def _is_within(stored: Turn, filed: Turn) -> bool:
    return stored.utterance in (None, filed.utterance) and set(stored.interjections) <= set(filed.interjections)


def _is_later_report(stored: Debate, filed: Debate) -> bool:
    if stored.counted is None or filed.outcome is None:
        return stored.counted is None
    return filed.outcome.at > stored.counted.at or (filed.outcome.at == stored.counted.at and stored.outcome is None)


def _with_notes(latest: Outcome | None, stored: Outcome | None, filed: Outcome | None) -> Outcome | None:
    """The latest report, with the notes of both. If they cannot all be held, the stored ones stay."""
    if latest is None or stored is None or filed is None:
        return latest or stored
    latest = latest.but(lesson=latest.lesson or stored.lesson or filed.lesson)
    said = dict.fromkeys((*stored.notes, *filed.notes))
    if sum(map(len, said)) > limits.NOTES_IN_ALL:
        return latest.but(note=stored.note, earlier_notes=stored.earlier_notes)
    return latest.but(earlier_notes=tuple(note for note in said if note != latest.note))


class ImportResult(StrEnum):
    ADDED = "added"
    UPDATED = "updated"
    UNCHANGED = "unchanged"
    LEFT_OUT = "left_out"  # it clashes with what is stored
