"""`brain-fight-mcp people`."""

import json

import pytest

from handler.cli import main
from tests.harness.assistant import connect
from tests.harness.http import running, serving


@pytest.fixture
def command(world, monkeypatch, capsys):
    for name, value in world.storage.items():
        monkeypatch.setenv(name, value)

    def run(*arguments):
        main(["people", *arguments])
        return capsys.readouterr().out

    return run


def refusal(command, *arguments):
    with pytest.raises(SystemExit) as stop:
        command(*arguments)
    return stop.value.code


@pytest.mark.both_stores
async def test_someone_who_is_added_can_debate_is_counted_and_is_erased_on_removal(world, command):
    ann = json.loads(command("add", "Ann", "--json"))
    assert list(ann) == ["name", "token", "key"]
    assert not any(secret in str(world.dump()) for secret in (ann["token"], ann["key"]))
    with serving(world.services(http_token="owner's token")) as url:
        async with connect(f"{url}/mcp?token={ann['token']}") as assistant:
            await assistant.settle("Should I sell the canoe?")
    (row,) = json.loads(command("list", "--json"))
    assert (row["name"], row["status"], row["debates"], row["rooms"]) == ("Ann", "active", 1, 0)
    assert row["last_use"] in command("list")

    assert "--yes" in refusal(command, "remove", "ann")
    assert "canoe" in str(world.dump())
    assert "Removed Ann" in command("remove", "ann", "--yes")
    assert not any(text in str(world.dump()) for text in ("canoe", "Ann"))
    assert json.loads(command("list", "--json")) == []


def test_without_json_the_secrets_are_labelled(command):
    assert command("list") == ""
    assert [line.split(":")[0] for line in command("add", "Ann").splitlines()] == ["Name", "Connector token", "Key"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        (" zoë  lee ", "already has"),
        ("ZOE\u0308\u200b LEE", "already has"),
        ("Owner", "stands for"),
        (" ", "1 to 60"),
        ("x" * 61, "1 to 60"),
        ("red\x1b[31m", "plain text"),
    ],
)
def test_a_name_that_is_taken_or_unusable_is_refused(command, name, cause):
    command("add", "Zoë Lee")
    assert cause in refusal(command, "add", name)


def test_removing_a_stranger_says_how_to_see_who_is_here(command):
    assert "people list" in refusal(command, "remove", "Nobody", "--yes")


def test_a_server_with_people_and_no_token_warns_as_it_starts(world, command):
    command("add", "Ann")
    with running(world.storage) as server:
        assert "any of them can act as the owner" in server.output
