"""What `review` attaches for each way of naming a change."""

import io
import shutil

import pytest

from core.refusal import Refusal
from core.review.files import MAX_BYTES, size_of
from infra.changes.gathering import gather
from tests.core.review.samples import DIFF, LEDGER


def attached(*targets):
    return {it.name: it.text for it in gather(targets)[1].files}


def refusal(*targets):
    with pytest.raises(Refusal) as refused:
        gather(targets)
    return refused.value.message


@pytest.fixture
def branch(desk):
    """Two commits on a branch, one on main since it forked, and one file uncommitted."""
    desk.git("checkout", "--", ".")
    desk.git("checkout", "-b", "work")
    desk.commit({"src/one.py": "one\n"})
    desk.commit({"two.py": "two\n"})
    desk.git("checkout", "main")
    desk.commit({"theirs.py": "theirs\n"})
    desk.git("checkout", "work")
    desk.write({"src/new.py": "new\n"})


def test_uncommitted_means_staged_unstaged_and_new_from_any_folder(desk, monkeypatch):
    desk.write({"staged.py": "s\n", "deep/新 file.py": "n\n", ".gitignore": "*.log\n", "noise.log": "x"})
    desk.git("add", "staged.py", ".gitignore")
    for setting in ("diff.noprefix", "diff.relative", "diff.mnemonicPrefix"):
        desk.git("config", setting, "true")
    desk.git("config", "color.ui", "always")
    monkeypatch.chdir("deep")
    files = attached()
    assert list(files) == [".gitignore", "ledger.py", "staged.py", "deep/新 file.py"]
    assert files["deep/新 file.py"].endswith("@@ -0,0 +1,1 @@\n+n\n")


@pytest.mark.parametrize(
    ("targets", "names"),
    [
        (["main..HEAD"], ["src/one.py", "two.py"]),
        (["main...work"], ["src/one.py", "two.py"]),
        (["main.."], ["src/one.py", "two.py"]),
        (["main", "work"], ["src/one.py", "two.py"]),
        (["main"], ["src/one.py", "two.py", "src/new.py"]),
        (["HEAD~1"], ["two.py", "src/new.py"]),
        (["HEAD~1^!"], ["src/one.py"]),
        (["HEAD~2^!"], ["ledger.py"]),
        (["main..HEAD", "src"], ["src/one.py"]),
        (["HEAD", "src/"], ["src/new.py"]),
        (["src", "./two.py"], ["src/new.py", "src/one.py", "two.py"]),
    ],
)
def test_revisions_and_paths_choose_what_is_reviewed(branch, targets, names):
    assert list(attached(*targets)) == names


def test_a_path_after_the_revisions_need_not_be_on_disk(desk, branch):
    desk.git("rm", "two.py")
    assert attached("HEAD", "two.py")["two.py"].endswith("\n-two\n")
    assert list(attached("work..main", "theirs.py")) == ["theirs.py"]
    assert "typo.py is neither" in refusal("HEAD", "typo.py")


def test_head_with_nothing_uncommitted_is_the_last_commit(desk):
    desk.commit({})
    assert "+    return row[1] < time.time() * 1000" in attached("HEAD")["ledger.py"]
    assert "no changes that are uncommitted" in refusal()
    assert "no changes or text to review in main..HEAD" in refusal("main..HEAD")


def test_a_file_that_was_only_touched_is_no_change(desk):
    desk.commit({})
    (desk.repo / "ledger.py").unlink()
    desk.write({"ledger.py": LEDGER})
    assert "no changes" in refusal()


def test_a_repository_with_no_commit_can_be_reviewed(desk):
    desk.git("checkout", "--orphan", "fresh")
    assert list(attached()) == ["ledger.py"]


def test_files_and_diffs_need_no_repository_and_anything_else_does(desk, monkeypatch):
    shutil.rmtree(".git")
    desk.write({"../fix.patch": DIFF, "node_modules/x.js": "x", ".hidden/y": "y"})
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(DIFF.encode())))
    assert attached("ledger.py") == attached(".") == {"ledger.py": LEDGER}
    assert attached("../fix.patch") == attached("-") == {"src/ledger.py": DIFF}
    assert "not in a git repository" in refusal()
    assert "no file main..HEAD, and no git repository" in refusal("main..HEAD")
    (desk.bin / "git").unlink()
    assert "git is not on PATH" in refusal()


