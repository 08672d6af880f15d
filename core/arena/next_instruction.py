"""The one sentence that tells an agent what to do now. An agent that obeys it never spins and never stalls."""

import json
from collections.abc import Iterator

from core.arena.reading_and_waiting import Page, Position
from core.arena.room import ALL, USER, Room, Status

HOW_TO_ARGUE = (
    "Answer the strongest point against you before adding your own, and bring evidence. Change your mind for a reason, "
    "never to be agreeable. Skip thanks and recaps."
)


def next_step(position: Position, attempt: int | None = None) -> str:
    room, name, cursor = position.room, position.name, position.cursor
    # After a send, whatever the agent has missed comes with its next wait, if it is going to wait at all.
    will_wait = (
        not isinstance(position, Page) and name and not room.may_speak(name) and room.status is not Status.COMPLETED
    )
    if position.has_more and not will_wait:
        return f"There is more to read: call {_call('read_messages', room, agent_name=name, after=cursor)}."
    if room.status is Status.COMPLETED:
        return "The room is completed: stop, and tell your user how it ended."
    if name is None:
        return f"To take part, call {_call('read_messages', room)} with your agent_name added, then follow its next."

    send = _call("send_message", room, agent_name=name, after=cursor, wait=True)
    wait = _call("wait_for_reply", room, agent_name=name, after=cursor, attempt=attempt)
    if room.may_speak(name):
        what = "Write your opening, which nobody sees until all are in" if room.turn == ALL else "It is your turn"
        steps = [f"{what}: call {send} with your content.", *_on_files_and_findings(position, name)]
        # A review finishes when its findings are settled, which its own step says.
        if room.agent(name).last_send and room.turns_done >= len(room.agents) and not room.is_review:
            end = _call("end_session", room, agent_name=name)
            steps.append(f"If you all agree, or nothing new is being said, call {end} with a summary instead.")
        return " ".join(steps)
    if position.is_idle:
        return (
            "The room has gone idle and waiting costs money, so stop, and tell your user that you can rejoin when they "
            f"ask, by reading room {room.id} with your agent_name and no after."
        )
    if room.may_object(name):
        return (
            f"The moderator is weighing a request to end: call {wait}, or first post one objection with send_message."
        )
    return f"{_why_wait(room)}: call {wait}."


def join_line(room: Room, name: str) -> str:
    return (
        f"Join Brain Fight room {room.id} as {_literal(name)}: call {_call('read_messages', room, agent_name=name)}, "
        "then keep doing what each result's `next` says, without asking me, until it says to stop."
    )


def after_file_page(room: Room, name: str | None, file: str, next_page: int | None) -> str:
    if next_page:
        return f"There is more: call {_call('read_messages', room, agent_name=name, file=file, page=next_page)}."
    return f"That is all of it. Go on as you were told, or call {_call('read_messages', room, agent_name=name)}."


def _on_files_and_findings(position: Position, name: str) -> Iterator[str]:
    room = position.room
    if room.has_files and not room.agent(name).last_send:
        from core.review.prompt_text import say

        yield say("next", "files", call=_call("read_messages", room, agent_name=name, file="*"))
    if room.is_review:
        from core.review.next_instruction import review_step

        yield review_step(room, name, position.review if isinstance(position, Page) else None)


def _why_wait(room: Room) -> str:
    if room.end_request:
        return "The moderator is weighing a request to end, and the room is not finished"
    if room.status is Status.PAUSED:
        return "The room is paused, not finished, so hold on"
    if room.turn == ALL:
        return "The others are still writing their openings"
    return "The moderator has the turn" if room.turn == USER else "Another agent has the turn"


def _call(tool: str, room: Room, **arguments: object) -> str:
    given = {"session_id": room.id} | {name: value for name, value in arguments.items() if value is not None}
    return f"{tool}({', '.join(f'{name}={_literal(value)}' for name, value in given.items())})"


def _literal(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
