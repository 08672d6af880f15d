"""The AWS bill, from counted requests, capacity units and processor time. No AWS account is involved."""

import asyncio
import compileall
import io
import json
import os
import time
from collections import Counter
from contextlib import redirect_stderr
from dataclasses import replace
from itertools import islice
from random import Random
from statistics import median

from mangum import Mangum

from core.retention_sweep import sweep
from handler.web.app import build_app
from handler.wiring import DYNAMODB_POLL_SECONDS
from tests.bench import workloads
from tests.bench.figures import limit
from tests.bench.meter import Meter
from tests.harness.dynamo import fresh_table, moto_server
from tests.harness.environment import ROOT, variables
from tests.harness.gateway import Instance, api_event
from tests.harness.lambda_main import context
from tests.harness.rpc import request, tool_call, tool_result
from tests.harness.wire import HEADERS
from tests.harness.world import World

# Dollars, in us-east-1, with no free tier.
PRICES = {
    "calls": (1.00 + 0.20) / 1e6 + 450 * 0.50 / 2**30,  # the HTTP API, Lambda, and 450 bytes of logs
    "GB-seconds": 0.0000133334,
    "read units": 0.125 / 1e6,
    "write units": 0.625 / 1e6,
}
EVENT_SHARE = 1 - 1.00 / 1e6 / PRICES["calls"]  # of a call's price, since an event does not pass the HTTP API
MEGABYTES = 1024  # the template's default
MEGABYTES_PER_CORE = 1769
SECONDS_PER_REQUEST = 0.015  # assumed, since moto's own time means nothing
DEBATES = 50
HOURS_IN_A_MONTH = 730
EVENTS_AN_HOUR = 12  # the template's schedule
INSTANCE_HOURS = 3  # assumed: AWS says only that it replaces an instance "every few hours"


class Deployment:
    def __init__(self, world):
        services = replace(world.services(http_token="t"), poll_seconds=DYNAMODB_POLL_SECONDS)
        self.engine, self.meter = services.engine, Meter(services.engine.store.client)
        self.token = "t"
        asyncio.set_event_loop(asyncio.new_event_loop())
        self._handler = Mangum(build_app(services), lifespan="off")

    def post(self, message):
        self.meter.counts["calls"] += 1
        event = api_event("POST", f"/mcp?token={self.token}", HEADERS, json.dumps(message).encode())
        with redirect_stderr(io.StringIO()):
            return json.loads(self._handler(event, context(29_000))["body"])

    def call(self, tool, /, **arguments):
        return tool_result(self.post(tool_call(tool, **arguments)))

    def usage(self, action, times, *, seconds=None):
        """What `action` uses, multiplied by `times`."""
        self.meter.counts.clear()
        began = time.process_time()
        action()
        used = Counter(self.meter.counts)
        working = (time.process_time() - began) * max(1, MEGABYTES_PER_CORE / MEGABYTES)
        used["GB-seconds"] = (seconds or working + used["requests"] * SECONDS_PER_REQUEST) * MEGABYTES / 1024
        return Counter({name: amount * times for name, amount in used.items()})


def keeping_warm(storage):
    """A month's use by the schedule's events, and by the instances that they have to load anew."""

    def processor_seconds(events):
        began = os.times()
        with Instance(storage | variables(http_token="t")) as instance:
            for _ in range(events):
                assert instance.invoke({"source": "aws.events"})["statusCode"] == 200
        return sum(os.times()[2:4]) - sum(began[2:4])

    def month(seconds, reads, calls, times):
        billed = seconds * max(1, MEGABYTES_PER_CORE / MEGABYTES) + reads * SECONDS_PER_REQUEST
        return Counter(
            {"calls": calls * times, "read units": reads * times, "GB-seconds": billed * MEGABYTES / 1024 * times}
        )

    # As the artifact is, whatever PYTHONDONTWRITEBYTECODE says.
    for package in ("core", "handler", "infra"):
        compileall.compile_dir(ROOT / package, quiet=1)
    start = median(processor_seconds(1) for _ in range(3))
    event = (processor_seconds(1001) - start) / 1000
    events = month(event, 1, EVENT_SHARE, HOURS_IN_A_MONTH * EVENTS_AN_HOUR)
    return events, month(start, 2, 0, HOURS_IN_A_MONTH / INSTANCE_HOURS)


def dollars(used):
    return sum(price * used[name] for name, price in PRICES.items())


def itemised(used):
    return "  " + ", ".join(f"{used[name]:,.0f} {name} ${price * used[name]:.4f}" for name, price in PRICES.items())


def a_thousand(scripts, world, aws):
    """What 1,000 debates use, with the later removal of their transcripts and of themselves."""
    random = Random(0)

    def debates():
        for script in islice(scripts, DEBATES):
            script.play(aws.call)
            # Times that lay close together would compress better than real ones.
            world.clock.advance(minutes=random.uniform(1, 600))

    def tidy():
        world.clock.advance(days=15)
        sweep(aws.engine)

    # The history is full from here on, so each new debate costs an old one's deletion.
    debates()
    tidy()
    return aws.usage(debates, 1000 / DEBATES) + aws.usage(tidy, 1000 / DEBATES)


def main():
    with moto_server():
        for name, scripts in (("varied", workloads.varied()), ("repeated", workloads.repeated())):
            with fresh_table() as table:
                world = World(variables(table=table))
                used = a_thousand(scripts, world, Deployment(world))
            limit(f"1,000 {name} four-turn debates, with their retention", dollars(used), 0.03, "dollars")
            print(itemised(used))
        besides_debates()


def besides_debates():
    with fresh_table() as table:
        world = World(variables(table=table))
        aws = Deployment(world)
        listing = aws.usage(lambda: aws.post(request("tools/list")), 1000)
        print(f"  each further request that a client makes per debate, such as tools/list: ${dollars(listing):.4f}")

        sweeps, (events, starts) = aws.usage(lambda: sweep(aws.engine), 30), keeping_warm(world.storage)
        print(f"an idle month without KeepWarm, of 30 sweeps that find nothing: ${dollars(sweeps):.4f}")
        limit("an idle month with KeepWarm", dollars(sweeps + events + starts), 0.02, "dollars")
        print(
            f"  the events: ${dollars(events):.4f}; a new instance every {INSTANCE_HOURS} hours: ${dollars(starts):.4f}"
        )

        room = aws.call("create_session", topic="Tabs?", agent_a="A", agent_b="B")["session_id"]
        waiting = aws.usage(lambda: aws.call("wait_for_reply", session_id=room, agent_name="B"), 3600 / 25, seconds=25)
        limit("an hour of one agent waiting", round(waiting["read units"]), 3888, "read units")
        print(f"  ${dollars(waiting):.4f} in all\n{itemised(waiting)}")
