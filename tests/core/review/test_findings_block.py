import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.review.argue_positions import read_stance
from core.review.findings_block import read_block
from tests.core.review.samples import FINDING, block, finding, vote, votes

VOTE = vote("F2", "dispute")
DATA = {"findings": [FINDING], "votes": [VOTE]}
JSON = json.dumps(DATA)
PRETTY = json.dumps(DATA, indent=2)


def fenced(body, label="findings"):
    return f"I read it.\n\n```{label}\n{body}\n```"


def read(message):
    found = read_block(message)
    assert found.problem is None
    return [dict(it) for it in found.findings], [(it.id, it.choice, it.reason) for it in found.votes]


@pytest.mark.parametrize(
    "message",
    [
        fenced(PRETTY),
        fenced(JSON) + "\n\nLet me know if you want more.",
        fenced(PRETTY).replace("\n", "\r\n"),
        *(fenced(PRETTY, label) for label in ("json", "", "JSON findings", "Findings ", "findings json", "jsonc")),
        fenced(f"findings\n{JSON}", ""),
        fenced(f"```json\n{JSON}\n```"),
        fenced(JSON).removesuffix("```"),
        fenced(JSON).replace("```", "~~~"),
        fenced(JSON).replace("```", "````"),
        f"I read it. ```findings {JSON}```",
        f"I read it.\n<findings>{JSON}</findings>",
        f"1. My view:\n   ```findings\n   {JSON}\n   ```",
        PRETTY,
        f"Here it is: {JSON}",
        fenced(json.dumps({"summary": "One bug"} | DATA), "json"),
        fenced(repr(DATA)),
        fenced(PRETTY.replace('"\n', '",\n').replace("}\n", "},\n")),
        fenced(PRETTY.replace(",\n", "\n")),
        fenced(PRETTY.replace("14,", "14, // about here\n /* or so */")),
        fenced(PRETTY.replace('"file"', "file").replace('"blocker"', "blocker")),
        fenced(PRETTY.replace('"Drop the factor."', "“Drop the factor.”")),
        fenced(json.dumps({"Findings": FINDING, "Votes": {"f2": {"Vote": "Disagree", "Reason": "I checked."}}})),
        fenced(json.dumps([FINDING, VOTE])),
        fenced(f"{json.dumps(FINDING)}\n{json.dumps(VOTE)}"),
        block(FINDING) + "\n" + fenced(json.dumps({"votes": [VOTE]})),
        block(finding(claim="A draft.")) + "\nOn second thoughts:\n" + fenced(JSON),
        fenced("{broken") + "\n" + fenced(JSON),
        f"<think>\n```findings\n{{draft\n</think>\n{PRETTY}",
        fenced(JSON) + '\n> ```findings\n> {"findings": []}\n> ```',
        f"```python\n{{'a': 1}}\n```\n{fenced(JSON, 'json')}\n```json\n{{\"port\": 1}}\n```",
    ],
)
def test_a_block_is_read_however_a_model_writes_it(message):
    assert read(message) == ([FINDING], [("F2", "dispute", "I checked.")])


@pytest.mark.parametrize(
    "written",
    [
        finding(line="14"),
        finding(line="L14-16"),
        finding(line=[14, 16]),
        finding(line=None, file="ledger.py:14"),
        finding(severity="**Critical**"),
        {"id": 1, "path": "ledger.py", "line_number": 14.0, "code": FINDING["quote"], "priority": "P0"}
        | {"description": FINDING["claim"], "suggestedFix": FINDING["fix"]},
    ],
)
def test_a_finding_is_read_under_other_names_and_types(written):
    assert read(block(written))[0] == [FINDING]


@pytest.mark.parametrize(
    ("written", "quote"),
    [
        (r'"re.match(\"\d+\b\", s)"', r're.match("\d+\b", s)'),
        ('"a\n\tb"', "a\n\tb"),
        (r"""'print("it\'s")'""", """print("it's")"""),
        ('"```findings // {[ # ,]"', "```findings // {[ # ,]"),
        (r'"\ud83d\ude42 \ud83d"', "🙂 ?"),
    ],
)
def test_code_in_a_quote_comes_through_unchanged(written, quote):
    assert read(fenced(f'{{"findings": [{{"claim": "C", "quote": {written}}}]}}'))[0][0]["quote"] == quote


