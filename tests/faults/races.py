"""Two servers on one store are sent rival calls at the same moment. Each race asserts what must hold."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

from core.access import byte_cap, people
from tests.faults.audit import require_sound
from tests.faults.scenarios import spare_blocks
from tests.faults.workload import FINDINGS, FORECAST, OPTIONS, OWNERS_TOKEN, REVIEW, accepted, day, invite, signed
from tests.harness.environment import variables
from tests.harness.http import running, serving
from tests.harness.wire import Line
from tests.harness.world import World

CAP_MB = 0.5


class Rivals:
    """One person's calls to both servers. Each connects anew, since a server hangs up while its rival is slow."""

    def __init__(self, name, token, urls, pool):
        self.name, self._token, self._urls, self._pool = name, token, list(urls), pool
        self.races = 0

    def call(self, tool, /, **arguments):
        return accepted(self._send(self._urls[0], (tool, arguments)))

    def race(self, *calls):
        """Each call is a tool and its arguments. They change servers each time."""
        self.races += 1
        self._urls.reverse()
        return list(self._pool.map(self._send, self._urls, calls))

    def both(self, tool, one=(), two=(), /, **shared):
        return list(map(accepted, self.race((tool, shared | dict(one)), (tool, shared | dict(two)))))

    def whole(self, debate):
        return self.call("find_debates", conflictId=debate["conflictId"])["debates"][0]

    def _send(self, url, call):
        tool, arguments = call
        with Line(url, self._token) as line:
            return line.call(tool, **arguments)


@contextmanager
def rivals(name, token, urls):
    with ThreadPoolExecutor(2) as pool:
        yield Rivals(name, token, urls, pool)


def race(storage, rounds, persons=3):
    """The owner and the others each run every race `rounds` times, all at once. Gives the number of races."""
    storage = storage | variables(history_keep=3, http_token=OWNERS_TOKEN)

    def run(name):
        with rivals(name, tokens[name], (one.url, two.url)) as pair:
            for number in range(rounds):
                for each in (_a_debate, _a_decision_and_its_reminder, _saving_or_abandoning, _forgetting, _a_review):
                    each(pair, number)
            return pair.races

    with closing(World(storage)) as world, running(storage) as one, running(storage) as two:
        tokens = invite(world.engine, persons)
        with ThreadPoolExecutor() as pool:
            races = sum(pool.map(run, tokens))
        require_sound(world.dump(), spare_blocks=spare_blocks(2 * rounds))
        assert '"ERROR"' not in one.output + two.output
    return races


def race_to_the_cap(storage):
    """Both servers fill one space until each is refused. Gives the number of rooms that fitted."""
    with closing(World(storage)) as world:
        person, secrets = world.engine.run(people.add, "Mai")
        one, two = (serving(world.services(http_token=OWNERS_TOKEN, space_mb=CAP_MB)) for _ in range(2))
        answers, cap = Counter(), CAP_MB * byte_cap.MEGABYTE
        with one as first, two as second, rivals(person.name, secrets.token, (first, second)) as pair:
            for _ in range(int(cap / byte_cap.BLOCK)):
                opening = ("create_session", REVIEW | {"topic": "Holds"})
                answers.update(result.get("error", "opened") for result in pair.race(opening, opening))
            assert len(pair.call("list_sessions")["sessions"]) == answers["opened"]
        assert answers.keys() == {"opened", "space_full"}
        require_sound(world.dump())
        # The last room's records may be rounded up, by a block each. Only its two pieces of file are likely to be.
        assert byte_cap.bytes_used(world.engine.run(people.member, person.id).person) <= cap + 2 * byte_cap.BLOCK
    return answers["opened"]


