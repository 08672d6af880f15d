"""One of the older server's debates as one of ours."""

from collections import defaultdict
from itertools import accumulate

from core import limits
from core.debate.brief import Brief, Source
from core.debate.debate import Debate, Outcome, Report, Turn
from core.debate.enums import Choice, Intensity, Sentiment, Side, Verdict
from core.text.language import language_of
from core.transfer.validation import CASE
from infra.older.rows import Compromise, Row


def debate_from(ids: list[str], active: Row, summary: Row, turns: list[Row], outcomes: list[Row]) -> Debate:
    """All but its settlement, which depends on the debates around it. Either of the two rows may be empty."""
    row = active or summary
    session_id, domain = row.bond
    context, started_at = row.text("context", limits.CONTEXT), row.time("created_at")
    transcript = _transcript(turns)
    if active and not transcript:
        transcript = (Turn(speaker=active.one_of("first_speaker", Side) or Side.DEVIL),)
    outcome = _outcome(outcomes) if outcomes else None
    return Debate(
        id=ids[0],
        aliases=tuple(ids[1:]),
        session_id=session_id,
        domain=domain,
        started_at=started_at,
        touched_at=row.time("updated_at", started_at),
        context=context,
        topic=row.text("topic", limits.LINE) or None,
        language=language_of(context),
        intensity=_intensity(row, len(transcript)),
        brief=_brief(active, summary),
        is_role_reversal=active.flag("is_role_reversal"),
        likely_winner=active.one_of("likely_winner", Verdict) or Verdict.DRAW,
        turns=transcript,
        outcome=outcome,
        counted=Report(at=outcome.at, choice=outcome.choice, sentiment=outcome.sentiment) if outcome else None,
    )


def _intensity(row: Row, turns: int) -> Intensity:
    absurdity = row.number("absurdity_level", 1) or Intensity.MEDIUM.absurdity
    stated = row.one_of("intensity", Intensity) or min(Intensity, key=lambda it: abs(it.absurdity - absurdity))
    return next(it for it in Intensity if it.turns >= max(turns, stated.turns))


def _brief(active: Row, summary: Row) -> Brief:
    rails = active.inner("brief_json")
    source = rails.whole("source")
    tension = rails.text("tension", limits.LINE) or active.text("core_disagreement", limits.LINE)
    return Brief(
        source=Source(source) if source in set(Source) else Source.LEGACY_SEED,
        tension=tension,
        angel_must=_case(rails, active, summary, Side.ANGEL),
        devil_must=_case(rails, active, summary, Side.DEVIL),
        details=rails.texts("userDetails"),
        forbidden=rails.texts("forbidden"),
    )


def _case(rails: Row, active: Row, summary: Row, side: Side) -> str:
    """The brief has only the position of a legacy seed, whose other fields are in the stance."""
    must, stance = rails.whole(f"{side}Must"), active.inner(f"{side}_json")
    parts = dict.fromkeys(stance.whole(name) for name in ("position", "reasoning", "concern", "temptation"))
    case = " ".join(filter(None, [must, *(part for part in parts if part not in must)]))
    return active.shortened(case, CASE) or summary.text(f"{side}_position", CASE)


def _transcript(rows: list[Row]) -> tuple[Turn, ...]:
    """Racing processes wrote some turns twice. Those become one, as do any beyond the last that a debate can have."""
    by_index: defaultdict[int, list[Row]] = defaultdict(list)
    for row in rows:
        by_index[row.time("turn_index")].append(row)
    groups = [by_index[index] for index in sorted(by_index)]
    last = Intensity.HIGH.turns - 1
    if len(groups) > last:
        groups[last:] = [[row for group in groups[last:] for row in group]]
    return tuple(map(_turn, groups))


def _turn(rows: list[Row]) -> Turn:
    interjection = _joined(rows, "user_interjection")
    return Turn(
        speaker=rows[0].one_of("speaker", Side) or Side.DEVIL,
        is_double_tap=rows[0].flag("is_double_tap"),
        interjections=(interjection,) if interjection else (),
        utterance=_joined(rows, "utterance") or None,
    )


def _joined(rows: list[Row], name: str) -> str:
    return rows[0].shortened("\n".join(filter(None, dict.fromkeys(row.whole(name) for row in rows))), limits.UTTERANCE)


def _outcome(rows: list[Row]) -> Outcome:
    """The latest report, with as many of the earlier notes as a debate can hold, the newest first to be kept."""
    at, _, latest = max(reports := [(row.time("recorded_at"), index, row) for index, row in enumerate(rows)])
    said = (row.text("outcome_note", limits.UTTERANCE) for _, _, row in sorted(reports, reverse=True))
    notes = list(dict.fromkeys(filter(None, said)))
    kept = notes[: sum(total <= limits.NOTES_IN_ALL for total in accumulate(map(len, notes)))]
    latest.note(Compromise.SHORTENED, len(notes) - len(kept))
    return Outcome(
        at=at,
        choice=latest.one_of("actual_choice", Choice) or Choice.MIXED,
        sentiment=latest.one_of("sentiment", Sentiment),
        note=kept[0] if kept else None,
        earlier_notes=tuple(reversed(kept[1:])),
    )
