"""Months of a person's use, drawn at random and played through the tools."""

from contextlib import suppress

from core.arena import moderating
from core.refusal import Refusal
from tests.harness.assistant import SEED

SESSIONS = ("default", "家 a/b")
DOMAINS = ("career", "money")
NAMES = ("Claude", "Codex")
TEXTS = ("Sell the van?", "表哥想借两万块，要不要借？", 'A "quote",\r\na\u2028break \\ and 🚐', "=1+1", "nul \0 inside")


class Life:
    def __init__(self, world, assistant, random):
        self.world, self.assistant, self.random = world, assistant, random
        self.debates, self.rooms = [], []

    async def live(self, steps):
        await self.start()
        await self.open_room()
        debating = [self.start, self.settle, self.settle, self.turn, self.end, self.report, self.report, self.update]
        moves = [*debating * 3, *[self.say] * 6, *[self.moderate] * 3, self.open_room, self.wait, self.drop, self.idle]
        moves += [self.log, self.answer] * 2
        for _ in range(steps):
            await self.random.choice(moves)()

    def any(self, *choices):
        return self.random.choice(choices)

    @property
    def text(self):
        return f"{self.any(*TEXTS)} {self.random.randrange(100)}"

    async def on_debate(self, tool, **arguments):
        await self.assistant.send(tool, conflictId=self.any(*self.debates[-4:]), **arguments)

    async def in_room(self, tool, **arguments):
        await self.assistant.send(tool, session_id=self.any(*self.rooms), agent_name=self.any(*NAMES), **arguments)

    async def start(self):
        place = {"sessionId": self.any(*SESSIONS), "domain": self.any(*DOMAINS)}
        started = await self.assistant.start(self.text, seed=self.any(None, SEED), **place)
        self.debates.append(started["conflictId"])
        return started

    async def settle(self):
        await self.assistant.end(await self.start(), self.any("angel", "devil", "draw", None), lastUtterance=self.text)

    async def turn(self):
        interjection = self.any(None, self.text)
        await self.on_debate("continue_conflict_turn", lastUtterance=self.text, userInterjection=interjection)

    async def end(self):
        await self.on_debate("end_inner_conflict", winner=self.any("angel", "devil"))

    async def report(self):
        report = {"actualChoice": self.any("angel", "devil", "neither"), "sentiment": self.any("good", "regret", None)}
        await self.on_debate("record_decision_outcome", outcomeNote=self.any(None, self.text), **report)

    async def update(self):
        day = self.world.clock.day(self.any(-1, 3, 90))
        changes = [{"nextStep": self.text}, {"revisitOn": day}, {"winner": "draw"}, {"keep": self.any(True, False)}]
        await self.on_debate("update_debate", **self.any(*changes, {"expect": self.text, "confidence": 70}))

    async def log(self):
        place = {"sessionId": self.any(*SESSIONS), "domain": self.any(*DOMAINS)}
        said = dict.fromkeys(("context", "choice", "reasons", "expect"), self.text)
        logged = await self.assistant.call("log_decision", **said, confidence=self.any(20, 80), **place)
        self.debates.append(logged["conflictId"])

    async def answer(self):
        await self.on_debate(
            "record_decision_outcome", happened=self.any("yes", "no"), lesson=self.any(None, self.text)
        )

    async def drop(self):
        if self.any(True, False):
            await self.on_debate("forget_debate", confirm=True)
        else:
            place = {"sessionId": self.any(*SESSIONS), "domain": self.any(*DOMAINS)}
            await self.assistant.call("reset_relationship", confirm=True, **place)

    async def idle(self):
        self.world.clock.advance(days=self.any(1, 8, 15))

    async def open_room(self):
        plan = {"topic": self.text, "description": self.text, "blind_opening": self.any(True, False)}
        duel = self.any(None, self.debates[-1])
        room = await self.assistant.send("create_session", agent_a="Claude", agent_b="Codex", conflict_id=duel, **plan)
        if room.get("ok") is not False:
            self.rooms.append(room["session_id"])

    async def say(self):
        await self.in_room("send_message", content=self.text, end_turn=self.any(True, False))

    async def wait(self):
        await self.in_room(self.any("read_messages", "read_messages", "end_session"), summary=self.text)

    async def moderate(self):
        act, *arguments = self.any(
            (moderating.pause,),
            (moderating.resume,),
            (moderating.post, self.text),
            (moderating.assign_turn, self.any("user", *NAMES)),
            (moderating.complete, self.any(None, "draw", *NAMES), self.text),
        )
        with suppress(Refusal):
            self.world.engine.run(act, self.any(*self.rooms), *arguments)


async def everything_seen(assistant, life):
    """All that the tools show of this life."""
    seen = [await assistant.call("list_sessions")]
    for session in SESSIONS:
        seen.append(await assistant.call("find_debates", sessionId=session))
        seen += [await assistant.standing(sessionId=session, domain=domain) for domain in DOMAINS]
    seen += [(await assistant.send("find_debates", conflictId=debate)).get("debates") for debate in life.debates]
    return [*seen, *[await assistant.read(room) for room in life.rooms]]
