"""A back end that has only the first release's six methods, and knows nothing of people's spaces."""

import asyncio
import threading
from dataclasses import replace

import pytest

from core.access import people, spaces
from core.debate import keys
from core.debate.wiping import reset_session
from core.engine import Engine
from core.store import Conflict, Delete, Scrub, Store
from handler.protocol.server import build_server
from handler.services import Services
from handler.settings import read_settings
from tests.harness.assistant import connect
from tests.harness.world import Clock


class InMemory:
    def __init__(self):
        self.records, self.lock = {}, threading.Lock()

    def get(self, key):
        return self.records.get(key)

    def page(self, partition, prefix, *, after, limit, descending):
        found = [
            record
            for key, record in sorted(self.records.copy().items(), reverse=descending)
            if key.partition == partition and key.sort.startswith(prefix)
            if after is None or (key.sort < after if descending else key.sort > after)
        ]
        return found[:limit]

    def commit(self, changes):
        with self.lock:
            records = self.records.copy()
            for change in changes:
                is_delete = isinstance(change, Delete)
                old = records.pop(change.key if is_delete else change.record.key, None)
                if change.expected != (old and old.version) and not (is_delete and change.expected is None):
                    raise Conflict
                if not is_delete:
                    records[change.record.key] = change.record
            self.records = records

    def due(self, queue, until):
        return (key for key, it in self.records.items() if it.due and it.due.queue is queue and it.due.at <= until)

    def glance(self, cutoffs, *, near, limit):
        return [key for queue, until in cutoffs.items() for key in self.due(queue, until)][:limit]

    def scrub(self, deletions, how=Scrub.NOW):
        pass

    def close(self):
        pass


class Subclassed(InMemory, Store):
    pass


@pytest.fixture(params=[InMemory, Subclassed])
def services(request):
    return Services(read_settings({}), Engine(request.param(), Clock()), poll_seconds=0.01)


def space_for(services, name):
    person, _ = services.engine.run(people.add, name)
    return replace(services, engine=spaces.enter(services.engine, services.engine.run(people.member, person.id)))


@pytest.mark.parametrize("is_owner", [True, False])
async def test_it_serves_a_debate_and_wakes_a_waiting_agent(services, is_owner):
    async with connect(build_server(services if is_owner else space_for(services, "Mai"))) as assistant:
        assert (await assistant.play())[-1]["relationship"]["totalConflicts"] == 1
        room = await assistant.open_room()
        assert (await assistant.wait(room, "Codex", timeout_seconds=0.05))["timed_out"]
        woken, _ = await asyncio.gather(
            assistant.wait(room, "Codex", timeout_seconds=20), assistant.say(room, "Claude", "Tabs.")
        )
        assert [it["content"] for it in woken["messages"]] == ["Tabs."]


async def test_the_owners_start_leaves_alone_what_is_due_in_a_persons_space(services):
    mai = space_for(services, "Mai")
    async with connect(build_server(mai)) as assistant:
        await assistant.settle()
    reset_session(mai.engine, "default", None, confirm=True, deadline=0)
    before = services.engine.store.records
    assert any(record.due and key.sort.endswith(keys.STAGE) for key, record in before.items())
    async with connect(build_server(services)) as assistant:
        await assistant.start()
    assert before.items() <= services.engine.store.records.items()
