"""The real server on a real store, in this process, with a clock that the test moves."""

import time
from dataclasses import replace
from random import Random

from core.clock import DAY, MINUTE, SECOND, day_of
from handler.protocol.server import build_server
from handler.settings import read_settings
from handler.wiring import wire
from infra.dynamodb import body_of
from tests.harness.assistant import connect
from tests.harness.environment import variables


class Clock:
    """Runs with real time, and jumps ahead when told to."""

    def __init__(self):
        self.ahead = 0

    def __call__(self):
        return time.time_ns() // 1_000_000 + self.ahead

    def day(self, days=0):
        """The date so many days from now."""
        return day_of(self() + days * DAY).isoformat()

    def advance(self, days=0, minutes=0, seconds=0):
        self.ahead += round(days * DAY + minutes * MINUTE + seconds * SECOND)


class World:
    """`storage` is the variables that name a store. Each `services` or `connect` is another instance on it."""

    def __init__(self, storage):
        self.storage = storage
        self.clock = Clock()
        self._stores = []
        self.engine = self.services().engine

    def services(self, random=None, **settings):
        services = wire(read_settings(self.storage | variables(**settings)))
        self._stores.append(services.engine.store)
        engine = replace(services.engine, clock=self.clock, random=random or Random(len(self._stores)))
        return replace(services, engine=engine, poll_seconds=0.01)

    def connect(self, random=None, **settings):
        return connect(build_server(self.services(random, **settings)))

    def dump(self):
        """Every stored key and body, read without the port."""
        store = self.engine.store
        if "BRAIN_FIGHT_TABLE" in self.storage:
            pages = store.client.get_paginator("scan").paginate(TableName=store.table, ConsistentRead=True)
            return {(it["pk"]["S"], it["sk"]["S"]): body_of(it) for page in pages for it in page["Items"]}
        with store.transaction() as connection:
            return {(row[0], row[1]): row[2] for row in connection.execute("SELECT partition, sort, body FROM records")}

    def close(self):
        for store in self._stores:
            store.close()
