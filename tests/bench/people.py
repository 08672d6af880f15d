"""A call on a server with 1,000 people, against the same call on a server with one."""

from contextlib import closing
from dataclasses import replace
from statistics import median

from core.access import people, spaces
from core.clock import DAY
from core.debate.enums import Verdict
from core.debate.settling import end_debate
from core.debate.starting import Dilemma, start_debate
from core.unit_of_work import Work
from handler.settings import read_settings
from handler.wiring import wire
from tests.bench.cost import PRICES, Deployment
from tests.bench.figures import compare, limit, scratch_storage, timed
from tests.harness.assistant import SEED
from tests.harness.dynamo import fresh_table, moto_server
from tests.harness.environment import variables
from tests.harness.http import running
from tests.harness.wire import Line, play
from tests.harness.world import World

PEOPLE = 1_000
DEBATES_EACH = 5
TIMED_DEBATES = 400
METERED_DEBATES = 40


def fill(engine):
    """Everyone's debates are a month old, so that a backlog of other people's expired records stands by."""
    past = replace(engine, clock=lambda: engine.clock() - 30 * DAY)
    for number in range(PEOPLE - 2):
        person, _ = past.run(people.add, f"Person {number}")
        for boat in range(DEBATES_EACH):
            space = spaces.enter(past, past.run(people.member, person.id))
            started = space.run(start_debate, Dilemma(context=f"Buy boat {boat}?"))
            space.run(end_debate, started.debate.id, None, Verdict.ANGEL, "Count the mooring fees.")
    return engine.run(people.add, "Measured")[1].token


def times():
    with scratch_storage(http_token="t") as alone, scratch_storage(http_token="t") as crowd:
        engine = wire(read_settings(crowd)).engine
        with closing(engine.store), engine.store.transaction():
            token = fill(engine)
        with running(alone) as one, running(crowd) as many, running(crowd) as many_again:
            lines = [Line(one.url, "t"), Line(many.url, token), Line(many_again.url, "t")]
            taken = [[] for _ in lines]
            for _ in range(TIMED_DEBATES):
                for line, calls in zip(lines, taken, strict=True):
                    list(play(timed(line.call, calls), seed=SEED))
    single, person, owner = map(median, taken)
    compare(f"a person's call among {PEOPLE:,}, on HTTP and SQLite", person, single, "the owner's, alone", 1.1)
    compare(f"the owner's call among {PEOPLE:,}", owner, single, "alone", 1.1)


def metered(is_crowded):
    """The requests of each call, and the units of all."""
    with fresh_table() as table, closing(World(variables(table=table))) as world:
        deployment, requests = Deployment(world), []
        if is_crowded:
            # One plain write each, since moto copies the whole table for a transaction.
            for number in range(PEOPLE - 2):
                deployment.engine.run(Work.put, deployment.engine.read(people.add, f"Person {number}")[0])
            deployment.token = deployment.engine.run(people.add, "Measured")[1].token
        deployment.meter.counts.clear()

        def call(tool, /, **arguments):
            before = deployment.meter.counts["requests"]
            result = deployment.call(tool, **arguments)
            requests.append(deployment.meter.counts["requests"] - before)
            return result

        for _ in range(METERED_DEBATES):
            list(play(call, seed=SEED))
        return requests, deployment.meter.counts


def main():
    times()
    with moto_server():
        (alone, units_alone), (crowded, units) = metered(False), metered(True)
    extra = max(among - single for among, single in zip(crowded, alone, strict=True))
    limit(f"most extra DynamoDB requests in any of {len(alone)} calls, byte cap included", extra, 1, "request")
    for unit in ("read units", "write units"):
        each = (it[unit] / METERED_DEBATES for it in (units, units_alone))
        compare(f"a person's debate among {PEOPLE:,}", *each, "the owner's, alone", unit=unit)
    dollars = (sum(PRICES[name] * it[name] for name in PRICES) / METERED_DEBATES * 1e6 for it in (units, units_alone))
    compare("requests and units of a million such debates", *dollars, "the owner's, alone", 1.1, "dollars")
