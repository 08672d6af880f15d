"""Runs a room's agents, one program for each turn, until the room is completed."""

import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from threading import Event

from core.arena import repository
from core.arena.room import USER, Room, Status
from core.refusal import Refusal
from core.review import panel_rules, prompts
from core.review.agent_ports import AgentProgram, RunSettings, Stopped
from core.review.files import RoomFiles
from core.review.panel_rules import PanelState
from handler.panel.terminal import Terminal
from handler.services import Services

_PRESENCE_SECONDS = 30


class Turns:
    def __init__(
        self,
        services: Services,
        room_id: str,
        settings: RunSettings,
        agents: Mapping[str, AgentProgram],
        terminal: Terminal,
    ) -> None:
        self._engine = services.engine
        self._poll_seconds = services.poll_seconds
        self._room_id = room_id
        self._settings = settings
        self._agents = agents
        self._terminal = terminal
        self._attachments = self._engine.run(lambda work: RoomFiles(work, room_id).all())
        state = self._engine.run(panel_rules.load_state, room_id)
        self._heard = {name: state.heard_by(name) for name in state.room.names}
        self._shown = state.room.cursor
        self._presence: tuple[Sequence[str], float] = ((), 0.0)

    def run(self) -> PanelState:
        while True:
            state = self._engine.run(panel_rules.load_state, self._room_id)
            self._show_moderator(state)
            if state.room.status is Status.COMPLETED:
                return state
            if panel_rules.waits_for_moderator(state.room):
                self._wait_for_moderator(state.room)
            elif not (names := panel_rules.next_speakers(state, self._settings.rounds, self._heard)):
                self._engine.run(panel_rules.finish, state)
            elif self._engine.run(panel_rules.begin_turn, state.room, names):
                self._side_by_side(state, names)

    def _side_by_side(self, state: PanelState, names: Sequence[str]) -> None:
        """One agent's failure lets the others finish, so that their turns are kept."""
        stop = Event()
        with ThreadPoolExecutor(len(names)) as pool:
            try:
                turns = {name: pool.submit(self._take_turn, state, name, stop) for name in names}
                while thinking := [name for name, turn in turns.items() if not turn.done()]:
                    if self._look(thinking).status is Status.COMPLETED:
                        return
                    self._terminal.tick()
                    wait([turns[name] for name in thinking], self._poll_seconds)
            finally:
                stop.set()
        failures = [failure for turn in turns.values() if (failure := turn.result())]
        if failures and self._look(()).status is not Status.COMPLETED:
            raise Refusal(failures[0].code, "\n".join(it.message for it in failures))

    def _take_turn(self, state: PanelState, name: str, stop: Event) -> Refusal | None:
        room, agent = state.room, self._agents[name]
        prompt = prompts.whole_prompt(state, name, self._attachments, self._brief(name))
        reply = failure = None
        self._terminal.began(name)
        try:
            reply = agent.ask(prompt, prompts.follow_up(state, name, self._heard[name]), stop)
            if problem := panel_rules.why_restate(room, reply):
                self._terminal.say(f"{name} is asked to restate its block: {problem}")
                request = prompts.restate_request(room, problem)
                restated = agent.ask(prompts.with_reply(prompt, reply, request), request, stop)
                reply = panel_rules.with_restated(room, reply, restated)
        except Stopped:
            pass
        except Refusal as refusal:
            failure = refusal
            self._terminal.say(f"{name} failed")
        finally:
            seconds = self._terminal.ended(name)
        if reply:
            self._engine.run(panel_rules.record_turn, room, name, reply)
            self._heard[name] = room.cursor
            self._terminal.turn(room, name, reply, seconds)
        return failure

    def _brief(self, name: str) -> int | None:
        """The seat's place among those of the same command, if there are several."""
        commands = {it.name: it.command for it in self._settings.seats}
        alike = [other for other, command in commands.items() if command == commands[name]]
        return alike.index(name) if len(alike) > 1 else None

    def _wait_for_moderator(self, room: Room) -> None:
        why = "The room is paused" if room.status is Status.PAUSED else "The room is waiting for you"
        self._terminal.say(f"{why}. Go on from its page, or press Ctrl-C.")
        while self._look(()) == room:
            time.sleep(self._poll_seconds)

    def _look(self, thinking: Sequence[str]) -> Room:
        """The room as it is now. Meanwhile its page is told who is writing, and that the rest have not left."""
        shown, until = self._presence
        if shown != thinking or time.monotonic() > until:
            self._presence = (thinking, time.monotonic() + _PRESENCE_SECONDS)
            with suppress(Refusal):
                self._engine.run(panel_rules.show_presence, self._room_id, thinking)
        return self._engine.run(repository.load, self._room_id)

    def _show_moderator(self, state: PanelState) -> None:
        for entry in state.entries[self._shown :]:
            if entry.author == USER:
                self._terminal.say(f"You wrote: {entry.content}")
        self._shown = state.room.cursor