def _a_debate(pair, number):
    # Every other time they race with different dilemmas, and one start must then replace the other.
    contexts = [signed(f"Open bakery {number}{suffix}?", pair.name) for suffix in ("", "b" * (number % 2))]
    started = pair.both("start_debate", *({"context": it} for it in contexts), stakes="real", options=OPTIONS)
    assert len({it["conflictId"] for it in started}) == len(set(contexts))
    (opened,) = pair.call("find_debates", status="open", domain="general")["debates"]
    debate = {"conflictId": opened["conflictId"]}

    first, second = pair.both("continue_conflict_turn", **debate, afterTurn=1, lastUtterance="One")
    assert (first, first["turn"]["index"]) == (second, 2)
    ends = pair.both("end_inner_conflict", *({"winner": it, "summary": it} for it in ("angel", "draw")), **debate)
    assert [(end["winner"], end["relationship"]["totalConflicts"]) for end in ends] == [
        (ends[0]["winner"], number + 1)
    ] * 2

    pair.both("update_debate", FORECAST, {"nextStep": "Read the lease"}, **debate)
    pair.both("record_decision_outcome", {"happened": "yes"}, {"happened": "no", "option": OPTIONS[0]}, **debate)
    stored = pair.whole(debate)
    assert (stored["summary"], stored["nextStep"]) == (ends[0]["winner"], "Read the lease")
    assert (stored["expect"], stored["outcome"]["option"]) == (FORECAST["expect"], OPTIONS[0])
    assert pair.call("get_relationship")["forecasts"]["count"] == number + 1


def _a_decision_and_its_reminder(pair, number):
    session, context = {"sessionId": f"decisions {number // 10}"}, signed(f"Which van? {number}", pair.name)
    first, second = pair.both("log_decision", context=context, choice="The blue one", revisitOn=day(-2), **session)
    assert first["conflictId"] == second["conflictId"]
    started = pair.both("start_debate", {"domain": "money"}, {"domain": "career"}, context=context, **session)
    assert [it["conflictId"] for start in started for it in start.get("lookBack", ())] == [first["conflictId"]]


def _saving_or_abandoning(pair, number):
    """A next step that was acknowledged parks its debate. One that came too late is refused."""
    session = {"sessionId": f"plans {number // 10}"}
    earlier = pair.call("start_debate", context=signed(f"Move to Lisbon {number}?", pair.name), **session)
    saved, started = pair.race(
        ("update_debate", {"conflictId": earlier["conflictId"], "nextStep": "Price flats", "revisitOn": day(30)}),
        ("start_debate", {"context": f"Pizza or salad {number}?", **session}),
    )
    assert started["parked" if saved["ok"] else "abandoned"]["conflictId"] == earlier["conflictId"]
    assert pair.whole(earlier)["parked"] if saved["ok"] else saved["error"] == "conflict_not_open", saved


def _forgetting(pair, number):
    """Whichever comes first, the debate is gone, and the audit finds nothing left of it."""
    context = signed(f"Sell the boat {number}?", pair.name)
    logged = pair.call("log_decision", context=context, choice="Sell", revisitOn=day(30), sessionId="forgotten")
    debate = {"conflictId": logged["conflictId"]}
    rival = (
        ("record_decision_outcome", {"lesson": "Sooner"}) if number % 2 else ("update_debate", {"revisitOn": day(9)})
    )
    forgotten, changed = pair.race(("forget_debate", debate | {"confirm": True}), (rival[0], debate | rival[1]))
    assert forgotten["forgotten"]
    assert changed["ok"] or changed["error"] == "conflict_not_found"
    assert pair.call("find_debates", sessionId="forgotten")["debates"] == []


def _a_review(pair, number):
    rooms = pair.both("create_session", topic=signed(f"Holds {number}", pair.name), blind_opening=True, **REVIEW)
    repeated, revealed = ({"session_id": it["session_id"]} for it in rooms)
    sent = pair.both("send_message", agent_name="Claude", content=FINDINGS, **repeated)
    assert sorted(it["is_repeat"] for it in sent) == [False, True]
    pair.both(
        "send_message",
        {"agent_name": "Claude", "content": FINDINGS},
        {"agent_name": "Codex", "content": "Fine."},
        **revealed,
    )
    spoken = [it["agent_name"] for it in pair.call("read_messages", **revealed)["messages"]]
    assert [name for name in spoken if name != "system"] == ["Claude", "Codex"]
    assert [it["id"] for it in pair.call("get_session_status", **revealed)["findings"]] == ["F1", "F2"]
