"""People whose calls interleave, under the same session names and with retention running, see what they would alone."""

import json
import re
from dataclasses import replace
from random import Random

import pytest

from core.clock import DAY, SECOND
from core.retention_sweep import sweep
from handler.web.app import build_app
from tests.handler.web.people.household import Household
from tests.harness.environment import variables
from tests.harness.world import World

NAMES = ("owner", "Ann", "Bo")
SETTINGS = {"history_keep": 2, "outcome_keep": 1, "open_stale_days": 2, "retention_days": 3, "arena_retention_days": 2}
_ID = re.compile(r"\b[0-9a-f]{16}-[0-9a-f]{17}\b|\b[0-9a-f]{12}\b|\b[0-9a-f]{24}\b")


def script(seed, length):
    """Steps as (who, action, dice). Nobody's steps move time or sweep."""
    random = Random(seed)
    weights = {
        "start": 8,
        "turn": 3,
        "end": 7,
        "report": 3,
        "plan": 1,
        "forget": 1,
        "reset": 1,
        "clear": 0.4,
        "find": 4,
    }
    weights |= {"standing": 3, "open": 1, "say": 2, "complete": 1, "rooms": 1}
    for _ in range(length):
        if random.random() < 0.1:
            yield None, random.choice(["wait", "wait", "sweep"]), random.randrange(2**32)
        else:
            yield (
                random.choice(NAMES),
                random.choices(list(weights), list(weights.values()))[0],
                random.randrange(2**32),
            )


class Player:
    def __init__(self, name, visitor):
        self.name, self.visitor, self.debates, self.rooms, self.seen = name, visitor, ["none"], ["none"], []

    async def act(self, action, dice):
        send, text = self.visitor.send, f"Should {self.name} sell canoe {dice.randrange(100)}?"
        session = {"sessionId": dice.choice(["default", "default", "work"])}
        debate, room = {"conflictId": dice.choice(self.debates[-3:])}, dice.choice(self.rooms[-2:])
        match action:
            case "start":
                result = await send("start_debate", context=text, domain=dice.choice(["general", "money"]), **session)
                self.debates.append(result["conflictId"])
            case "turn":
                result = await send("continue_conflict_turn", lastUtterance=text, **session)
            case "end":
                result = await send("end_inner_conflict", winner=dice.choice(["angel", "devil"]), **session)
            case "report":
                result = await send("record_decision_outcome", actualChoice="angel", outcomeNote=text, **debate)
            case "plan":
                result = await send("update_debate", nextStep=text, **debate)
            case "forget":
                result = await send("forget_debate", confirm=True, **debate)
            case "reset":
                result = await send("reset_relationship", confirm=True, **session)
            case "clear":
                result = await send("clear_database", confirm=True)
            case "find":
                result = await send("find_debates", **session, **dice.choice([{}, {"query": "canoe"}]))
            case "standing":
                result = await send("get_relationship", **session)
            case "open":
                result = await send("create_session", topic=text, agent_a="A", agent_b="B")
                self.rooms.append(result["session_id"])
            case "say":
                result = await send("send_message", session_id=room, agent_name=dice.choice("AB"), content=text)
            case "complete":
                result = (await self.visitor.http.post(f"/rooms/{room}/complete")).status_code
            case "rooms":
                result = await send("list_sessions")
        self.seen.append((action, result))

    async def story(self):
        """All that they were shown, and then their whole export, with each random id as its place in line."""
        places = {}
        texts = [json.dumps(step) for step in self.seen] + sorted(
            "".join(await self.visitor.download()).splitlines(), key=_when
        )
        return [_ID.sub(lambda it: f"#{places.setdefault(it[0], len(places))}", text) for text in texts]


def _when(line):
    return _ID.sub("", line)


async def play(world, steps, names):
    """With one name, that person is the owner of a server of their own."""
    now, chance = [1_900_000_000_000], Random()
    home = Household(world, **SETTINGS)
    home.services = replace(home.services, engine=replace(home.services.engine, clock=lambda: now[0], random=chance))
    home.app = build_app(home.services)
    players = {name: Player(name, home.owner() if name == names[0] else home.add(name)) for name in names}
    for who, action, seed in steps:
        now[0] += DAY // 2 + seed % DAY if action == "wait" else SECOND
        chance.seed(seed)
        if action == "sweep":
            sweep(home.services.engine)
            stored = list(world.dump().values())
            for name, player in players.items():
                player.seen.append(("left by the sweep", sum(f"Should {name} " in body for body in stored)))
        elif who in players:
            await players[who].act(action, Random(seed))
    return {name: await player.story() for name, player in players.items()}


async def check(world, tmp_path, seed, length):
    steps = list(script(seed, length))
    together = await play(world, steps, NAMES)
    for name in NAMES:
        alone = World(variables(db_path=tmp_path / f"{name}.sqlite3"))
        assert together[name] == (await play(alone, steps, [name]))[name]
        alone.close()


@pytest.mark.parametrize("seed", range(4))
async def test_each_sees_exactly_what_they_would_have_seen_alone(world, tmp_path, seed):
    await check(world, tmp_path, seed, 200)


@pytest.mark.on_dynamodb
async def test_on_dynamodb_too(world, tmp_path, monkeypatch):
    # There a share looks at one queue, drawn by lot, so no two runs are alike even alone. The sweeps still run.
    monkeypatch.setattr("core.retention_sweep.SHARE", 0)
    await check(world, tmp_path, 4, 80)


@pytest.mark.parametrize("trigger", ["sweep", "share"])
async def test_clearing_one_persons_stale_debate_leaves_everyone_elses_stage(world, trigger):
    home = Household(world)
    owner, ann, bo = home.owner(), home.add("Ann"), home.add("Bo")
    await ann.start("Should I sell the canoe?")
    world.clock.advance(days=6)
    others = [(visitor, await visitor.start()) for visitor in (owner, bo)]
    world.clock.advance(days=2)
    if trigger == "sweep":
        assert sweep(world.engine).removed["stale_debates"] == 1
    else:
        await ann.start(sessionId="work")
    assert "canoe" not in str(world.dump())
    for visitor, debate in others:
        assert (await visitor.call("continue_conflict_turn"))["conflictId"] == debate["conflictId"]
