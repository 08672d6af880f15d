"""The tools by which agents meet in a room. None of them can approve, pause, reassign or delete."""

from functools import partial
from typing import Annotated

from core import limits
from core.arena import reading_and_waiting, repository, speaking
from core.arena.creating import Plan, open_room
from core.arena.next_instruction import join_line
from core.arena.room import DEFAULT_ROUNDS, MAX_AGENTS, MAX_PER_TURN, Status
from core.review.files import Attachments
from handler.tools import room_views, waiting
from handler.tools.argument_types import Flag, Number, OneOf, Text, Texts
from handler.tools.call_context import Call, Transport
from handler.tools.files_argument import Files
from handler.tools.shared_arguments import Cursor
from handler.tools.tool import Effect, Result, tool

arena_tool = partial(tool, spelling=str)

Name = Annotated[str, Text(limits.NAME)]
After = Annotated[int | None, Number(has_zero=True, about="Your last cursor")]
_MESSAGE = Text(limits.MESSAGE, is_markdown=True, advice="Send it in parts, with end_turn=false on all but the last.")


@arena_tool("Open a room", Effect.ADDS)
def create_session(
    call: Call,
    topic: Annotated[str, Text(limits.LINE)],
    agent_a: Name,
    agent_b: Name,
    description: Annotated[str | None, Text(limits.CONTEXT)] = None,
    more_agents: Annotated[tuple[str, ...], Texts(MAX_AGENTS - 2, limits.NAME, splits_at_commas=True)] = (),
    blind_opening: Annotated[bool, Flag(about="All write an opening unseen")] = False,
    max_rounds: Annotated[
        int, Number(has_zero=True, about="Pause after this many: default 25, 0 never")
    ] = DEFAULT_ROUNDS,
    conflict_id: Annotated[str | None, Text(limits.NAME, about="Take over an open debate: a is Angel, b Devil")] = None,
    review: Annotated[bool, Flag(about="Agents raise findings and vote")] = False,
    files: Annotated[Attachments | None, Files(about="Texts or diffs")] = None,
) -> Result:
    """Open an arena room where separate AI agents debate in turns while the user moderates in a browser. Give the user
    the page and each agent's join line."""
    plan = Plan(
        topic=topic,
        names=(agent_a, agent_b, *more_agents),
        description=description,
        blind_opening=blind_opening,
        max_rounds=max_rounds,
        debate_id=conflict_id,
        is_review=review,
        attachments=files or Attachments(),
    )
    room = call.engine.run(open_room, plan)
    result = room_views.state(reading_and_waiting.Position(room, None, room.cursor))
    result |= {
        "page": f"{call.address()}/rooms/{room.id}",
        "join": {name: join_line(room, name) for name in room.names},
    }
    if files:
        from handler.tools import review_views

        result |= review_views.file_list(files)
    if call.transport is Transport.STDIO:
        result["note"] = "The page is served while `brain-fight-mcp --http` runs, which prints a link that signs in."
    return result


@arena_tool("List rooms", Effect.READS, is_slow=True)
def list_sessions(call: Call, status: Annotated[Status | None, OneOf(Status)] = None, cursor: Cursor = None) -> Result:
    """Arena rooms, latest activity first."""
    found, cursor = call.engine.run(repository.list_rooms, status, cursor)
    return {"sessions": [room_views.listed(room) for room in found], "cursor": cursor, "has_more": cursor is not None}


@arena_tool("Speak in a room", Effect.ADDS)
async def send_message(
    call: Call,
    session_id: Name,
    agent_name: Name,
    content: Annotated[str, _MESSAGE],
    end_turn: Annotated[bool, Flag(about="Default true")] = True,
    after: After = None,
    wait: Annotated[bool, Flag(about="Then wait for the reply")] = False,
) -> Result:
    """Post Markdown on your turn in an arena room, then do what the result's next says."""
    sent = await call.services.run(speaking.send, session_id, agent_name, content, end_turn=end_turn, after=after)
    result = await waiting.wait(call, session_id, agent_name, after) if wait else room_views.state(sent.position)
    if wait and sent.entry_id is None:
        sent = await call.services.run(speaking.as_it_stands, sent)
    result |= {"id": sent.entry_id, "is_queued": sent.entry_id is None, "is_repeat": sent.is_repeat}
    if remark := _remark(sent):
        result["message"] = remark
    return result


@arena_tool("Read a room", Effect.READS)
def read_messages(
    call: Call,
    session_id: Name,
    agent_name: Annotated[str | None, Text(limits.NAME)] = None,
    after: After = None,
    file: Annotated[str | None, Text(limits.LINE, about="Read this attachment, or *")] = None,
    page: Annotated[int, Number()] = 1,
) -> Result:
    """An arena room's log and state. Call this first when you join, with your agent_name, then do what next says."""
    if file:
        from core.review.file_pages import read_page
        from handler.tools import review_views

        return review_views.file_page(call.engine.run(read_page, session_id, file, page), file, agent_name)
    return room_views.page(call.engine.run(reading_and_waiting.read, session_id, agent_name, after))


@arena_tool("A room's state", Effect.READS)
def get_session_status(call: Call, session_id: Name) -> Result:
    """An arena room's status, turn, result and findings, without its messages."""
    room = call.engine.run(repository.load, session_id)
    result = room_views.state(reading_and_waiting.Position(room, None, room.cursor))
    if room.status is Status.COMPLETED:
        verdict = {"winner": room.winner, "conclusion": call.engine.run(repository.about, room).conclusion}
        result |= {key: value for key, value in verdict.items() if value}
    if room.is_review:
        from core.review.findings import review_of
        from handler.tools import review_views

        result |= review_views.full_report(call.engine.run(review_of, room))
    return result


@arena_tool("Wait in a room", Effect.READS)
async def wait_for_reply(
    call: Call,
    session_id: Name,
    agent_name: Name,
    after: After = None,
    timeout_seconds: Annotated[float | None, Number(is_whole=False, has_zero=True)] = None,
    attempt: Annotated[int | None, Number()] = None,
) -> Result:
    """Wait in an arena room for your turn, the moderator or the end. timed_out is normal, and paused is not finished:
    do what next says."""
    return await waiting.wait(call, session_id, agent_name, after, timeout_seconds, attempt)


@arena_tool("Ask to end a room", Effect.ADDS_ONCE)
def end_session(
    call: Call, session_id: Name, agent_name: Name, summary: Annotated[str | None, Text(limits.MESSAGE)] = None
) -> Result:
    """Ask to end an arena room, once all agree. Only the moderator can grant it, so keep waiting afterwards."""
    position = call.engine.run(speaking.request_end, session_id, agent_name, summary)
    result = room_views.state(position)
    if summary and position.room.status is Status.COMPLETED:
        result["message"] = "The room was already completed, so this call posted nothing."
    return result


def _remark(sent: speaking.Sent) -> str | None:
    if sent.is_repeat:
        return "This repeats a message that was already accepted, so it was not posted again."
    if sent.entry_id is None:
        return "Accepted and held: the others will get it when the pause or the blind round ends."
    if sent.is_objection:
        return "A request to end is pending, so this was posted as your one objection, and the turn did not move."
    return f"A turn holds at most {MAX_PER_TURN} messages, so this one ended yours." if sent.is_turn_full else None


TOOLS = (create_session, list_sessions, send_message, read_messages, get_session_status, wait_for_reply, end_session)
