"""Decisions written out for people, as CSV rows or Markdown sections. What a person wrote always stays text."""

import csv
import io
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from core.clock import day_of
from core.debate.debate import Debate
from core.debate.enums import Choice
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


_LABELS = tuple(name.replace("_", " ").capitalize() for name in _Decision._fields)


def csv_header() -> str:
    """Without the byte order mark, Excel reads the file in the machine's legacy code page."""
    return "\ufeff" + _csv_line(_LABELS)


def csv_row(debate: Debate) -> str:
    return _csv_line(map(_inert, _decision(debate)))


def markdown_header() -> str:
    return "# Decisions\n"


def markdown_section(debate: Debate) -> str:
    decision = _decision(debate)
    title = excerpt(decision.dilemma, 80)
    shown = decision._replace(date="", dilemma="" if title == decision.dilemma else decision.dilemma)
    facts = "".join(f"- **{label}:** {list_item(text)}\n" for label, text in zip(_LABELS, shown, strict=True) if text)
    return f"\n## {decision.date}: {list_item(title)}\n\n{facts}"


def _decision(debate: Debate) -> _Decision:
    outcome, settlement = debate.outcome, debate.settlement
    return _Decision(
        date=day_of(debate.started_at).isoformat(),
        session=debate.session_id,
        domain=debate.domain,
        dilemma=debate.context,
        topic=debate.topic or "",
        careful_case=debate.brief.angel_must,
        bold_case=debate.brief.devil_must,
        status="settled" if settlement else "open",
        winner=debate.winner or "",
        next_step=debate.next_step or "",
        revisit_on=debate.revisit_on.isoformat() if debate.revisit_on else "",
        choice=_CHOICES.get(outcome.choice, outcome.choice) if outcome and outcome.choice else "",
        how_it_went=(outcome.sentiment or "").replace("_", " ") if outcome else "",
        note=(outcome.note or "") if outcome else "",
        earlier_notes="\n".join(outcome.earlier_notes) if outcome else "",
        reported_on=day_of(outcome.at).isoformat() if outcome else "",
        id=debate.id,
    )


def _csv_line(cells: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(cells)
    return line.getvalue()


def _inert(cell: str) -> str:
    """An apostrophe in front makes a spreadsheet take for text what it would otherwise run."""
    first = next((character for character in cell if unicodedata.category(character) not in _UNSEEN), "")
    runs = cell.startswith(("\t", "\r", "\n")) or unicodedata.normalize("NFKC", first).startswith(("=", "+", "-", "@"))
    return f"'{cell}" if runs else cell
