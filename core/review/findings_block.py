"""The findings block of one message: what it raises, and how it votes."""

import re
from enum import StrEnum
from typing import Any, NamedTuple

from core.base_model import Model
from core.review.json_blocks import Found, Unreadable, field, find_blocks, text_field, without


class Severity(StrEnum):
    BLOCKER = "blocker"
    MAJOR = "major"
    MINOR = "minor"

    @property
    def rank(self) -> int:
        """Lower is worse."""
        return list(Severity).index(self)


class Choice(StrEnum):
    AGREE = "agree"
    DISPUTE = "dispute"
    WITHDRAW = "withdraw"
    SAME = "same"


_SEVERITIES = {
    Severity.BLOCKER: r"block|critical|fatal|severe|p0",
    Severity.MAJOR: r"major|high|medium|moderate|important|error|serious|p1|p2",
    Severity.MINOR: r"minor|low|nit|trivial|info|style|suggest|warn|note|non.?block|p3|p4",
}
_CHOICES = {
    Choice.AGREE: r"agree|confirm|accept|support|yes|true|valid|stand|maintain|keep|uphold|\+1",
    Choice.DISPUTE: r"disput|disagree|reject|refute|no$|false|invalid|-1",
    Choice.WITHDRAW: r"withdr|retract|concede",
    Choice.SAME: r"same|dup|merge",
}
_CLAIM = ("claim", "description", "issue", "problem", "message", "title", "summary", "finding", "comment")
_VOTE = ("vote", "verdict", "decision", "stance")
_NO_FINDINGS = re.compile(r"[`~]+\s*findings?\s*+(none\.?|no findings\.?)?\s*[`~]+", re.IGNORECASE)


class Raised(Model):
    file: str
    line: int | None
    quote: str
    severity: Severity
    claim: str
    fix: str


class Cast(Model):
    id: str
    choice: Choice
    reason: str = ""
    same_as: str | None = None


class Block(NamedTuple):
    prose: str  # the message without its block, or all of it if the block cannot be read
    findings: tuple[Raised, ...] = ()
    votes: tuple[Cast, ...] = ()
    is_present: bool = False
    problem: str | None = None  # why some or all of it cannot be read


def read_block(message: str) -> Block:
    """Of several blocks the last counts, but findings and votes may come in one each."""
    found = find_blocks(message, "finding", ("findings", "votes", "claim", "vote"))
    if not found:
        return Block(message)
    if found[-1].value is None and not _NO_FINDINGS.fullmatch(message[found[-1].start : found[-1].end]):
        return Block(message, is_present=True, problem="it is not valid JSON, or it was cut short")
    findings, votes, problems = [], [], []
    try:
        raised, cast = _items(found)
    except Unreadable as error:
        return Block(message, is_present=True, problem=str(error))
    for item in raised:
        try:
            findings.append(_finding(item))
        except Unreadable as error:
            problems.append(str(error))
    for item in cast:
        try:
            votes.append(_vote(item))
        except Unreadable as error:
            problems.append(str(error))
    problem = problems[0] if problems else None
    return Block(message if problem else without(message, found), tuple(findings), tuple(votes), True, problem)


def _items(found: list[Found]) -> tuple[list[Any], list[Any]]:
    findings: list[Any] = []
    votes: list[Any] = []
    for block in found:
        for value in block.value if isinstance(block.value, list) else [block.value or {}]:
            if not isinstance(value, dict):
                raise Unreadable('it must be an object with "findings" and "votes"')
            raised, cast = field(value, "findings", "newfindings", "issues"), field(value, "votes")
            if raised is not None or cast is not None:
                findings = findings if raised is None else _listed(raised)
                votes = votes if cast is None else _listed(cast)
            elif field(value, *_VOTE) is not None:
                votes.append(value)
            elif any(value.values()):
                findings.append(value)
    return findings, votes


def _listed(value: Any) -> list[Any]:
    """A list, which may have come as its only item, or as an object keyed by id."""
    if isinstance(value, str) and value.lower() in ("none", "n/a"):
        return []
    if isinstance(value, dict) and all(_id(key) for key in value):
        return [(it if isinstance(it, dict) else {"vote": it}) | {"id": key} for key, it in value.items()]
    return value if isinstance(value, list) else [value]


def _finding(item: Any) -> Raised:
    if not isinstance(item, dict) or not (claim := text_field(item, *_CLAIM)):
        raise Unreadable('each finding must be an object with a "claim"')
    file, *in_name = re.split(
        r"(?::L?|#L)(?=\d[\d:L-]{0,30}$)",
        text_field(item, "file", "path", "filename", "filepath", "location"),
        maxsplit=1,
    )
    line = re.search(r"\d{1,9}", text_field(item, "line", "lines", "linenumber", "startline") or "".join(in_name))
    word = text_field(item, "severity", "priority", "level").lower()
    severity = next((it for it, words in _SEVERITIES.items() if re.match(rf"\W*({words})", word)), None)
    return Raised(
        file=file,
        line=(int(line[0]) or None) if line else None,
        quote=text_field(item, "quote", "code", "snippet", "evidence"),
        severity=severity or Severity.MAJOR,
        claim=claim,
        fix=text_field(item, "fix", "suggestion", "suggestedfix", "recommendation"),
    )


def _vote(item: Any) -> Cast:
    if not isinstance(item, dict) or not (target := _id(text_field(item, "id", "finding", "findingid"))):
        raise Unreadable('each vote must be an object with an "id" such as "F1"')
    word = text_field(item, *_VOTE).lower()
    choice = next((it for it, words in _CHOICES.items() if re.match(rf"[\s*_`]*({words})", word)), None)
    if choice is None:
        raise Unreadable(f"the vote on {target} must be one of {', '.join(Choice)}")
    named = text_field(item, "as", "sameas", "duplicateof", "of", "into") or "".join(re.findall(r"f\d+", word)[:1])
    same_as = _id(named)
    if choice is Choice.SAME and not same_as:
        raise Unreadable(f'the vote "same" on {target} needs "as", with the id of the other finding')
    reason = text_field(item, "reason", "why", "comment", "rationale", "reasoning", "explanation")
    return Cast(id=target, choice=choice, reason=reason, same_as=same_as)


def _id(text: str) -> str | None:
    match = re.fullmatch(r"\W*+(?:f|finding)?[\s#_-]*(\d{1,6})\W*", text, re.IGNORECASE)
    return f"F{int(match[1])}" if match else None
