"""Holds a call open until something happens in a room. Between looks it holds no thread and no lock."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import anyio

from core.arena import reading_and_waiting
from core.arena.reading_and_waiting import Page, Wait
from core.clock import SECOND
from core.refusal import Refusal
from handler.tools import room_views
from handler.tools.call_context import Call, Transport
from handler.tools.tool import Result

DEFAULT_SECONDS = {Transport.STDIO: 50, Transport.HTTP: 25, Transport.LAMBDA: 25}
LONGEST_SECONDS = 300
PROGRESS_SECONDS = 5
# The caller is always confirmed before anything is handed over. Doing so meanwhile only ends the wait sooner, and can
# cost a read. In the owner's space that is done seldom; in a person's, which can be shut at any time, at every look.
LOOKS_PER_CONFIRMATION = 20


async def wait(
    call: Call, room_id: str, name: str, after: int | None, seconds: float | None = None, attempt: int | None = None
) -> Result:
    now = call.engine.clock()
    until = now + round(min(DEFAULT_SECONDS[call.transport] if seconds is None else seconds, LONGEST_SECONDS) * SECOND)
    if call.transport is Transport.LAMBDA:
        until = min(until, call.deadline)
    begun = await call.services.run(reading_and_waiting.begin_wait, room_id, name, after, until)
    page, timed_out = (begun, False) if isinstance(begun, Page) else await _keep(call, begun, (until - now) / SECOND)
    if timed_out and attempt:
        # Until the first message comes, every wait is from the start, and the first has already brought these.
        page = replace(page, about=None, part=None, files=None)
    # What came without ending the wait, such as an objection, is still a reply.
    timed_out = timed_out and not page.entries
    result = room_views.page(page, (attempt or 1) + 1 if timed_out else None) | {"timed_out": timed_out}
    if timed_out and call.services.stopping.is_set():
        result["message"] = "The server is stopping, and the room is kept. Call again in a moment, as next says."
    return result


async def _keep(call: Call, waiter: Wait, seconds: float) -> tuple[Page, bool]:
    try:
        await _watch(call, waiter, seconds)
        await call.confirm_caller()
    except (anyio.get_cancelled_exc_class(), Refusal):
        with anyio.CancelScope(shield=True), suppress(Refusal):
            await call.services.run(reading_and_waiting.give_up_wait, waiter)
        raise
    return await call.services.run(reading_and_waiting.end_wait, waiter)


async def _watch(call: Call, waiter: Wait, seconds: float) -> None:
    began = reported = confirmed = anyio.current_time()
    confirm_after = 0 if call.services.person else LOOKS_PER_CONFIRMATION * call.services.poll_seconds
    with anyio.move_on_after(seconds):
        while not call.services.stopping.is_set():
            await anyio.sleep(call.services.poll_seconds)
            if anyio.current_time() - confirmed >= confirm_after:
                confirmed = anyio.current_time()
                await call.confirm_caller()
            if await call.services.briefly(partial(call.engine.run, reading_and_waiting.is_wait_over, waiter)):
                return
            if anyio.current_time() - reported >= min(PROGRESS_SECONDS, seconds / 4):
                reported = anyio.current_time()
                await call.report_progress(round(reported - began, 2), seconds)
