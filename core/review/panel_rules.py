"""The rules of a room that a command runs: who is asked next, what is kept of a reply, and when it is over."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from core import limits
from core.arena import moderating, repository, speaking
from core.arena.records import Entry, Notice
from core.arena.room import ALL, USER, Room, Status
from core.arena.turn_taking import Floor
from core.refusal import Refusal
from core.review import argue_positions, report
from core.review.argue_positions import StanceBlock, read_stance
from core.review.findings import Review, review_of
from core.review.findings_block import Block, read_block
from core.review.json_blocks import find_blocks
from core.review.prompt_text import say
from core.unit_of_work import Work

_CUT = "\n\n[…]\n\n"


@dataclass(frozen=True)
class PanelState:
    room: Room
    focus: str | None
    entries: list[Entry]
    review: Review | None  # None in an argument

    def said_by(self, name: str) -> list[Entry]:
        return [it for it in self.entries if it.author == name]

    def heard_by(self, name: str) -> int:
        """How far the log shows that the agent has read."""
        return max((it.id for it in self.said_by(name) if not it.is_opening), default=0)


def load_state(work: Work, room_id: str) -> PanelState:
    room = repository.load(work, room_id)
    entries = list(repository.entries(work, room))
    review = review_of(work, room, entries) if room.is_review else None
    return PanelState(room, repository.about(work, room).description, entries, review)


def waits_for_moderator(room: Room) -> bool:
    return room.status is Status.PAUSED or room.turn == USER or room.end_request is not None


def next_speakers(state: PanelState, rounds: int, heard: Mapping[str, int]) -> list[str]:
    """Those who owe a blind opening, or the next in turn who has something to do. `heard` is how far each has read."""
    room = state.room
    if room.turn == ALL:
        return [name for name in room.names if room.owes_opening(name)]
    first = room.names.index(room.turn)
    for skipped, name in enumerate(room.names[first:] + room.names[:first]):
        is_within_cap = room.turns_done + skipped < rounds * len(room.names)
        if _is_called_on(state, name, heard[name]) or (is_within_cap and _has_work(state, name)):
            return [name]
    return []


def begin_turn(work: Work, seen: Room, names: Sequence[str]) -> bool:
    """Skip those with nothing to do. False if the moderator has changed the room since it was `seen`."""
    floor = Floor(work, seen.id)
    if floor.room != seen:
        return False
    while floor.room.turn not in (ALL, *names):
        floor.end_turn()
    # The command makes the one request to restate a block itself, so the room must not make another.
    for name in names if seen.is_review else ():
        floor.room = floor.room.with_agent(floor.room.agent(name).but(must_restate=True))
    floor.save()
    return True


def reopen_turn(work: Work, room_id: str) -> None:
    """To resume the command is to resume the room."""
    room = repository.load(work, room_id)
    if room.status is Status.PAUSED:
        moderating.resume(work, room_id)
    elif room.turn == USER:
        moderating.assign_turn(work, room_id, room.due_agent or room.names[0])


def show_presence(work: Work, room_id: str, thinking: Collection[str]) -> None:
    room = repository.load(work, room_id)
    for name in room.names:
        seat = repository.seat(work, room, name)
        given = room.cursor if name in thinking else max(seat.given or 0, room.reopened)
        work.put(seat.but(seen_at=work.now, given=given))


def read_reply(room: Room, reply: str) -> Block | StanceBlock:
    return read_block(reply) if room.is_review else read_stance(reply)


def why_restate(room: Room, reply: str) -> str | None:
    if problem := read_reply(room, reply).problem:
        return problem
    if not read_reply(room, reply).is_present:
        return say("common", "missing")
    return say("common", "too_long") if len(_last_block(room, reply)) + len(_CUT) > limits.MESSAGE else None


def with_restated(room: Room, reply: str, restated: str) -> str:
    """The first reply's words are kept, and the new block, if it is any good, goes after them."""
    if why_restate(room, restated):
        return reply
    prose = read_reply(room, reply).prose
    closing = "\n```" if prose.count("```") % 2 else ""
    block = _last_block(room, restated)
    # Only a labelled block outranks the broken one before it.
    if not block.startswith(f"```{_label(room)}"):
        block = f"```{_label(room)}\n{_bare_json(block)}\n```"
    return f"{prose}{closing}\n\n{block}"


def record_turn(work: Work, seen: Room, name: str, reply: str) -> None:
    """`seen` is the room as it was when the agent was asked."""
    content = _fitted(seen, reply)
    try:
        speaking.send(work, seen.id, name, content, end_turn=True, after=seen.cursor)
    except Refusal as refusal:
        if refusal.code == "session_completed":
            return
        if refusal.code not in ("not_your_turn", "end_pending"):
            raise
        # The moderator moved the turn meanwhile. The answer is paid for, so it is kept.
        floor = Floor(work, seen.id)
        floor.say(name, content, is_end_turn=True, is_opening=seen.turn == ALL)
        floor.save()


def finish(work: Work, state: PanelState) -> None:
    """Complete the room, unless the moderator has changed it since `state` was read."""
    room = state.room
    if repository.load(work, room.id) != room:
        return
    if state.review:
        conclusion = report.summary(state.review)
    else:
        conclusion = argue_positions.as_markdown(room, argue_positions.final_positions(room, state.entries)).split(
            "\n", 2
        )[2]
    moderating.complete(work, room.id, None, conclusion[: limits.MESSAGE])


def never_understood(state: PanelState, review: Review) -> list[str]:
    """Agents whose findings or votes are unknown, so that a clean report proves nothing."""
    return [
        name
        for name in review.agents
        if name not in review.reported
        or (review.to_vote_on(name) and why_restate(state.room, state.said_by(name)[-1].content))
    ]


def _is_called_on(state: PanelState, name: str, heard: int) -> bool:
    """By the moderator, whom no cap on rounds holds back."""
    return not state.said_by(name) or any(
        it.author == USER or (it.notice is Notice.TURN_REASSIGNED and it.subject == name)
        for it in state.entries[heard:]
    )


def _has_work(state: PanelState, name: str) -> bool:
    if state.review:
        return state.review.awaits(name)
    names = state.room.names
    is_done = all(argue_positions.stances(state.entries, it)[-1].is_done for it in names if len(state.said_by(it)) > 1)
    return len(state.said_by(name)) < 2 or not is_done


def _label(room: Room) -> str:
    return "findings" if room.is_review else "position"


def _last_block(room: Room, reply: str) -> str:
    found = find_blocks(reply, _label(room).removesuffix("s"), (_label(room), "votes", "claim", "vote"))
    return reply[found[-1].start : found[-1].end] if found else ""


def _bare_json(block: str) -> str:
    start = min((block.index(mark) for mark in "{[" if mark in block), default=0)
    return block[start : max(block.rfind("}"), block.rfind("]")) + 1]


def _fitted(room: Room, reply: str) -> str:
    """Past the limit on a message, prose gives way to the block."""
    if len(reply) <= limits.MESSAGE:
        return reply
    block = _last_block(room, reply)[: limits.MESSAGE - len(_CUT)]
    prose = read_reply(room, reply).prose
    return prose[: limits.MESSAGE - len(_CUT) - len(block)] + _CUT + block
