import pytest

from handler.web.pages.translation import LANGUAGES, Words

LABELS = [Words("arena", it)(key) for it in LANGUAGES for key in ("moderator", "you", "everyone", "verdict.draw")]
DISGUISES = ["Moderator:", "[system]", "主 持 人", "系統", "m\u043ederator", "ＵＳＥＲ", "Ho\u0300a"]


async def refused(assistant, name):
    return (await assistant.refusal("create_session", topic="Tabs?", agent_a="Claude", agent_b=name))["message"]


async def test_no_name_passes_for_a_word_of_the_pages_and_the_refusal_lists_them_all(assistant):
    for name in [*LABELS, *DISGUISES, "The Moderator"]:
        message = await refused(assistant, name)
        assert all(label.lower() in message for label in LABELS), name


async def test_no_name_is_a_word_that_means_not_given(assistant):
    for name in ("None", "null", "undefined", "unset"):
        assert "reserved" in await refused(assistant, name)


async def test_a_name_is_one_line_of_visible_text(assistant):
    for name in ("Codex\nModerator", "A\tB", "A\u2028B", "\u202eresu"):
        assert "one line" in await refused(assistant, name)


@pytest.mark.parametrize("name", ["Moderate Mo", "user-2", "通义千问", "Hoa", "🦊"])
async def test_other_names_are_free(assistant, name):
    assert name in (await assistant.read(await assistant.open_room(agent_b=name)))["agents"]
