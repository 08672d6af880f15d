import pytest

from core.arena.creating import Plan, open_room
from core.review.files import RoomFiles, prepare
from core.review.quotes import QuoteFinder
from tests.core.review.samples import DIFF, LEDGER

TWO_HUNKS = """\
--- a/q.sql\t2026-01-01
+++ b/q.sql\t2026-01-02
@@ -1,3 +1,3 @@
 begin;
--- old comment
+++ new counter
 commit;
@@ -40,2 +40,3 @@ later
 commit;

+commit;
\\ No newline at end of file
--- a/gone.py
+++ /dev/null
@@ -1 +0,0 @@
-@cached
"""
ODD_NAMES = """\
From 1234 Mon Sep 17 00:00:00 2001
diff --git "a/caf\\303\\251.py" "b/caf\\303\\251.py"
--- "a/caf\\303\\251.py"
+++ "b/caf\\303\\251.py"
@@ -1,1 +7,1 @@
+miscounted = 1
+more = 2
diff --git a/old.py b/new name.py
rename from old.py
rename to new name.py
"""


@pytest.fixture
def finder(world):
    given = [("a.diff", DIFF), ("b", TWO_HUNKS), ("c.patch", ODD_NAMES), ("plain.py", "# a\fb\n" + LEDGER)]
    plan = Plan(topic="T", names=("A", "B"), attachments=prepare(given))
    return QuoteFinder(RoomFiles(world.engine.work(), world.engine.run(open_room, plan).id))


def test_a_diff_is_split_by_the_files_that_it_changes():
    files = prepare([("b", TWO_HUNKS), ("c.patch", ODD_NAMES), ("notes.md", f"See:\n{DIFF}")]).files
    assert [it.name for it in files] == ["q.sql", "gone.py", "café.py", "new name.py", "notes.md"]
    assert "".join(it.text for it in files[:4]) == TWO_HUNKS + ODD_NAMES


@pytest.mark.parametrize(
    ("quote", "line"),
    [
        ("row[1]<time.time()*1000", 14),
        ("+        return row[1] < time.time() * 1000", 14),
        ("  14 |+        return row[1] < time.time() * 1000", 14),
        ("`time.time() * 1000`", 14),
        ("```python\nwith lock:\n  return row[1] < time.time() * 1000\n```", 13),
        ("with lock:\\n return row[1]", 13),
        ("with lock:\n-  return row[1] < time.time()\n+  return row[1] < time.time() * 1000", 13),
        ("time.time()\n\ndef total", 14),
        ("def is_expired(row): ... * 1000", 11),
        ("def total(rows):", 16),
    ],
)
def test_a_quote_is_found_at_its_line_in_the_changed_file(finder, quote, line):
    assert finder.find("src/ledger.py", quote, 99) == ("src/ledger.py", line)


@pytest.mark.parametrize(
    "name", ["ledger.py", "b/src/ledger.py", "/home/me/src/ledger.py", ".\\src\\Ledger.py", "a.diff", ""]
)
def test_a_file_is_found_under_the_names_that_models_give_it(finder, name):
    assert finder.find(name, "with lock", None) == ("src/ledger.py", 13)


@pytest.mark.parametrize(
    ("name", "quote"),
    [
        ("src/ledger.py", "time.time() * 100000"),
        ("src/ledger.py", "row[1] > time.time()"),
        ("src/ledger.py", "def total ... with lock"),
        ("src/ledger.py", "r ... w"),
        ("src/ledger.py", "index 1111111"),
        ("src/ledger.py", " + "),
        ("src/ledger.py", ""),
        ("src/ledger.py", "import time"),
        ("other.py", "with lock"),
        ("edger.py", "with lock"),
    ],
)
def test_a_quote_that_is_not_in_that_file_is_not_found(finder, name, quote):
    assert finder.find(name, quote, 14) is None


@pytest.mark.parametrize(
    ("name", "quote", "claimed", "line"),
    [
        ("q.sql", "commit;", 5, 3),
        ("q.sql", "commit;", 39, 40),
        ("q.sql", "commit;", None, 42),
        ("q.sql", "-- old comment", None, 2),
        ("q.sql", "++ new counter", None, 2),
        ("gone.py", "@cached", None, 1),
        ("café.py", "more = 2", 1, 8),
        ("plain.py", "* 1000", 1, 7),
    ],
)
def test_the_nearest_match_gives_the_line(finder, name, quote, claimed, line):
    assert finder.find(name, quote, claimed) == (name, line)


def test_a_quote_that_starts_everywhere_is_given_up_on(world):
    plan = Plan(topic="T", names=("A", "B"), attachments=prepare([("a", "same\n" * 9_000 + "last")]))
    finder = QuoteFinder(RoomFiles(world.engine.work(), world.engine.run(open_room, plan).id))
    assert finder.find("a", "same ... never", None) is None
