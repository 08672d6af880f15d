"""Decisions written out for people, as CSV rows or Markdown sections. What a person wrote always stays text."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator
from datetime import UTC
from typing import NamedTuple

from core.clock import Zone, day_of
from core.debate.debate import Debate
from core.debate.enums import Choice
from core.journal.shown_entry import as_shown, speeches
from core.text.excerpt import excerpt
from core.text.markdown_escaping import list_item

_CHOICES = {Choice.ANGEL: "careful (angel)", Choice.DEVIL: "bold (devil)"}
_UNSEEN = ("Zs", "Zl", "Zp", "Cc", "Cf")


class _Decision(NamedTuple):
    date: str
    session: str
    domain: str
    dilemma: str
    topic: str
    careful_case: str
    bold_case: str
    status: str
    winner: str
    next_step: str
    revisit_on: str
    choice: str
    how_it_went: str
    note: str
    earlier_notes: str
    reported_on: str
    id: str
    stakes: str
    options: str
    disagreement: str
    summary: str
    decided: str
    reasons: str
    expected: str
    confidence: str
    happened: str
    option_taken: str
    lesson: str
    keep: str
    chat: str


_LABELS = tuple(name.replace("_", " ").capitalize() for name in _Decision._fields)


def csv_header() -> str:
    """Without the byte order mark, Excel reads the file in the machine's legacy code page."""
    return "\ufeff" + _csv_line(_LABELS)


def csv_row(debate: Debate, zone: Zone = UTC) -> str:
    return _csv_line(map(_inert, _decision(debate, zone)))


def csv_remark(text: str) -> str:
    return _csv_line([text, *[""] * (len(_LABELS) - 1)])


def markdown_header() -> str:
    return "# Decisions\n"


def markdown_remark(text: str) -> str:
    return f"\n---\n\n{text}\n"


def markdown_section(debate: Debate, zone: Zone = UTC) -> str:
    decision = _decision(debate, zone)
    title = excerpt(decision.dilemma, 80)
    shown = decision._replace(date="", dilemma="" if title == decision.dilemma else decision.dilemma)
    facts = "".join(f"- **{label}:** {_paragraphs(text)}\n" for label, text in zip(_LABELS, shown, strict=True) if text)
    return f"\n## {decision.date}: {list_item(title)}\n\n{facts}"


def _decision(debate: Debate, zone: Zone) -> _Decision:
    debate = as_shown(debate)
    outcome, forecast, decision = debate.outcome, debate.forecast, debate.decision
    return _Decision(
        date=day_of(debate.started_at, zone).isoformat(),
        session=debate.session_id,
        domain=debate.domain,
        dilemma=debate.context,
        topic=debate.topic or "",
        careful_case=debate.brief.angel_must,
        bold_case=debate.brief.devil_must,
        status=_status(debate),
        winner=debate.winner or "",
        next_step=debate.next_step or "",
        revisit_on=debate.revisit_on.isoformat() if debate.revisit_on else "",
        choice=_CHOICES.get(outcome.choice, outcome.choice) if outcome and outcome.choice else "",
        how_it_went=(outcome.sentiment or "").replace("_", " ") if outcome else "",
        note=(outcome.note or "") if outcome else "",
        earlier_notes="\n".join(outcome.earlier_notes) if outcome else "",
        reported_on=day_of(outcome.at, zone).isoformat() if outcome else "",
        id=debate.id,
        stakes=debate.stakes or "",
        options="\n".join(debate.options),
        disagreement=debate.brief.tension,
        summary=debate.gist or "",
        decided=decision.choice if decision else "",
        reasons=(decision.reasons or "") if decision else "",
        expected=forecast.expect if forecast else "",
        confidence=f"{forecast.confidence}%" if forecast and forecast.confidence else "",
        happened=(forecast.happened or "") if forecast else "",
        option_taken=(outcome.option or "") if outcome else "",
        lesson=(outcome.lesson or "") if outcome else "",
        keep="yes" if debate.keep else "",
        chat="\n".join(_chat(debate)),
    )


def _status(debate: Debate) -> str:
    if debate.decision:
        return "logged"
    if debate.settlement:
        return "settled"
    return "parked" if debate.parked else "open"


def _chat(debate: Debate) -> Iterator[str]:
    if not debate.turns and not debate.decision:
        yield "(The transcript has expired.)"
    for turn in debate.turns:
        yield from (f"You: {words}" for words in turn.interjections)
        if turn.utterance and debate.is_scored:
            yield from (f"{it.speaker.title()}: {it.text}" for it in speeches(turn.utterance, turn.speaker))
        elif turn.utterance:
            yield turn.utterance
    yield from (f"You: {words}" for words in debate.last_words)


def _paragraphs(text: str) -> str:
    return "\n\n  ".join(filter(None, map(list_item, re.split(r"\n\s*\n", text))))


def _csv_line(cells: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(cells)
    return line.getvalue()


def _inert(cell: str) -> str:
    """An apostrophe in front makes a spreadsheet take for text what it would otherwise run."""
    first = next((character for character in cell if unicodedata.category(character) not in _UNSEEN), "")
    runs = cell.startswith(("\t", "\r", "\n")) or unicodedata.normalize("NFKC", first).startswith(("=", "+", "-", "@"))
    return f"'{cell}" if runs else cell
