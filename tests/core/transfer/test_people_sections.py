"""`export` and `import` on a server with several people."""

import json

import pytest

from core.access import people
from handler.cli import main
from tests.handler.web.people.household import Household
from tests.handler.web.people.test_invitation_page import accept
from tests.harness.environment import variables
from tests.harness.world import World


@pytest.fixture
def command(monkeypatch, capsys):
    def run(world, *arguments):
        with monkeypatch.context() as patch:
            for name, value in world.storage.items():
                patch.setenv(name, value)
            main(list(map(str, arguments)))
        return capsys.readouterr()

    return run


@pytest.fixture
def empty(tmp_path):
    world = World(variables(db_path=tmp_path / "other.sqlite3"))
    yield world
    world.close()


@pytest.fixture
async def backup(world, command, tmp_path):
    home = Household(world)
    for visitor, thing in ((home.owner(), "bicycle"), (home.add("Ann"), "canoe"), (home.add("Bo"), "piano")):
        await visitor.settle(f"Should I sell the {thing}?")
        await visitor.say(await visitor.open_room(topic=thing), "Claude", f"Sell the {thing}.")
    world.engine.run(people.set_suspended, visitor.person.id, True)
    command(world, "export", "-o", tmp_path / "all.jsonl")
    return tmp_path / "all.jsonl"


def things_in(text):
    return [thing for thing in ("bicycle", "canoe", "piano") if thing in text]


def exported(command, world, folder, *flags):
    command(world, "export", "-o", folder / "out", *flags)
    text = (folder / "out").read_text()
    (folder / "out").unlink()
    return text


@pytest.mark.both_stores
async def test_a_backup_restores_every_space_and_no_way_in(world, empty, command, backup, tmp_path):
    assert "hash" not in backup.read_text()
    assert "new link" in command(empty, "import", backup).err
    assert exported(command, empty, tmp_path) == backup.read_text()
    again = command(world, "import", backup)
    assert (json.loads(again.out)["debates"]["unchanged"], again.err) == (3, "")

    home = Household(empty)
    assert [(it.name, it.status(empty.clock())) for it in empty.engine.run(people.everyone)] == [
        ("Ann", "uninvited"),
        ("Bo", "suspended"),
    ]
    ann = await accept(home, await home.owner().invite("Ann"))
    assert things_in(str(await ann.debates())) == ["canoe"]


@pytest.mark.parametrize(("name", "thing"), [("ann", "canoe"), ("Owner", "bicycle")])
@pytest.mark.parametrize("form", ["jsonl", "csv"])
async def test_export_picks_one_space(world, command, backup, tmp_path, name, thing, form):
    assert things_in(exported(command, world, tmp_path, "--person", name, "--format", form)) == [thing]


async def test_a_spreadsheet_holds_the_owners_space_and_says_so(world, command, backup, tmp_path):
    assert "--person" in command(world, "export", "--format", "csv", "-o", tmp_path / "out").err
    assert things_in((tmp_path / "out").read_text()) == ["bicycle"]


@pytest.mark.parametrize(("name", "thing"), [("BO", "piano"), ("owner", "bicycle")])
async def test_import_picks_one_space_out_of_a_backup(empty, command, backup, tmp_path, name, thing):
    command(empty, "import", backup, "--person", name)
    assert things_in(str(empty.dump())) == things_in(exported(command, empty, tmp_path, "--person", name)) == [thing]


@pytest.mark.parametrize("flags", [[], ["--person", "owner"], ["--person", "Annie"]])
async def test_one_persons_export_goes_into_whichever_space_is_named(world, empty, command, backup, tmp_path, flags):
    (tmp_path / "ann.jsonl").write_text(own := exported(command, world, tmp_path, "--person", "Ann"))
    command(empty, "import", tmp_path / "ann.jsonl", *flags)
    assert exported(command, empty, tmp_path, *flags) == own


@pytest.mark.parametrize(
    ("old", "new", "flags", "cause"),
    [
        ("", "", ["--person", "Cy"], "none of Cy"),
        ('"name":"Bo"', '"name":"ANN"', [], "came earlier"),
        ('"name":"Bo"', '"name":"owner"', [], "no person can have"),
        ('"cursor":1', '"cursor":2', [], "entry 2 of room"),
    ],
)
async def test_a_bad_file_or_name_imports_nothing(empty, command, backup, old, new, flags, cause):
    backup.write_text(backup.read_text().replace(old, new))
    with pytest.raises(SystemExit, match=cause):
        command(empty, "import", backup, *flags)
    assert things_in(str(empty.dump())) == empty.engine.run(people.everyone) == []


async def test_what_retention_would_drop_from_a_persons_space_stops_an_import(empty, command, backup, monkeypatch):
    monkeypatch.setenv("BRAIN_FIGHT_HISTORY_KEEP", "0")
    with pytest.raises(SystemExit, match="retention would then drop 1 debate"):
        command(empty, "import", backup, "--person", "Ann")
    assert empty.engine.run(people.everyone) == []


async def test_exporting_a_stranger_is_refused(world, command, backup, tmp_path):
    with pytest.raises(SystemExit, match="people list"):
        command(world, "export", "--person", "Cy", "-o", backup)
    assert len(things_in(backup.read_text())) == 3
