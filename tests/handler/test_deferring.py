"""Retention's share on stdio comes after the answer."""

import sqlite3
import threading
from contextlib import closing

from handler.deferring import Deferrer
from tests.harness.environment import variables
from tests.harness.wire import Pipe, play


def test_deferred_actions_run_in_order_and_closing_waits_for_them():
    done = []
    with closing(Deferrer()) as deferrer:
        for number in range(3):
            deferrer.defer(lambda number=number: done.append(number))
    assert done == [0, 1, 2]


def test_a_deferred_action_runs_without_being_closed_and_not_in_the_callers_thread():
    done, threads = threading.Event(), []
    with closing(Deferrer()) as deferrer:
        deferrer.defer(lambda: threads.append(threading.current_thread()))
        deferrer.defer(done.set)
        assert done.wait(30)
    assert threads != [threading.current_thread()]


def test_a_stdio_server_that_exits_straight_after_a_start_has_still_deleted_what_fell_past_the_cap(tmp_path):
    path = tmp_path / "state.sqlite3"
    with Pipe(variables(db_path=path, history_keep=1)) as server:
        list(play(server.call, "Should I sell the harpsichord?"))
        list(play(server.call, "Should I paint the shed?"))
        server.call("start_debate", context="Should I learn to swim?")
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("SELECT count(*) FROM records WHERE sort LIKE 'debate#%'").fetchone() == (2,)
    assert not any(b"harpsichord" in file.read_bytes() for file in tmp_path.iterdir())
