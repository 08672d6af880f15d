"""A store whose range reads miss a record on purpose, as DynamoDB's can while a transaction is under way."""

from dataclasses import replace

from handler.protocol.server import build_server
from tests.harness.assistant import connect


class TearingStore:
    def __init__(self, store):
        self._store = store
        self.pending = []

    def hide(self, prefix, index=0, times=1):
        """The next range reads that reach this far among the sort keys with this prefix leave that record out."""
        self.pending += [(prefix, index)] * times

    def page(self, partition, prefix, *, after, limit, descending):
        records = self._store.page(partition, prefix, after=after, limit=limit + 1, descending=descending)
        if self.pending:
            hidden, index = self.pending[0]
            matches = [record for record in records[:limit] if record.key.sort.startswith(hidden)]
            if index < len(matches):
                self.pending.pop(0)
                records.remove(matches[index])
        return records[:limit]

    def __getattr__(self, name):
        return getattr(self._store, name)


class Tearing:
    """Another instance on a world's store, which reads through a `TearingStore`."""

    def __init__(self, world, **settings):
        services = world.services(**settings)
        self.store = TearingStore(services.engine.store)
        self.engine = replace(services.engine, store=self.store, sleep=lambda seconds: None)
        self.services = replace(services, engine=self.engine)

    def connect(self):
        return connect(build_server(self.services))
