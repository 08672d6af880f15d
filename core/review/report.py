"""A review's report, as text, Markdown or JSON. What agents wrote stays text in each."""

import re
from collections.abc import Iterator
from typing import Any

from core.review.findings import Finding, FindingStatus, Review, Vote
from core.review.findings_block import Choice, Raised
from core.text.markdown_escaping import literal

# Escape sequences would drive the reader's terminal, and direction marks would reorder what it shows.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_UNVERIFIED = "quote not found in the attached files"


def as_data(review: Review) -> dict[str, Any]:
    return {
        "room": review.room_id,
        "topic": review.topic,
        "agents": list(review.agents),
        "summary": summary(review),
        "findings": [finding_data(it) for it in review.findings],
        "left_out": [dict(it) for it in review.left_out],
        "unreadable": list(review.unreadable),
    }


def finding_data(finding: Finding) -> dict[str, Any]:
    plain = ("id", "file", "line", "severity", "claim", "fix", "status", "quote", "quote_found", "raised_by")
    return {name: getattr(finding, name) for name in plain} | {
        "votes": [{"agent": it.agent, "vote": it.vote, "reason": it.reason} for it in finding.votes],
        "merged": [dict(it) for it in finding.merged],
    }


def summary(review: Review) -> str:
    counts = [f"{count} {status}" for status in FindingStatus if (count := len(review.with_status(status)))]
    return f"Findings: {', '.join(counts)}." if counts else "No findings."


def as_text(review: Review) -> str:
    lines = [one_line(review.topic), summary(review)]
    for status in FindingStatus:
        if findings := review.with_status(status):
            lines += ["", status.upper()]
        for it in findings:
            lines += ["", f"{it.id}  {it.severity}  {one_line(place(it))}".rstrip(), f"    {one_line(it.claim)}"]
            lines += [f"    > {row}" for row in printable(it.quote).splitlines()]
            lines += [f"    {one_line(label)}: {one_line(text)}" for label, text in _details(it)]
    if notes := list(map(one_line, _notes(review))):
        lines += ["", *notes]
    return "\n".join(lines) + "\n"


def as_markdown(review: Review, level: int = 1) -> str:
    """A checklist under a heading of this level."""
    lines = [f"{'#' * level} {escaped(review.topic)}", "", summary(review)]
    for status in FindingStatus:
        if findings := review.with_status(status):
            lines += ["", f"{'#' * (level + 1)} {status.capitalize()}", ""]
        for it in findings:
            box = "" if status is FindingStatus.WITHDRAWN else "[ ] "
            where = f" {_code(place(it))}" if it.file else ""
            lines.append(f"- {box}**{it.id} {it.severity}**{where}: {escaped(it.claim)}")
            if it.quote:
                lines.append(f"  - Quote: {_code(it.quote)}")
            lines += [f"  - **{escaped(label)}:** {escaped(text)}" for label, text in _details(it)]
    for note in _notes(review):
        lines += ["", escaped(note)]
    return "\n".join(lines) + "\n"


def place(finding: Raised) -> str:
    return f"{finding.file}:{finding.line}" if finding.file and finding.line else finding.file


def printable(text: str) -> str:
    return _CONTROL.sub("", text)


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def escaped(text: str) -> str:
    """For the inside of a line of Markdown."""
    return literal(one_line(text))


def _code(text: str) -> str:
    text = one_line(text)
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def _details(finding: Finding) -> Iterator[tuple[str, str]]:
    if not finding.quote_found:
        yield "Unverified", _UNVERIFIED
    if finding.fix:
        yield "Fix", finding.fix
    yield "Raised by", finding.raised_by
    for duplicate in finding.merged:
        yield f"Also raised by {duplicate.raised_by} ({duplicate.id})", duplicate.claim
    raisers = {it.raised_by for it in finding.merged}
    others = [it for it in finding.votes if it.agent != finding.raised_by]
    if finding.status is FindingStatus.AGREED:
        if agreed := [it.agent for it in others if it.agent not in raisers]:
            yield "Agreed by", ", ".join(agreed)
        return
    for vote in (*others, *(it for it in finding.votes if it.agent == finding.raised_by)):
        yield f"{vote.agent} {_verb(finding, vote)}", vote.reason or "no reason given"
    if finding.awaits_votes:
        yield "No vote from", ", ".join(finding.awaits_votes)


def _verb(finding: Finding, vote: Vote) -> str:
    if vote.vote is Choice.AGREE and vote.agent == finding.raised_by:
        return "answers"
    return f"{vote.vote}s"


def _notes(review: Review) -> Iterator[str]:
    if review.unreadable:
        yield f"The last findings block from {', '.join(review.unreadable)} could not be read. See the room."
    if review.left_out:
        yield "Left out: " + ", ".join(f"{it.name} ({it.reason})" for it in review.left_out)
