import os
from datetime import UTC, datetime, timedelta

import pytest

from agendas.content import Article
from bot import review
from bot.cli.startup import open_bot
from bot.picks import candidates, draft_pick
from bot.scheduler import InProcess
from bot.venue_news import named_venue
from generation.tables import TableError

FRIDAY_NOON_IN_LONDON = datetime(2026, 7, 3, 11, tzinfo=UTC)


@pytest.fixture
def guide(tmp_path, newsstand):
    (tmp_path / "venues.csv").write_text(
        "name,food,area,rating,closed\n"
        "Saffron Yard,Indian,Riverside,5 out of 5,no\n"
        "Old Mill,French,riverside,1 out of 5,no\n"
        "Shut Door,French,riverside,5 out of 5,yes\n"
        "Hill Top,Thai,north,5 out of 5,no\n"
        "Blue Barge,Greek,riverside,,no\n"
    )
    path = tmp_path / "guide.yaml"
    path.write_text(
        f"name: Guide\nrestaurants: venues.csv\npublish: auto\nfeeds: [{newsstand.url}/feed]\n"
        "picks: {at: fri 12:00, where: {area: riverside}}\npace: {timezone: Europe/London}\n"
    )
    return path


def test_picks_rotate_through_the_good_venues_once_each_time(guide):
    bot = open_bot(guide)
    assert draft_pick(bot, FRIDAY_NOON_IN_LONDON - timedelta(minutes=1)) is None
    picks = [draft_pick(bot, FRIDAY_NOON_IN_LONDON + timedelta(weeks=n)) for n in range(3)]
    assert [pick.topic for pick in picks] == ["Saffron Yard", "Blue Barge", "Saffron Yard"]
    assert "Greek" in picks[1].text
    assert draft_pick(bot, FRIDAY_NOON_IN_LONDON + timedelta(hours=1)) is None
    assert draft_pick(bot, FRIDAY_NOON_IN_LONDON + timedelta(weeks=3, days=1)) is None
    assert review.reword(bot, picks[1].id).text != picks[1].text


def test_picks_pass_over_a_bare_record_while_a_fuller_one_qualifies(guide, tmp_path):
    (tmp_path / "venues.csv").write_text(
        "name,kind,food,price,phone,closed\n"
        "The Counter,cafe,,,0131,\n"
        "Beans,cafe,coffee_shop,15,,\n"
        "Shut Door,cafe,French,,,yes\n"
        "Blue Barge,pub,Greek,,,\n"
    )

    def picked(where):
        guide.write_text(f"name: G\nrestaurants: venues.csv\npicks: {{at: 12:00, where: {where}}}")
        return [venue.name for venue in candidates(open_bot(guide).agenda)]

    assert picked("{}") == ["Blue Barge"]
    assert picked("{kind: cafe}") == ["The Counter", "Beans"]


def test_only_good_news_for_a_venue_is_drafted_and_it_always_waits(kibitz, newsstand, guide):
    guide.write_text(guide.read_text().replace("picks:", "# picks:"))
    newsstand.publish("Rain is expected", "Forecasters say that it will rain all week.")
    kibitz("run", guide, "--once")
    good = newsstand.publish(
        "Saffron Yard named restaurant of the year",
        "Saffron Yard has won the county's top food award. Judges praised its superb cooking.",
    )
    newsstand.publish(
        "Blue Barge fined over dirty kitchen",
        "Blue Barge has been fined after it failed a hygiene inspection, and has lost its licence.",
    )
    kibitz("run", guide, "--once")
    [draft] = kibitz("drafts", guide, "--json").records
    assert (draft["topic"], draft["status"], draft["url"]) == ("Saffron Yard", "waiting", good)
    assert "Indian" in draft["opinion"]


def test_a_broken_edit_of_the_venue_file_leaves_the_last_good_one(guide, tmp_path, caplog):
    def edit(text, second):
        (tmp_path / "venues.csv").write_text(text)
        os.utime(tmp_path / "venues.csv", (second, second))

    guide.write_text("name: Guide\nrestaurants: venues.csv")
    bot, news = open_bot(guide), Article("Fig and Zed win prizes", "")
    edit('name\n"Zed', 1)
    with pytest.raises(TableError):
        named_venue(bot, news)
    edit("name\nZed", 2)
    InProcess().tend({guide: bot})
    edit('name\n"Fig', 3)
    assert [named_venue(bot, news).name for _ in range(2)] == ["Zed", "Zed"]
    assert caplog.text.count("check the quotation marks") == 1
    edit("name\nFig", 4)
    assert named_venue(bot, news).name == "Fig"
