"""One search of a whole journal, whose oldest entry is the one that is wanted."""

import json
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from core.debate.continuing import Cue, continue_debate
from core.debate.enums import Verdict
from core.debate.settling import end_debate
from core.debate.starting import Dilemma, start_debate
from handler.settings import read_settings
from handler.wiring import wire
from tests.bench.figures import compare, scratch_storage, timed
from tests.harness.wire import Pipe

OLDEST = "Should I retrain for IT in Zanzibar?"
QUERIES = {"a rare word": "zanzibar", "a stop word": "IT", "a remark": "I ended up quitting", "no match": "zeppelin"}
LINE = "😇 Angel: Count the savings first.\n😈 Devil: You counted them last year.\n😇 Angel: And they were smaller."


def fill(storage, count):
    rows = (Path(__file__).parent / "data" / "topics.tuning.jsonl").read_text(encoding="utf-8").splitlines()
    contexts = [OLDEST, *islice(cycle(json.loads(row)["context"] for row in rows), 2 * count)]
    engine, stored = wire(read_settings(storage)).engine, 0
    with closing(engine.store), engine.store.transaction():
        for context in contexts:
            if stored < count and (
                debate := getattr(engine.run(start_debate, Dilemma(context=context)), "debate", None)
            ):
                for turn in (1, 2, 3):
                    engine.run(continue_debate, Cue(debate_id=debate.id, utterance=LINE, after_turn=turn))
                engine.run(end_debate, debate.id, None, Verdict.ANGEL, "😈 Devil: Fine.")
                stored += 1


def main():
    with scratch_storage(history_keep="never") as few, scratch_storage(history_keep="never") as many:
        fill(few, 1_000)
        fill(many, 10_000)
        with Pipe(few) as small, Pipe(many) as large:
            found = large.call("find_debates", query=QUERIES["a rare word"])["debates"]
            assert [debate["context"] for debate in found] == [OLDEST]
            for what, query in QUERIES.items():
                times = {large: [], small: []}
                for _ in range(5):
                    for server, taken in times.items():
                        timed(server.call, taken)("find_debates", query=query)
                compare(f"a search of 10,000 entries for {what}", *map(median, times.values()), "of 1,000", 10)
