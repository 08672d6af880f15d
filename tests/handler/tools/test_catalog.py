import json

import pytest
from mcp import MCPError

DEBATE = "start_debate continue_conflict_turn end_inner_conflict summon_angel summon_devil record_decision_outcome"
DEBATE += " get_relationship reset_relationship clear_database"
JOURNAL = "find_debates update_debate forget_debate log_decision"
ARENA = "create_session list_sessions send_message read_messages get_session_status wait_for_reply end_session"


async def listing(world, **settings):
    async with world.connect(**settings) as assistant:
        return (await assistant.client.list_tools()).model_dump(by_alias=True, exclude_none=True)


@pytest.mark.parametrize(
    ("groups", "names"),
    [("debate", DEBATE), (" Arena, journal", f"{JOURNAL} {ARENA}"), ("all", f"{DEBATE} {JOURNAL} {ARENA}")],
)
async def test_the_tools_setting_chooses_the_groups(world, groups, names):
    assert [tool["name"] for tool in (await listing(world, tools=groups))["tools"]] == names.split()


async def test_a_group_that_is_off_has_no_tools_prompts_or_resources(world):
    async with world.connect(tools="arena") as assistant:
        client = assistant.client
        assert [prompt.name for prompt in (await client.list_prompts()).prompts] == ["chat"]
        assert (
            (await client.list_resources()).resources
            == (await client.list_resource_templates()).resource_templates
            == []
        )
        with pytest.raises(MCPError, match="create_session"):
            await assistant.start()


@pytest.mark.parametrize(("groups", "budget"), [("debate", 9_000), ("all", 15_000)])
async def test_the_tools_list_within_their_budget(world, groups, budget):
    assert len(json.dumps(await listing(world, tools=groups), ensure_ascii=False).encode()) <= budget


async def test_schemas_are_flat_and_descriptions_make_their_point_early(world):
    for tool in (await listing(world))["tools"]:
        assert not any(keyword in json.dumps(tool) for keyword in ("$ref", "$defs", "anyOf", "oneOf", '"type": ['))
        assert tool["title"]
        assert 0 < len(tool["description"]) <= 512
        assert "outputSchema" not in tool


async def test_only_the_three_wipes_are_destructive_and_reading_tools_say_so(world):
    hints = {tool["name"]: tool["annotations"] for tool in (await listing(world))["tools"]}
    destructive = {name for name, it in hints.items() if not it["readOnlyHint"] and it["destructiveHint"]}
    assert destructive == {"reset_relationship", "clear_database", "forget_debate"}
    assert {name for name, it in hints.items() if it["readOnlyHint"]} == {
        *("summon_angel", "summon_devil", "get_relationship", "find_debates"),
        *("list_sessions", "read_messages", "get_session_status", "wait_for_reply"),
    }


async def test_the_server_instructions_fit_where_clients_cut_them(assistant):
    assert 0 < len(assistant.client.instructions) <= 2_048


async def test_a_result_is_one_block_of_compact_unescaped_json(assistant):
    result = await assistant.client.call_tool("get_relationship", {"sessionId": "我的😈"})
    assert result.structured_content is None
    assert result.content[0].text.startswith('{"domain":"general","relationship":{"sessionId":"我的😈",')
