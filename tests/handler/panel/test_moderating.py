"""The person steps in while the command runs in a process of its own."""

import os
import pty
import re
import signal

import httpx2
import pytest
from playwright.async_api import expect

from core.arena import moderating
from tests.core.review.samples import FINDING, block, vote, votes
from tests.handler.web.arena.test_in_chromium import SET_HIDDEN
from tests.harness.http import until

AGREE = votes(vote("F1", "agree"))


def gated(say):
    return {"gate": True, "child": True, "say": say}


def read_until(process, words):
    return next(line for line in process.stderr if words in line)


def test_openings_run_side_by_side_and_the_link_opens_the_rooms_page(desk):
    ann, bob = desk.agent("ann", gated(block(FINDING))), desk.agent("bob", gated(block()))
    process = desk.start("review", ann, bob)
    link = re.search(r"http://127\S+", read_until(process, "http://"))[0]
    bob.await_start()
    ann.await_start()
    with httpx2.Client(follow_redirects=True, trust_env=False, headers={"accept": "text/html"}, timeout=60) as browser:
        assert browser.get(link.replace("key=", "key=0")).is_client_error
        page = browser.get(link)
        assert (page.url.path, "uncommitted changes in shop" in page.text) == (f"/rooms/{desk.room.id}", True)
        assert browser.post(str(page.url.join("/mcp")), json={}).status_code == 404
    ann.let_go()
    read_until(process, "ann answered")
    desk.world.engine.run(moderating.complete, desk.room.id)
    assert "1 open" in process.communicate()[0]
    assert (process.returncode, bob.is_running) == (0, False)
    assert "1 open" in desk.run("review", "--resume", link).out


async def test_the_page_keeps_the_final_report_after_the_command_exits_even_in_a_hidden_tab(browser, desk):
    ann, bob = desk.agent("ann", block(FINDING)), desk.agent("bob", gated(block()), AGREE)
    process = desk.start("review", ann, bob)
    async with await browser.new_page() as page:
        await page.goto(re.search(r"http://127\S+", read_until(process, "http://"))[0])
        await page.evaluate(SET_HIDDEN, True)
        bob.await_start()
        bob.let_go()
        process.communicate()
        async with page.expect_event("requestfailed"):
            await page.evaluate(SET_HIDDEN, False)
        # One more, by which time the first has been dealt with.
        await page.wait_for_event("requestfailed")
        await expect(page.locator("#report h3")).to_have_text(["Agreed · 1"])
        await expect(page.locator(".verdict")).to_contain_text("Completed")
        await expect(page.get_by_text("Connection lost")).to_be_hidden()


def test_a_pause_holds_the_turn_and_everyone_then_answers_the_moderator(desk):
    ann, bob = desk.agent("ann", block(FINDING), block()), desk.agent("bob", block(), gated(AGREE), block())
    process = desk.start("review", ann, bob, "--rounds", "2", "--no-page")
    bob.await_start()
    desk.world.engine.run(moderating.pause, desk.room.id)
    desk.world.engine.run(moderating.post, desk.room.id, "What about leap seconds?")
    bob.let_go()
    read_until(process, "The room is paused")
    assert (len(ann.calls), desk.room.held) == (1, 1)
    desk.world.engine.run(moderating.resume, desk.room.id)
    assert "1 agreed" in process.communicate()[0]
    assert [len(it.calls) for it in (ann, bob)] == [2, 3]
    assert all("What about leap seconds?" in it.prompts[-1] for it in (ann, bob))


@pytest.mark.parametrize("to", ["ann", "user"])
def test_an_answer_is_kept_when_the_turn_is_taken_from_its_writer(desk, to):
    ann, bob = desk.agent("ann", block(FINDING), block()), desk.agent("bob", block(), gated(AGREE))
    process = desk.start("review", ann, bob, "--no-page")
    bob.await_start()
    desk.world.engine.run(moderating.assign_turn, desk.room.id, to)
    bob.let_go()
    if to == "user":
        read_until(process, "waiting for you")
        process.send_signal(signal.SIGINT)
        process.wait()
        process = desk.start("review", "--resume", desk.room.id)
        bob.follow(block())
    assert "1 agreed" in process.communicate()[0]
    assert len(ann.calls) == (2 if to == "ann" else 1)


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -9)])
def test_an_interrupted_run_leaves_no_agent_running_and_loses_no_finished_turn(desk, number, status):
    ann, bob = desk.agent("ann", block(FINDING)), desk.agent("bob", gated(""), block(), AGREE)
    process = desk.start("review", ann, bob, env=os.environ | {"TMPDIR": str(desk.folder)})
    bob.await_start()
    read_until(process, "ann answered")
    resume = ("review", "--resume", desk.room.id)
    assert "Another command is running" in desk.run(*resume).err
    process.send_signal(number)
    assert process.wait() == status
    assert (" ".join(resume) in process.stderr.read()) == (number != signal.SIGKILL)
    until(lambda: not bob.is_running)
    desk.world.engine.run(moderating.pause, desk.room.id)
    assert "1 agreed" in desk.run(*resume).out
    assert len(ann.calls) == 1


def test_a_terminal_shows_who_is_thinking_and_a_deleted_room_ends_the_run(desk):
    ann, bob = desk.agent("ann"), desk.agent("bob", gated(""))
    screen, terminal = pty.openpty()
    process = desk.start("review", ann, bob, stderr=terminal)
    os.close(terminal)
    shown = b""
    while not re.search(rb"\r\x1b\[KThinking: bob \ds", shown):
        shown += os.read(screen, 4096)
    bob.await_start()
    moderating.delete(desk.world.engine, desk.room.id, deadline=desk.world.clock() + 60_000)
    while b"was deleted" not in shown:
        shown += os.read(screen, 4096)
    assert (process.wait(), bob.is_running) == (2, False)
    os.close(screen)
