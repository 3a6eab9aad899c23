"""The review page in real Chromium: `make test-browser`."""

import os
import re
import shutil
import signal
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from bot.web.access import Access
from tests.bot.web_desk import TOKEN, open_desk

pytestmark = pytest.mark.servers

PHONE = {"viewport": {"width": 340, "height": 700}, "is_mobile": True, "has_touch": True}
PAGES = ("", "/posts", "/articles", "/feeds", "/trends", "/drafts/1")


@pytest.fixture(scope="module")
def chromium():
    assert shutil.which("chromium"), "there is no chromium on PATH"
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser
        browser.close()


@pytest.fixture
def visit(chromium):
    """Opens a page in a browser of its own. A script error or a foreign request fails the test."""
    contexts, faults = [], []

    def open_page(url, **options):
        contexts.append(chromium.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on(
            "console", lambda line: "Content Security" in line.text and faults.append(line.text)
        )
        page.on("request", lambda r: r.url.startswith("http://127.0.0.1:") or faults.append(r.url))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def desk(town_agenda, db):
    with open_desk([town_agenda()], db) as desk:
        yield desk


def card(page, number):
    return page.locator(f"#draft-{number}")


def test_from_feed_to_channel_by_keyboard(visit, town, town_agenda, newsstand):
    for name in ("bike-lanes", "collision"):
        newsstand.publish(*town[name])
    command = [Path(sys.executable).with_name("kibitz"), "serve", town_agenda(), "--port", "0"]
    environment = os.environ | {"KIBITZ_TOKEN": ""}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as server:
        try:
            page = visit(re.search(r"http://127\.0\.0\.1:\d+", server.stderr.readline())[0])
            expect(card(page, 1)).to_contain_text(town["bike-lanes"][0])
            post = card(page, 1).locator(".post")
            first = post.inner_text()
            page.keyboard.type("jw")
            expect(post).not_to_have_text(first)
            page.keyboard.type("c2")
            expect(card(page, 1)).to_contain_text("strongly negative")
            page.keyboard.type("c1")
            expect(card(page, 1)).to_contain_text("strongly positive")
            approved = post.text_content()
            page.keyboard.press("a")
            expect(page.get_by_text("That was the last draft.")).to_be_visible()
            for _ in range(60):
                page.wait_for_timeout(0 if newsstand.posted else 1000)
            assert [sent["text"] for sent in newsstand.posted] == [approved]
            page.reload()
            expect(page.locator("#sensitive")).to_contain_text(town["collision"][0])
        finally:
            server.send_signal(signal.SIGTERM)
        assert server.wait(60) == 0


def test_keys_decide_move_on_and_undo(visit, desk):
    drafts = [desk.draft(title) for title in ("One", "Two", "Three")]
    page = visit(desk.url)
    page.keyboard.press("a")  # only chooses a draft
    expect(card(page, 1)).to_be_focused()
    page.keyboard.down("a")
    expect(card(page, 2)).to_be_focused()
    page.keyboard.down("a")  # still held down
    page.keyboard.up("a")
    page.keyboard.type("4jr")  # 4 corrects only in the open menu
    expect(card(page, 3)).to_contain_text("Rejected")
    assert [desk.stored(d).status for d in drafts] == ["approved", "waiting", "rejected"]
    expect(page).to_have_title("(1) Queue · Town")
    page.keyboard.type("ku")
    expect(page).to_have_title("(2) Queue · Town")
    expect(card(page, 3)).to_be_focused()
    page.keyboard.type("ga")
    page.wait_for_url("**/articles")
    page.keyboard.type("/two\n")
    expect(page.locator(".article-row h2")).to_have_text(["Two"])


def test_editing_counts_as_you_type_and_loses_nothing(visit, desk):
    draft = desk.draft()
    page = visit(desk.url)
    page.keyboard.type("je Hurrah.")
    typed = "What welcome news. Hurrah. https://example.org/news"
    expect(page.locator(".length").first).to_contain_text(f"{len(typed)} /")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".post")).to_have_text(typed)

    page.keyboard.press("e")
    page.locator("textarea").fill("word " * 2000)
    expect(page.locator(".over").first).to_contain_text("too many")
    page.get_by_role("button", name="Approve").click()
    expect(card(page, 1).get_by_role("alert")).to_contain_text("too long")
    expect(page.locator("textarea")).to_have_value(("word " * 2000).strip())
    page.keyboard.press("Escape")
    page.keyboard.press("a")
    expect(card(page, 1)).to_contain_text("Approved")
    assert desk.stored(draft).text == typed


