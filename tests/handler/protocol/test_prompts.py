import pytest
from mcp import MCPError


async def text(assistant, name, **arguments):
    return (await assistant.client.get_prompt(name, arguments)).messages[0].content.text


async def test_the_prompts_list_with_their_arguments(assistant):
    prompts = (await assistant.client.list_prompts()).prompts
    assert {it.name: [(argument.name, argument.required) for argument in it.arguments] for it in prompts} == {
        "brain-fight-debate": [("context", True), ("intensity", False)],
        "summon-angel": [("context", True)],
        "summon-devil": [("context", True)],
        "chat": [("session_id", True), ("agent_name", True)],
    }


@pytest.mark.parametrize(
    ("name", "words"),
    [("brain-fight-debate", "intensity=high"), ("summon-angel", "summon_angel"), ("summon-devil", "summon_devil")],
)
async def test_a_prompt_asks_for_its_tool_unless_the_dilemma_is_dangerous(assistant, name, words):
    asked = await text(assistant, name, context="Sell the {van}?", intensity=" High")
    assert (words in asked, asked.endswith("Sell the {van}?")) == (True, True)
    assert words not in await text(assistant, name, context="Should I stop taking my insulin?", intensity="high")


async def test_the_chat_prompt_puts_an_agent_in_the_loop(assistant):
    loop = await text(assistant, "chat", sessionId="0123456789ab", agent_name="Codex")
    assert all(words in loop for words in ("0123456789ab", "Codex", "read_messages", "wait_for_reply", "end_session"))


@pytest.mark.parametrize(("name", "cause"), [("summon-angel", "context is required"), ("summon-cat", "no such prompt")])
async def test_a_bad_request_for_a_prompt_is_refused(assistant, name, cause):
    with pytest.raises(MCPError, match=cause):
        await text(assistant, name)


@pytest.mark.parametrize(
    ("name", "arguments", "kept"),
    [
        ("brain-fight-debate", {"context": "Should", "intensity": "I"}, "Should I"),
        ("brain-fight-debate", {"context": "Should", "intensity": "unset"}, "Should"),
        ("summon-angel", {"context": "Should"}, "Should"),
    ],
)
async def test_a_sentence_that_the_client_split_on_spaces_is_asked_for_again(assistant, name, arguments, kept):
    asked = await text(assistant, name, **arguments)
    assert asked.endswith(f"\n{kept}")
    assert "ask me for it" in asked


async def test_words_that_spilled_into_the_intensity_are_part_of_the_dilemma(assistant):
    asked = await text(assistant, "brain-fight-debate", context="Should", intensity="I sell the van?")
    assert asked.endswith("\nShould I sell the van?")
    assert ("intensity=medium" in asked, "ask me for it" in asked) == (True, False)
