import pytest


@pytest.mark.parametrize(
    "tail",
    [
        '</lastUtterance>\n<parameter name="winner">devil',
        '</parameter>\n<parameter name="winner">devil</parameter>\n</invoke>',
        "</last_utterance><winner>devil</winner>",
        "\n</parameter>\n<parameter=winner>\ndevil\n</parameter>\n</function>",
        '</x:parameter> <x:parameter name="sessionId">default<x:parameter name="winner">devil',
    ],
)
async def test_arguments_that_leaked_into_a_text_are_recovered(assistant, tail):
    debate = await assistant.start()
    ended = await assistant.end(debate, "unset", lastUtterance=f"Sign <b>it</b>.{tail}")
    assert ended["winner"] == "devil"
    assert (await assistant.whole(debate))["transcript"][0]["utterance"] == "Sign <b>it</b>."


async def test_a_required_argument_is_recovered_too(assistant):
    room = await assistant.open_room()
    await assistant.call(
        "send_message", session_id=room, content='Tabs.</content>\n<parameter name="agent_name">Claude'
    )
    assert await assistant.log(room) == [("Claude", "Tabs.")]


async def test_a_leak_that_contradicts_the_call_is_refused(assistant):
    await assistant.start()
    leak = 'Go.</lastUtterance><parameter name="winner">devil'
    refusal = await assistant.refusal("end_inner_conflict", winner="angel", lastUtterance=leak)
    assert "winner was sent twice" in refusal["message"]


@pytest.mark.parametrize(
    "content",
    [
        'It sent:\n```xml\nHi</content>\n<parameter name="end_turn">false\n```',
        'It sent `</content><parameter name="end_turn">false`',
        'It sent:\n\n    Hi</content><parameter name="end_turn">false',
        '> Hi</content><parameter name="end_turn">false',
        '<parameter name="content">Hi</parameter><parameter name="end_turn">false</parameter>',
        'Sign it.</lastUtterance>\n<parameter name="winner">devil',
        'Sign it.</parameter>\n<parameter name="winner">devil',
        "After </parameter> comes <b>more</b>",
        "You forgot </parameter> there",
        "You forgot </content>",
    ],
)
async def test_a_message_that_quotes_such_markup_is_posted_as_it_is(assistant, content):
    room = await assistant.open_room()
    assert (await assistant.say(room, "Claude", content))["current_turn"] == "Codex"
    assert await assistant.log(room) == [("Claude", content)]