def test_a_lost_connection_is_reported_and_keeps_the_typing(visit, desk):
    desk.draft()
    page = visit(desk.url)
    page.context.set_offline(True)
    page.keyboard.type("je Hurrah.")
    page.keyboard.press("Control+Enter")
    expect(card(page, 1).get_by_role("alert")).to_contain_text("not answering")
    expect(page.locator("textarea")).to_have_value(re.compile("Hurrah"))


def test_a_phone_signs_in_answers_a_story_and_settles_a_send(visit, town_agenda, db):
    with open_desk([town_agenda()], db, Access("127.0.0.1", token=TOKEN)) as desk:
        held = desk.draft(status="sending")
        desk.send(held, "held", reason="it timed out")
        desk.sensitive()
        page = visit(desk.url, **PHONE)
        page.get_by_label("Login token").fill(TOKEN)
        page.get_by_role("button", name="Sign in").tap()
        page.get_by_text("Write an answer").tap()
        expect(page.get_by_label("Your answer")).to_be_focused()
        page.keyboard.type("We are so sorry.")
        page.get_by_role("button", name="Save as a draft").tap()
        expect(page.locator(".post")).to_have_text("We are so sorry. https://example.org/news")
        page.get_by_role("link", name="Posts").tap()
        page.get_by_role("button", name="It is there").tap()
        expect(card(page, held.id)).to_contain_text("Published")
        desk.draft()
        page.get_by_role("link", name="Queue").tap()
        card(page, 2).get_by_role("button", name="Approve").tap()
        expect(card(page, 2).get_by_role("button", name="Undo")).to_be_in_viewport(ratio=1)


def test_it_works_without_its_script(visit, desk):
    draft = desk.draft()
    page = visit(desk.url, java_script_enabled=False)
    page.get_by_label("The post").fill("In my own words.")
    page.get_by_role("button", name="Approve").click()
    expect(page.get_by_text("All caught up")).to_be_visible()
    assert (desk.stored(draft).status, desk.stored(draft).text) == ("approved", "In my own words.")


def test_a_form_on_another_site_cannot_decide(visit, desk, newsstand):
    draft = desk.draft()
    target = f"{desk.url}/a/town/drafts/{draft.id}/reject"
    newsstand.pages["/form"] = f"<html><form method=post action={target}><button>Win</button>"
    page = visit(f"{newsstand.url}/form")
    page.get_by_role("button").click()
    expect(page.get_by_role("heading")).to_have_text("Not allowed")
    assert desk.stored(draft).status == "waiting"


def test_the_chat_follows_its_tab_and_no_other(visit, desk):
    page, other = visit(desk.url), visit(desk.url)
    page.keyboard.type("tAre you a bot? <b>Really</b>\n")
    expect(page.locator("#transcript .bot").first).to_contain_text("bot")
    page.goto(f"{desk.url}/a/town/feeds")
    for each in (page, other):
        each.get_by_role("button", name="Chat", exact=True).click()
    expect(page.locator("#transcript .you")).to_have_text("Are you a bot? <b>Really</b>")
    expect(other.locator("#transcript")).to_be_empty()


@pytest.mark.parametrize("options", [{"color_scheme": "light"}, {"color_scheme": "dark", **PHONE}])
def test_every_page_is_accessible_and_fits_its_screen(visit, desk, options):
    now, long = datetime.now(UTC), "Unbroken" * 20
    desk.draft(long, text=f"{long} https://example.org/{long}", held_because="it is unclear")
    desk.send(desk.draft(status="published", decided_at=now), "sent", attempted_at=now)
    desk.send(desk.draft(status="sending"), "held", reason="it timed out")
    desk.sensitive()
    page = visit(desk.url, **options)
    for path in PAGES:
        page.goto(f"{desk.url}/a/town{path}")
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
        if path == PAGES[-1]:
            page.keyboard.press("t")
        results = Axe().run(page)
        assert results.violations_count == 0, results.generate_report()