@pytest.mark.parametrize(
    ("word", "severity"), [("High", "major"), ("nit", "minor"), ("non-blocking", "minor"), (None, "major")]
)
def test_other_words_for_severity_are_placed(word, severity):
    assert read(block(finding(severity=word)))[0][0]["severity"] == severity


@pytest.mark.parametrize(
    ("cast", "meant"),
    [
        ([{"id": 2, "vote": "Agreed"}], ("agree", None)),
        ({"#2": "retract"}, ("withdraw", None)),
        ([{"finding": "f-2", "vote": "duplicate", "duplicate_of": 1}], ("same", "F1")),
        ([{"id": "F2", "vote": "same as F1"}], ("same", "F1")),
    ],
)
def test_a_vote_is_read_in_other_words(cast, meant):
    (found,) = read_block(block(votes=cast)).votes
    assert (found.id, found.choice, found.same_as) == ("F2", *meant)


@pytest.mark.parametrize("body", ["{}", "[]", "", "None", '{"findings": null, "votes": []}', '{"findings": "none"}'])
def test_an_empty_block_is_a_block(body):
    assert read_block(fenced(body)) == ("I read it.", (), (), True, None)


@pytest.mark.parametrize(
    ("message", "problem"),
    [
        (fenced(JSON[:-30]), "cut short"),
        (fenced("- file: a.py\n  claim: Wrong"), "not valid JSON"),
        (fenced('{"findings": [{"claim": "C", "quote": "print("a b")"}]}'), "not valid JSON"),
        (fenced('{"findings": [{"claim": "C", "quote": "say "a" b"}]}'), "not valid JSON"),
        (fenced(f'{{"votes": []}},\n "findings": [{json.dumps(FINDING)}]}}'), "not valid JSON"),
        (fenced("[" * 5_000 + "]" * 5_000), "not valid JSON"),
        ("\n".join([fenced("{}")] * 41), "cut short"),
        (fenced('["It is wrong"]'), "must be an object"),
        (block({"file": "a.py"}), '"claim"'),
        (votes({"vote": "agree"}), '"id"'),
        (votes(vote("F1", "not sure")), "one of agree"),
        (votes(vote("F1", "same")), '"as"'),
    ],
)
def test_what_cannot_be_read_is_never_guessed_and_keeps_its_words(message, problem):
    found = read_block(message)
    assert problem in found.problem
    assert (found.prose, found.findings, found.votes) == (message, (), ())


def test_one_bad_item_does_not_lose_the_good_ones():
    found = read_block(block(FINDING, {"file": "a.py"}))
    assert (len(found.findings), bool(found.problem)) == (1, True)


@pytest.mark.parametrize(
    "message", ["{}\n\n" * 41, "No findings: it is fine.", "Use the ```findings``` block.", '```json\n{"a": 1}\n```']
)
def test_prose_and_code_are_not_a_block(message):
    assert not read_block(message).is_present


@pytest.mark.parametrize(
    ("written", "percent"), [(70, 70), ("70%", 70), (0.7, 70), ("7/10", 70), (1, 1), (250, 100), ("high", None)]
)
def test_a_confidence_is_read_on_any_scale(written, percent):
    assert (
        read_stance(fenced(json.dumps({"position": "P", "confidence": written}), "position")).stance.confidence
        == percent
    )


PARTS = [
    "```",
    "findings",
    "position",
    "\n",
    "{",
    "}",
    "[",
    "]",
    '"',
    "'",
    ":",
    ",",
    "\\",
    "votes",
    '"claim"',
    "> ",
    " ",
]


@given(st.lists(st.sampled_from(PARTS), max_size=40).map("".join))
def test_any_text_is_either_read_or_kept_whole(message):
    for found in (read_block(message), read_stance(message)):
        assert (found.is_present and not found.problem) or found.prose == message
