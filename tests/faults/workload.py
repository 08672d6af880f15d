"""One round of use that writes every kind of record, and what each acknowledged write must show afterwards."""

from datetime import date, timedelta
from typing import NamedTuple

from core.access import people
from tests.handler.web.arena.reviewing import DIFF, INVENTED, UNITS, block
from tests.harness.wire import LINE

OWNERS_TOKEN = "owners-token"
OPTIONS = ["Open the bakery", "Stay another year"]
FORECAST = {"expect": "It breaks even by June", "confidence": 70}
ROW, ROWS = "hold,2026-01-01,18000" * 10, 160
# The second file is cut into two pieces, and always moves the count of bytes.
FILES = [{"name": "change.diff", "content": DIFF}, {"name": "holds.csv", "content": f"{ROW}\n" * ROWS}]
REVIEW = {"agent_a": "Claude", "agent_b": "Codex", "review": True, "files": FILES}
FINDINGS = "Two things." + block([UNITS, INVENTED])
VOTES = "One of them." + block(votes=[{"id": "F1", "vote": "agree"}])


class Write(NamedTuple):
    """An acknowledged write, with facts that no later call of its round changes."""

    step: str
    id: str
    facts: dict
    result: dict


def day(days_from_now):
    return (date.today() + timedelta(days_from_now)).isoformat()


def invite(engine, count):
    """The token of each of `count` people by name, the owner's first."""
    names = [f"Person {number}" for number in range(1, count)]
    return {people.OWNER: OWNERS_TOKEN} | {name: engine.run(people.add, name)[1].token for name in names}


def signed(words, name):
    """Text that says whose it is, so that the audit can tell if it turns up in another space."""
    return f"{words} (from {name})"


def accepted(result):
    assert result.get("ok") is not False, result
    return result


def one_round(call, name, serial, **bond):
    """Yields each write as it is acknowledged. One debate of the round is scored, and one forecast answered."""

    def write(step, tool, facts, /, **arguments):
        result = accepted(call(tool, **arguments))
        return Write(
            step, arguments.get("conflictId") or result.get("conflictId") or result["session_id"], facts, result
        )

    def start(step, context, **framing):
        return write(step, "start_debate", framing, context=signed(f"{context} {serial}", name), **framing, **bond)

    yield (saved := start("to park", "Should I move to Lisbon?", stakes="small"))
    plan = {"nextStep": "Price three flats", "revisitOn": day(30)}
    yield write("plan", "update_debate", plan, conflictId=saved.id, **plan)

    yield (started := start("start", "Should I quit my job to open a bakery?", stakes="real", options=OPTIONS))
    yield Write("park", saved.id, {"parked": True}, {})
    debate = {"conflictId": started.id}
    for turn in (1, 2, 3):
        said = f"{turn} {LINE}"
        yield write(
            "turn", "continue_conflict_turn", {f"turn {turn}": said}, **debate, afterTurn=turn, lastUtterance=said
        )
    verdict = {"winner": "angel", "summary": "It came down to the lease."}
    yield write("end", "end_inner_conflict", verdict | {"status": "settled"}, **debate, **verdict)
    yield write("forecast", "update_debate", FORECAST, **debate, **FORECAST)
    outcome = {"happened": "yes", "option": OPTIONS[1], "lesson": "Read the lease first."}
    yield write("outcome", "record_decision_outcome", outcome, **debate, **outcome)

    decision = {"choice": "The blue van", "revisitOn": day(-2)}
    context = signed(f"Which van? {serial}", name)
    yield write("log", "log_decision", decision | {"logged": True}, context=context, **decision, **bond)
    yield (painful := start("painful", "Should Dad move into a care home?", stakes="painful"))
    yield write("unscored", "end_inner_conflict", {"status": "settled", "winner": None}, conflictId=painful.id)

    yield (room := write("room", "create_session", {"rows": ROWS}, topic=signed(f"Holds {serial}", name), **REVIEW))
    for agent, content, facts in (
        ("Claude", FINDINGS, {"F2": INVENTED["claim"]}),
        ("Codex", VOTES, {"F1 agreed": True}),
    ):
        yield write("message", "send_message", facts, session_id=room.id, agent_name=agent, content=content)


def lost(call, writes):
    """The writes that the server does not show."""
    shown = {}
    for write in writes:
        if write.id not in shown:
            shown[write.id] = (_room if write.step in ("room", "message") else _debate)(call, write.id)
    return [write for write in writes if not write.facts.items() <= shown[write.id].items()]


def _debate(call, debate_id):
    (debate,) = call("find_debates", conflictId=debate_id).get("debates", [{}])
    turns = {f"turn {turn['index']}": turn["utterance"] for turn in debate.get("transcript", ())}
    return debate | (debate.get("outcome") or {}) | turns


def _room(call, room_id):
    facts = {}
    for finding in call("get_session_status", session_id=room_id).get("findings", ()):
        facts |= {finding["id"]: finding["claim"], f"{finding['id']} {finding['status']}": True}
    pages = [call("read_messages", session_id=room_id, file="holds.csv", page=page) for page in (1, 2)]
    return facts | {"rows": sum(page.get("content", "").count(ROW) for page in pages)}
