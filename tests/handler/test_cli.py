import json
import os
import signal
import socket
import subprocess
from urllib.request import urlopen

import pytest

from handler import __version__
from tests.harness.environment import COMMAND, variables
from tests.harness.http import running, until


def run(environment, *arguments, **options):
    return subprocess.run(
        [COMMAND, *arguments], env=os.environ | environment, capture_output=True, text=True, **options
    )


def complaint(environment, *arguments):
    done = run(environment, *arguments, input="")
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    return done.stderr


def test_on_stdio_only_the_protocol_goes_to_standard_output(sqlite):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    done = run(sqlite, input=json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}) + "\n")
    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads(done.stdout)["result"]["serverInfo"]["version"] == __version__


def test_a_bad_value_stops_the_start_with_one_sentence():
    assert "--port must be" in complaint({}, "--http", "--port", "eighty")


def test_a_home_folder_that_does_not_exist_stops_the_start_with_one_sentence():
    assert "BRAIN_FIGHT_DB_PATH must be" in complaint(variables(db_path="~.brain-fight-mcp/state.sqlite3"))


def test_a_port_without_http_is_pointed_out(sqlite):
    assert "Add --http" in run(sqlite, "--port", "9000", input="").stderr


async def test_a_file_name_may_start_with_a_tilde_and_only_a_folder_is_expanded(sqlite, assistant, tmp_path):
    await assistant.settle()
    (tmp_path / "home").mkdir()
    for name in ("~backup.jsonl", "~/backup.jsonl"):
        for command in (("export", "-o"), ("import",)):
            assert run(sqlite | {"HOME": str(tmp_path / "home")}, *command, name, cwd=tmp_path).returncode == 0
    assert (tmp_path / "~backup.jsonl").read_text() == (tmp_path / "home" / "backup.jsonl").read_text()


def test_a_port_in_use_stops_the_start_with_one_sentence():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in complaint({}, "--http", "--port", str(taken.getsockname()[1]))


def test_a_path_that_cannot_be_written_stops_the_start_with_one_sentence(tmp_path):
    (tmp_path / "file").write_text("Not a folder, and not a database either. " * 9)
    for path in (tmp_path / "file" / "state.sqlite3", tmp_path / "file", tmp_path):
        assert str(path) in complaint(variables(db_path=path))


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_closed_pipe_ends_any_command_quietly(sqlite, tmp_path, unbuffered):
    backup = tmp_path / "backup.jsonl"
    backup.write_text('{"type":"brain-fight-export","version":2}\n{"type":"end","lines":0}\n')
    environment = os.environ | sqlite | {"PYTHONUNBUFFERED": unbuffered}
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        for command in (["import", backup], ["export"], ["skill"]):
            done = subprocess.run([COMMAND, *command], env=environment, stdout=pipe, stderr=subprocess.PIPE)
            assert (done.returncode, done.stderr) == (141, b""), command


def test_ctrl_c_stops_the_server_without_a_stack_trace(sqlite):
    with running(sqlite) as server:
        urlopen(f"{server.url}/health").close()
        server.process.send_signal(signal.SIGINT)
        until(lambda: server.process.poll() is not None)
        assert "Traceback" not in server.output


@pytest.mark.both_stores
async def test_the_retention_command_counts_first_and_then_deletes(world, assistant):
    await assistant.start()
    environment = world.storage | variables(open_stale_days=0)
    reports = [json.loads(run(environment, "retention", *flags).stdout) for flags in (["--dry-run"], [], [])]
    assert [report["removed"]["stale_debates"] for report in reports] == [1, 1, 0]
    assert world.dump() == {}


def test_create_table_may_be_run_twice_and_needs_a_name(moto):
    outputs = [run(variables(table="made-by-command"), "create-table").stdout for _ in range(2)]
    assert outputs == ["Table made-by-command is ready.\n", "Table made-by-command already exists.\n"]
    assert "BRAIN_FIGHT_TABLE" in complaint({}, "create-table")


async def test_the_skill_is_the_chat_prompt_under_a_header(assistant):
    prompt = await assistant.client.get_prompt("chat", {"session_id": "a", "agent_name": "b"})
    skill = run({}, "skill").stdout
    assert skill.startswith("---\nname: chat\ndescription: ")
    assert prompt.messages[0].content.text.partition("\n\n")[2] in skill
