"""Where each agent of an argument stands, read from the block that ends its messages."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from core.arena.records import Entry
from core.arena.room import Room
from core.base_model import Model
from core.review.json_blocks import field, find_blocks, text_field, without
from core.review.report import escaped, one_line
from core.text.excerpt import excerpt

_LABEL = re.compile(r"(```|~~~|<)[ \t]*(json[ \t:_-]*)?position", re.IGNORECASE)


class Stance(Model):
    position: str
    confidence: int | None = None  # out of 100
    would_change_my_mind: str = ""
    moved: bool | None = None
    is_done: bool = True


class StanceBlock(NamedTuple):
    prose: str
    stance: Stance | None = None
    is_present: bool = False
    problem: str | None = None


class FinalPosition(Model):
    agent: str
    opening: Stance
    final: Stance
    moved: bool


def read_stance(message: str) -> StanceBlock:
    found = find_blocks(message, "position", ("position",))
    if not found:
        return StanceBlock(message)
    value = found[-1].value
    if not isinstance(value, dict) or not (position := text_field(value, "position", "finalposition", "answer")):
        return StanceBlock(message, is_present=True, problem='it must be a JSON object with a "position"')
    moved = _truth(field(value, "moved"))
    done = _truth(field(value, "done"))
    stance = Stance(
        position=position,
        confidence=_percent(text_field(value, "confidence")),
        would_change_my_mind=text_field(value, "wouldchangemymind", "whatwouldchangemymind", "changemymind"),
        moved=moved,
        is_done=not moved if done is None else done,
    )
    return StanceBlock(without(message, found), stance, is_present=True)


def read_marked_stance(message: str) -> StanceBlock:
    """For a room that may be about anything, where other JSON with a "position" is part of the message."""
    block = read_stance(message)
    is_marked = block.stance and (block.stance.would_change_my_mind or _LABEL.search(message))
    return block if is_marked else StanceBlock(message)


def stances(entries: Sequence[Entry], name: str) -> list[Stance]:
    """One for each of the agent's messages that has a block. If none has, its words stand in."""
    blocks = [read_stance(it.content) for it in entries if it.author == name]
    return [it.stance for it in blocks if it.stance] or [Stance(position=excerpt(it.prose, 400)) for it in blocks]


def final_positions(room: Room, entries: Sequence[Entry]) -> list[FinalPosition]:
    positions = []
    for name in room.names:
        if taken := stances(entries, name):
            opening, final = taken[0], taken[-1]
            positions.append(FinalPosition(agent=name, opening=opening, final=final, moved=_has_moved(taken)))
    return positions


def summary(positions: Sequence[FinalPosition]) -> str:
    moved = [it.agent for it in positions if it.moved]
    return f"Moved: {', '.join(moved)}." if moved else "Nobody moved."


def as_data(room: Room, positions: Sequence[FinalPosition]) -> dict[str, Any]:
    return {
        "room": room.id,
        "question": room.topic,
        "positions": [
            {
                "agent": it.agent,
                "position": it.final.position,
                "confidence": it.final.confidence,
                "would_change_my_mind": it.final.would_change_my_mind,
                "moved": it.moved,
                "opening": it.opening.position,
            }
            for it in positions
        ],
    }


def as_text(room: Room, positions: Sequence[FinalPosition]) -> str:
    lines = [one_line(room.topic), summary(positions)]
    for it in positions:
        lines += ["", f"{it.agent}: {one_line(it.final.position)}"]
        lines += [f"    {label}: {one_line(text)}" for label, text in _details(it)]
    return "\n".join(lines) + "\n"


def as_markdown(room: Room, positions: Sequence[FinalPosition]) -> str:
    lines = [f"# {escaped(room.topic)}", "", escaped(summary(positions))]
    for it in positions:
        lines += ["", f"## {escaped(it.agent)}", "", escaped(it.final.position), ""]
        lines += [f"- **{label}:** {escaped(text)}" for label, text in _details(it)]
    return "\n".join(lines) + "\n"


def _has_moved(taken: Sequence[Stance]) -> bool:
    """The agent's own word for it, since new wording is not a new position. Without that, the wording decides."""
    opening, *later = taken
    if opening.position.casefold() == taken[-1].position.casefold():
        return False
    said = [it.moved for it in later if it.moved is not None]
    return any(said) if said else True


def _details(position: FinalPosition) -> list[tuple[str, str]]:
    final = position.final
    details = [
        ("Confidence", "not given" if final.confidence is None else f"{final.confidence}%"),
        ("Would change its mind", final.would_change_my_mind or "not given"),
    ]
    return [*details, ("Moved from", position.opening.position)] if position.moved else details


def _truth(value: object) -> bool | None:
    return {"true": True, "yes": True, "false": False, "no": False}.get(str(value).lower())


def _percent(text: str) -> int | None:
    """70, "70%", 0.7 and "7/10" are all seventy."""
    match = re.search(r"(\d{1,3}(?:\.\d+)?)\s*(%|/\s*10\b)?", text)
    if not match:
        return None
    number = float(match[1])
    if match[2] and match[2] != "%":
        number *= 10
    elif not match[2] and "." in match[1] and number <= 1:
        number *= 100
    return min(round(number), 100)
