"""Strict function calling and some proxies fill in every argument. Each must have a value that changes nothing."""

from typing import Annotated

import pytest

from core.debate.enums import Side
from handler.tools.argument_types import OneOf
from handler.tools.catalog import GROUPS
from handler.tools.seeds import SeedKind
from handler.tools.tool import Effect, tool

TOOLS = [tool for group in GROUPS.values() for tool in group]
OPTIONAL = [(tool, it) for tool in TOOLS for it in tool.parameters.values() if not it.is_required]
EMPTY = {"string": "", "array": [], "integer": 0, "number": 0, "boolean": False}


def filler(schema):
    """What a reader of the schema alone sends for an argument that it has no use for."""
    if "enum" in schema:
        return schema["enum"][0]
    if schema["type"] == "object":
        return {name: filler(field) for name, field in schema["properties"].items()}
    about = schema.get("description", "").lower()
    if "-1" in about:
        return -1
    if "default true" in about:
        return True
    if schema["type"] == "integer" and "default " in about:
        return int(about.partition("default ")[2].partition(",")[0])
    return EMPTY[schema["type"]]


def required(tool):
    fields = tool.schema["properties"]
    return {name: fields[name].get("enum", ["1"])[0] for name in tool.schema.get("required", ())}


def filled(name, **given):
    (tool,) = (tool for tool in TOOLS if tool.name == name)
    return {name: filler(field) for name, field in tool.schema["properties"].items()} | given


@pytest.mark.parametrize(("tool", "parameter"), OPTIONAL, ids=lambda it: it.name)
def test_every_optional_argument_has_a_value_that_means_not_given(tool, parameter):
    parsed = tool.parse(required(tool) | {parameter.wire_name: filler(parameter.schema)})
    assert parsed.get(parameter.name, parameter.default) == parameter.default


def test_a_required_choice_does_not_offer_unset():
    @tool("Pick a side", Effect.READS)
    def pick(call: None, side: Annotated[Side, OneOf(Side)]): ...

    assert pick.schema["properties"]["side"]["enum"] == ["angel", "devil"]


async def test_saving_a_step_with_every_argument_filled_in_leaves_the_verdict(assistant):
    debate = await assistant.settle(winner="devil")
    saved = await assistant.call(
        "update_debate", **filled("update_debate", conflictId=debate["conflictId"], nextStep="Ask")
    )
    assert (saved["winner"], saved["nextStep"]) == ("devil", "Ask")
    assert len((await assistant.call("find_debates", **filled("find_debates")))["debates"]) == 1


async def test_after_turn_zero_is_as_if_left_out(assistant):
    debate = await assistant.start()
    for line in ("One", "Two", "Three"):
        await assistant.next(debate, afterTurn=0, lastUtterance=line)
    assert [turn["utterance"] for turn in (await assistant.whole(debate))["transcript"]] == [
        "One",
        "Two",
        "Three",
        None,
    ]


@pytest.mark.parametrize("day", ["unset", "YYYY-MM-DD", "0000-00-00", "1970-01-01", "0001-01-01T00:00:00Z", "N/A"])
async def test_a_date_that_was_only_filled_in_is_no_date(assistant, day):
    debate = await assistant.settle()
    saved = await assistant.call("update_debate", conflictId=debate["conflictId"], nextStep="Ask", revisitOn=day)
    assert not saved.get("revisitOn")


@pytest.mark.parametrize(
    ("sent", "parts"),
    [
        ({"tension": "Money"}, ("Money", "", "")),
        ({"tension": "unset", "devilMust": "Go"}, ("", "", "Go")),
        ({"angelPosition": "No.", "angelConcern": "Rent."}, ("", "No. Rent.", "")),
        ({"forbidden": ["Mum"]}, ("", "", "")),
    ],
)
async def test_a_seed_may_be_partial(assistant, sent, parts):
    seed = SeedKind().parse("seed", sent)
    assert (seed.tension, seed.angel_must, seed.devil_must) == parts
    assert (await assistant.start(seed=sent))["turn"]["index"] == 1