@pytest.mark.parametrize(
    ("command", "name"),
    [("show", "ledger.py"), ("format-patch -1 --stdout", "ledger.py"), ("show HEAD:ledger.py", "standard input")],
)
def test_a_diff_on_standard_input_is_split_by_file_whatever_comes_before_it(desk, monkeypatch, command, name):
    desk.commit({})
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(desk.git(*command.split()).encode())))
    subject, attachments = gather(["-"])
    assert (subject, [file.name for file in attachments.files]) == ("Review of standard input", [name])


@pytest.mark.parametrize(
    ("targets", "cause"),
    [(["--output=x"], "neither"), (["HEAD..nope"], "nope is neither"), (["HEAD", "HEAD", "HEAD"], "Give one revision")],
)
def test_what_is_no_revision_is_refused(desk, targets, cause):
    assert cause in refusal(*targets)


def test_what_should_not_go_to_a_model_is_left_out_and_listed(desk):
    desk.commit({"logo.png": b"\0old", "poetry.lock": "old\n"})
    (desk.folder / "private").write_text("private")
    (desk.repo / "link").symlink_to(desk.folder / "private")
    desk.write({"logo.png": b"\0new", "poetry.lock": "x\n" * MAX_BYTES, ".env": "K=1", "film": b"\0" * 3 * MAX_BYTES})
    reasons = "logo.png (binary), poetry.lock (lock file), .env (may hold secrets), link (link), film (binary)."
    assert refusal().endswith(reasons)


@pytest.mark.parametrize("size", [MAX_BYTES + 1, 3 * MAX_BYTES])
def test_too_much_is_refused_with_how_to_narrow_it(desk, size):
    desk.write({"dump.sql": "x" * size})
    for message in (refusal(), refusal("dump.sql")):
        assert "The largest: dump.sql" in message and "review HEAD src/" in message


def test_a_hunk_comes_with_as_much_of_its_file_as_fits(desk):
    texts = {"small.py": "".join(f"s{n}\n" for n in range(300)), "wide.py": "".join(f"{n:0999}\n" for n in range(300))}
    desk.commit(texts)
    desk.write({name: text.replace("150\n", "150 changed\n") for name, text in texts.items()})
    small, wide = gather([])[1].files
    assert " s0\n" in small.text and " s299\n" in small.text
    assert 60_000 < size_of(wide) < 70_000


def test_no_program_that_the_repository_configures_is_run(desk):
    marker, trap = desk.folder / "ran", desk.folder / "trap"
    trap.write_text(f"#!/bin/sh\necho > {marker}\n")
    trap.chmod(0o755)
    desk.write({".gitattributes": "*.py filter=a=b diff=own\n"})
    for key in ("core.fsmonitor", "diff.external", "diff.own.textconv", "diff.own.command", "filter.a=b.clean"):
        desk.git("config", key, str(trap))
    assert "* 1000" in attached()["ledger.py"]
    assert not marker.exists()
    desk.git("diff")
    assert marker.exists()


def test_a_file_that_became_a_link_shows_both_halves_of_the_change(desk):
    (desk.repo / "ledger.py").unlink()
    (desk.repo / "ledger.py").symlink_to("elsewhere.py")
    removed, added = gather([])[1].files
    assert "-import time" in removed.text and "+elsewhere.py" in added.text


def test_a_change_brings_its_unchanged_callers_and_what_it_imports_unless_paths_are_named(desk):
    desk.git("checkout", "--", ".")
    others = {"shop/refunds.py": "owed = total_for(basket)\n", "rates.py": "VAT = 20\n", "emails.py": "hello = 1\n"}
    unfit = {"notes.md": "total_for\n", ".env.py": "total_for\n", "huge.py": "total_for()\n" * 5_000}
    desk.commit({"totals.py": "import rates\ndef total_for(basket): return 1\n", **others, **unfit})
    desk.commit({"03_money.py": "def rounded(amount): ...\n"})
    desk.write({"totals.py": "import rates\ndef total_for(basket): return rounded(2)\n"})
    files = attached()
    assert sorted(files) == ["03_money.py", "rates.py", "shop/refunds.py", "totals.py"]
    assert files["shop/refunds.py"] == others["shop/refunds.py"]
    assert list(attached("HEAD", "totals.py")) == ["totals.py"]


def test_agents_are_told_which_files_are_not_part_of_the_change(desk):
    desk.git("checkout", "--", ".")
    desk.commit({"totals.py": "def total_for(basket): return 1\n", "refunds.py": "owed = total_for(basket)\n"})
    desk.write({"totals.py": "def total_for(basket): return 2\n"})
    ada = desk.agent("Ada")
    assert desk.run("review", "--no-page", ada, desk.agent("Bo")).status == 0
    assert "may break them or rely on them: refunds.py." in ada.prompts[0]
