"""Progress on standard error: each turn as it lands, and on a terminal a live line of who is thinking."""

import shutil
import sys
import time
from contextlib import suppress
from threading import RLock

from core.arena.room import Room
from core.review import panel_rules, report
from core.review.findings_block import Block, Choice
from core.text.excerpt import excerpt

_CLEAR_LINE = "\r\x1b[K"


class Terminal:
    def __init__(self) -> None:
        self._is_live = sys.stderr.isatty()
        self._began: dict[str, float] = {}
        self._status = ""
        self._lock = RLock()

    def say(self, text: str) -> None:
        with self._lock:
            self._show_status("")
            _write(report.printable(text) + "\n")

    def began(self, name: str) -> None:
        with self._lock:
            self._began[name] = time.monotonic()
            if not self._is_live:
                self.say(f"{name} is thinking")

    def ended(self, name: str) -> float:
        with self._lock:
            self._show_status("")
            return time.monotonic() - self._began.pop(name)

    def tick(self) -> None:
        with self._lock:
            waits = [f"{name} {_span(time.monotonic() - began)}" for name, began in self._began.items()]
            if self._is_live and waits:
                self._show_status(f"Thinking: {', '.join(waits)}"[: shutil.get_terminal_size().columns - 1])

    def turn(self, room: Room, name: str, reply: str, seconds: float) -> None:
        block = panel_rules.read_reply(room, reply)
        if isinstance(block, Block):
            lines = [excerpt(block.prose, 300)]
            # Without the line, which has not been checked yet.
            lines += [f"{it.severity} {it.file}: {excerpt(it.claim)}" for it in block.findings]
            for vote in block.votes:
                remark = f"as {vote.same_as}" if vote.choice is Choice.SAME else excerpt(vote.reason)
                lines.append(f"{vote.id} {vote.choice} {remark}")
        else:
            lines = block.prose.splitlines()
            lines += [f"Position: {report.one_line(block.stance.position)}"] if block.stance else []
        shown = [f"    {report.one_line(line)}" for line in lines if line.strip()]
        self.say("\n".join([f"{name} answered in {_span(seconds)}", *shown]))

    def _show_status(self, status: str) -> None:
        if status != self._status:
            self._status = status
            _write(_CLEAR_LINE + status)


def _span(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes}m {rest:02d}s" if minutes else f"{rest}s"


def _write(text: str) -> None:
    # A closed terminal or pipe must not cost a turn.
    with suppress(OSError):
        sys.stderr.write(text)
        sys.stderr.flush()
