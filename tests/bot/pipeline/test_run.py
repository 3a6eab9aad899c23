"""The main job through the command line, with the real models."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import feedparser
import pytest

from bot import models
from bot.cli.startup import open_bot
from bot.drafting import handle_new_articles
from bot.errors import BotError
from bot.feeds.polling import poll


def test_from_feed_to_one_post_on_each_channel(kibitz, newsstand, town, town_agenda):
    links = {name: newsstand.publish(*story) for name, story in town.items()}
    newsstand.publish("Bike lanes opened", "Cycling grew.", date="Mon, 01 Jan 2001 09:00:00 GMT")
    agenda = town_agenda()
    kibitz("run", agenda, "--once")

    [status] = kibitz("status", agenda, "--json").records
    assert status["outcomes"] == {"drafted": 4, "off_topic": 2, "sensitive": 1, "too_old": 1}
    assert [story["url"] for story in status["sensitive"]] == [links["collision"]]
    drafts = {draft["url"]: draft for draft in kibitz("drafts", agenda, "--json").records}
    expected = {"bike-lanes": 2, "high-street": -2, "coal-plant": 1, "coal-mine": -1}
    assert {name: drafts[links[name]]["sentiment"] for name in expected} == expected
    assert links["coins"].removeprefix(newsstand.url) not in newsstand.fetched
    assert links["coal-mine"].removeprefix(newsstand.url) in newsstand.fetched
    assert not newsstand.posted

    chosen = drafts[links["coal-plant"]]
    assert chosen["text"].startswith(chosen["opinion"])
    assert chosen["text"].endswith(chosen["url"])
    kibitz("approve", agenda, chosen["id"])
    for _ in range(2):
        assert "no new articles" in kibitz("run", agenda, "--once").out
    assert [(post["text"], post["automated"]) for post in newsstand.posted] == [
        (chosen["text"], True)
    ]
    [entry] = feedparser.parse(agenda.with_suffix(".atom").read_bytes()).entries
    assert entry.link == chosen["url"]
    assert len(kibitz("drafts", agenda, "--json", "--all").records) == 4
    assert "is published" in kibitz("reject", agenda, chosen["id"], code=1).err


def test_auto_holds_the_first_fetch_and_a_dry_run_changes_nothing(
    kibitz, newsstand, town, town_agenda
):
    newsstand.publish(*town["bike-lanes"])
    agenda = town_agenda("publish: auto")
    kibitz("run", agenda, "--once")
    assert "first fetch" in kibitz("drafts", agenda, "--json").records[0]["held_because"]

    newsstand.publish(*town["coal-mine"])
    rehearsal = kibitz("run", agenda, "--dry-run").out
    assert not newsstand.posted
    assert not agenda.with_suffix(".atom").exists()
    assert len(kibitz("drafts", agenda, "--json", "--all").records) == 1
    kibitz("run", agenda, "--once")
    [post] = newsstand.posted
    assert post["text"] in rehearsal


def test_a_shared_feed_is_fetched_once_and_is_backlog_to_a_newcomer(
    kibitz, newsstand, town, town_agenda
):
    newsstand.publish(*town["coins"])
    first = town_agenda()
    kibitz("run", first, "--once")
    newsstand.publish(*town["bike-lanes"])
    second = town_agenda("publish: auto", name="Drivers", stance="against")
    kibitz("run", first, second, "--once")
    assert newsstand.fetched.count("/feed") == 2
    [ours], [theirs] = (kibitz("drafts", path, "--json").records for path in (first, second))
    assert (ours["sentiment"], theirs["sentiment"], theirs["status"]) == (2, -1, "waiting")
    assert "has no draft" in kibitz("approve", first, theirs["id"], code=1).err


def test_one_story_in_two_feeds_gets_one_draft(kibitz, newsstand, town, town_agenda):
    for feed in ("/a", "/b"):
        newsstand.publish(*town["coal-mine"], feed=feed)
    agenda = town_agenda(feeds=("/a", "/b", "/missing"))
    kibitz("run", agenda, "--once")
    [status] = kibitz("status", agenda, "--json", code=1).records
    assert status["outcomes"] == {"drafted": 1, "duplicate": 1}
    assert ["404" in feed["problem"] for feed in status["feeds"]] == [False, False, True]


def test_two_drafters_at_once_handle_an_article_once(newsstand, town, town_agenda):
    newsstand.publish(*town["coal-mine"])
    bot, now = open_bot(town_agenda()), datetime.now(UTC)
    poll(bot.db, bot.agenda.feeds, now)
    with ThreadPoolExecutor() as pool:
        tallies = list(pool.map(lambda _: handle_new_articles(bot, bot.agenda.feeds, now), "ab"))
    assert sorted(tally.outcomes.total() for tally in tallies) == [0, 1]


def test_articles_wait_while_a_model_is_missing(kibitz, newsstand, town, town_agenda):
    def unavailable():
        raise BotError("no model")

    newsstand.publish(*town["coal-mine"])
    agenda = town_agenda()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(models, "reader", unavailable)
        assert "no model" in kibitz("run", agenda, "--once", code=1).err
    assert "1 drafted" in kibitz("run", agenda, "--once").out


def modules_after(*arguments):
    script = "import atexit, sys; from bot.cli.main import main\n"
    script += "atexit.register(lambda: print(*sys.modules)); main()"
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())


def test_help_and_an_idle_run_import_nothing_heavy(kibitz, newsstand, town, town_agenda):
    heavy = {"torch", "spacy", "gensim", "onnxruntime", "rasa_sdk", "trafilatura"}
    assert not modules_after("--help") & {*heavy, "sqlalchemy", "pydantic", "numpy", "httpx"}
    newsstand.publish(*town["coins"])
    agenda = town_agenda()
    kibitz("run", agenda, "--once")
    assert not modules_after("run", agenda, "--once") & heavy
