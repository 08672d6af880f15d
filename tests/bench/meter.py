"""Counts the capacity units that DynamoDB would bill for a client's requests, by its published rules."""

from collections import Counter
from math import ceil

INDEX_KEY = ("due_queue", "due_at")


def size(item):
    return sum(len(name) + _bytes_in(*value.values()) for name, value in (item or {}).items())


def _bytes_in(value):
    return len(value if isinstance(value, bytes) else str(value).encode())


class Meter:
    """Must see every write to the table, since replacing or deleting an item is billed on its old size too."""

    def __init__(self, client):
        self.counts = Counter()
        self._items = {}
        client.meta.events.register("provide-client-params.dynamodb.*", self._sent)
        client.meta.events.register("after-call.dynamodb.*", self._answered)

    def _sent(self, params, context, **_):
        context["sent"] = params

    def _answered(self, parsed, model, context, **_):
        sent = context["sent"]
        self.counts["requests"] += 1
        if model.name in ("GetItem", "Query"):
            units = max(1, ceil(sum(map(size, parsed.get("Items", [parsed.get("Item")]))) / 4096))
            self.counts["read units"] += units if sent.get("ConsistentRead") else units / 2
        elif model.name == "TransactWriteItems":
            for action in sent["TransactItems"]:
                self._write(*action.values(), factor=2)
        else:
            self._write(sent, factor=1)

    def _write(self, change, factor):
        new = change.get("Item", {})
        key = tuple((new or change["Key"])[name]["S"] for name in ("pk", "sk"))
        old, self._items[key] = self._items.get(key, {}), new
        self.counts["write units"] += factor * max(1, ceil(max(size(old), size(new)) / 1024))
        if any(old.get(name) != new.get(name) for name in INDEX_KEY):
            self.counts["write units"] += ("due_at" in old) + ("due_at" in new)
