"""The four-turn debates that the benchmarks play."""

import json
from itertools import cycle
from pathlib import Path
from random import Random
from typing import NamedTuple

from core.safety.screen import screen
from core.text.language import Language, language_of
from tests.harness.assistant import SEED
from tests.harness.wire import LINE

DILEMMAS = Path(__file__).parent / "data" / "topics.tuning.jsonl"
BAKERY = "Should I quit my job to open a bakery? I have $18,000 saved."
NAMES = ("Priya", "Callum", "Marta", "Deniz", "Oskar", "Imani", "Tomas", "Noor", "Felix", "Hana", "Ruben", "Leila")


class Script(NamedTuple):
    start: dict
    lines: list[str]
    end: dict

    def later_calls(self, conflict_id):
        """What follows the start, as tools and their arguments."""
        *earlier, last = ({"conflictId": conflict_id, "lastUtterance": line} for line in self.lines)
        for turn, arguments in enumerate(earlier, 1):
            yield "continue_conflict_turn", arguments | {"afterTurn": turn}
        yield "end_inner_conflict", last | self.end

    def play(self, call):
        for tool, arguments in self.later_calls(call("start_debate", **self.start)["conflictId"]):
            result = call(tool, **arguments)
            assert result.get("ok") is not False, result


def varied():
    """With what the tools ask for: stakes, options and a summary. No dilemma comes twice in a thousand."""
    random = Random(0)
    contexts = [json.loads(line)["context"] for line in DILEMMAS.read_text("utf-8").splitlines()]
    random.shuffle(contexts)
    prose = {language: [it for it in contexts if language_of(it) is language] for language in Language}
    for context in cycle(contexts):
        script = _script(context, prose[language_of(context)], random)
        if screen(script.start["context"], *script.start["options"]) is None:
            yield script


def repeated(*, seeds=(SEED,)):
    """One dilemma and one line over and over, with none of those arguments."""
    lines = [f"{turn} {LINE}" for turn in (1, 2, 3, 4)]
    return (Script({"context": BAKERY, "seed": seed}, lines, {"winner": "angel"}) for seed in cycle(seeds))


def _script(context, prose, random):
    """The listed dilemmas are one line each, and people add some background."""
    name, amount, weeks = random.choice(NAMES), random.randrange(200, 20_000, 50), random.randrange(2, 12)
    if language_of(context) is Language.EN:
        background = f"I have ${amount:,} put by, and {name} wants an answer in {weeks} weeks."
        options = [" ".join(context.rstrip("?.").split()[-5:]), "leave things as they are"]
    else:
        background = f"手头有{amount}块，{weeks}周内要定下来。"
        options = [context[-8:], "维持现状"]
    return Script(
        {"context": f"{context} {background}", "stakes": "real", "options": options},
        [_filler(prose, len(LINE), random) for _ in range(4)],
        {"summary": _filler(prose, 100, random), "winner": random.choice(("angel", "devil"))},
    )


def _filler(prose, size, random):
    """So many bytes of sentences that do not repeat, which would flatter a cache or compression."""
    return " ".join(random.sample(prose, 20)).encode()[:size].decode(errors="ignore")
