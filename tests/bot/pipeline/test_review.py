from datetime import UTC, datetime, timedelta

import pytest

from agendas.content import ContentElement, News, Reading
from agendas.loading import load_agenda
from bot import review
from bot.cli.startup import open_bot
from bot.errors import BotError
from bot.feeds.archive import prune
from bot.holding import reason_to_hold


@pytest.fixture
def agenda(kibitz, newsstand, town, town_agenda):
    newsstand.publish(*town["coal-mine"])
    newsstand.publish(*town["coins"])
    path = town_agenda()
    kibitz("run", path, "--once")
    return path


def only_draft(kibitz, agenda):
    [draft] = kibitz("drafts", agenda, "--json", "--all").records
    return draft


def test_why_by_number_link_or_headline(kibitz, newsstand, agenda):
    [found] = kibitz("why", agenda, 1, "--json").records
    assert found["xor"] == "against coal ⊕ good news for it → negative (-1)"
    assert "coal" in found["matches"][0]["words"]
    assert "coal" in found["matches"][0]["evidence"]
    assert kibitz("why", agenda, found["url"] + "?utm_source=x", "--json").records == [found]
    assert "off_topic" in kibitz("why", agenda, "roman", "museum").out
    assert "no article" in kibitz("why", agenda, "%", code=1).err


def test_a_correction_rewrites_the_draft_and_can_be_exported(kibitz, town, agenda):
    before = only_draft(kibitz, agenda)
    kibitz("approve", agenda, 1)
    kibitz("correct", agenda, 1, "bad")
    after = only_draft(kibitz, agenda)
    assert (after["sentiment"], after["status"]) == (1, "waiting")
    assert after["opinion"] != before["opinion"]

    kibitz("correct", agenda, 1, "off_topic")
    assert only_draft(kibitz, agenda)["status"] == "rejected"
    [line] = kibitz("corrections", agenda).records
    assert (line["title"], line["topic"], line["label"]) == (
        town["coal-mine"][0],
        "coal",
        "off_topic",
    )


def test_a_draft_can_be_reworded_and_explained_after_pruning(kibitz, db, agenda):
    before = only_draft(kibitz, agenda)
    assert prune(db, datetime.now(UTC)) == 2
    kibitz("reword", agenda, 1)
    after = only_draft(kibitz, agenda)
    assert after["opinion"] != before["opinion"]
    assert after["sentiment"] == before["sentiment"]
    assert "good for coal" in kibitz("why", agenda, 1).out
    assert "no new articles" in kibitz("run", agenda, "--once").out


def test_approval_is_all_or_none_and_only_for_the_words_seen(kibitz, agenda):
    kibitz("approve", agenda, 1, 99, code=1)
    before = only_draft(kibitz, agenda)
    assert before["status"] == "waiting"
    assert "too long" in kibitz("edit", agenda, 1, "word " * 2000, code=1).err
    kibitz("edit", agenda, 1, "[b]Not here.[/b]")
    assert "[b]Not here.[/b]" in kibitz("drafts", agenda).out
    bot, now = open_bot(agenda), datetime.now(UTC)
    with pytest.raises(BotError, match="changed since"):
        review.approve(bot, [1], now, seen=before["text"])
    with pytest.raises(BotError, match="stale"):
        review.approve(bot, [1], now + timedelta(days=3))


@pytest.mark.parametrize(
    ("matches", "hardship", "cause"),
    [
        ({"coal": "bad"}, False, ""),
        ({"coal": "bad"}, True, "hardship"),
        ({"cycling": "bad"}, True, ""),
        ({"cycling": "unsure"}, False, "unclear"),
        ({"cycling": "good", "coal": "good"}, False, "opposite"),
        ({"cycling": "good", "coal": "bad"}, False, ""),
    ],
)
def test_what_always_waits_for_review(town_agenda, matches, hardship, cause):
    elements = tuple(ContentElement(topic, News(news), 0.9) for topic, news in matches.items())
    reading = Reading(elements, hardship=hardship)
    reason = reason_to_hold(load_agenda(town_agenda()), reading, backlog=False)
    assert cause in reason
    assert bool(reason) == bool(cause)
