"""Puts a turn's prompt together. Every word of it is in `data/prompts.toml`."""

from collections.abc import Iterator, Sequence

from core.arena.records import Entry
from core.arena.room import ALL, USER, Room
from core.review.files import Attachments, numbered
from core.review.findings import Finding, Review
from core.review.panel_rules import PanelState, read_reply
from core.review.prompt_text import briefs, say
from core.review.report import one_line, place
from core.store import digest


def whole_prompt(state: PanelState, name: str, attachments: Attachments, brief: int | None) -> str:
    """For an agent that remembers nothing. `brief` tells apart the seats of one program."""
    room, section = state.room, _section(state.room)
    others = ", ".join(it for it in room.names if it != name)
    parts = [say(section, "role", name=name, others=others, topic=room.topic)]
    if brief is not None:
        parts.append(briefs(section)[brief % len(briefs(section))])
    if state.focus:
        parts.append(say("common", "focus", focus=state.focus))
    if attachments.files:
        files = "".join(map(numbered, attachments.files))
        parts.append(say("common", "files", files=files, boundary=_boundary(files)))
    whole = [it.name for it in attachments.files if not it.is_diff]
    if room.is_review and 0 < len(whole) < len(attachments.files):
        parts.append(say("common", "unchanged", names=", ".join(whole)))
    if attachments.left_out:
        parts.append(say("common", "left_out", names=", ".join(it.name for it in attachments.left_out)))
    return "\n\n".join([*parts, *_turn(state, name, state.entries)]) + "\n"


def follow_up(state: PanelState, name: str, heard: int) -> str:
    """For an agent that remembers its own turns, and the log as far as `heard`."""
    return "\n\n".join(_turn(state, name, [it for it in state.entries[heard:] if it.author != name])) + "\n"


def restate_request(room: Room, problem: str) -> str:
    return say("common", "restate", problem=problem, format=say(_section(room), "format")) + "\n"


def with_reply(prompt: str, reply: str, request: str) -> str:
    """A further request, for an agent that remembers neither the prompt nor its own reply."""
    return f"{prompt}\n{say('common', 'earlier_reply', reply=reply)}\n\n{request}"


def _turn(state: PanelState, name: str, entries: Sequence[Entry]) -> Iterator[str]:
    room, section = state.room, _section(state.room)
    said = [(it.author, _words(room, it)) for it in entries if it.author in room.names]
    if messages := "\n\n".join(say("common", "message", author=who, content=text) for who, text in said if text):
        yield say("common", "messages", messages=messages, boundary=_boundary(messages))
    if from_moderator := "\n\n".join(it.content for it in entries if it.author == USER):
        yield say("common", "moderator", messages=from_moderator)
    yield say(section, "opening" if room.turn == ALL or not state.said_by(name) else "reply")
    if state.review:
        yield from _findings(state.review, name)
    yield say(section, "format")


def _words(room: Room, entry: Entry) -> str:
    """A review's blocks are left out, as its findings follow with their ids."""
    return read_reply(room, entry.content).prose if room.is_review else entry.content


def _findings(review: Review, name: str) -> Iterator[str]:
    owed = {"vote": review.to_vote_on(name), "answer": review.to_answer(name)}
    for key, findings in owed.items():
        if findings:
            yield say("review", key, findings="\n\n".join(map(_in_full, findings)))
    if rest := [it for it in review.findings if not any(it in findings for findings in owed.values())]:
        yield say("review", "others", findings="\n".join(say("review", "listed", **_fields(it)) for it in rest))


def _in_full(finding: Finding) -> str:
    lines = [say("review", "finding", **_fields(finding))]
    if not finding.quote_found:
        lines.append(say("review", "unverified"))
    lines += [say("review", "cast", agent=it.agent, vote=it.vote, reason=one_line(it.reason)) for it in finding.votes]
    return "\n".join(lines)


def _fields(finding: Finding) -> dict[str, str]:
    names = ("id", "severity", "status", "raised_by", "quote", "claim", "fix")
    return {name: one_line(getattr(finding, name)) for name in names} | {"place": one_line(place(finding))}


def _section(room: Room) -> str:
    return "review" if room.is_review else "argue"


def _boundary(text: str) -> str:
    """Made from the text, which therefore cannot hold it."""
    return f"<<<{digest(text)[:16]}>>>"
