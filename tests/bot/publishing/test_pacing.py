from datetime import UTC, datetime, timedelta

import pytest

from agendas.timing import Pace
from bot.delivery import controls
from bot.delivery.outbox import deliver
from bot.delivery.pacing import is_quiet
from tests.bot.publishing.drafting import add_draft, bot_with, results, statuses

NOON = datetime(2026, 7, 1, 12, tzinfo=UTC)


def after(hours):
    return NOON + timedelta(hours=hours)


def sent_at(bot, hours, channel="webhook"):
    """The hours, of those given, at which a post went out; twice for two posts."""
    return [
        hour
        for hour in hours
        for event in results(deliver(bot, after(hour)))
        if event == (channel, "sent")
    ]


@pytest.mark.parametrize(
    ("quiet", "utc", "expected"),
    [
        ("22:30-07:00", "2026-07-01 21:29", False),
        ("22:30-07:00", "2026-07-01 21:30", True),
        ("22:30-07:00", "2026-07-01 06:00", False),
        ("22:30-07:00", "2026-01-01 06:59", True),
        ("12:00-14:00", "2026-01-01 13:00", True),
        ("12:00-14:00", "2026-01-01 23:00", False),
    ],
)
def test_quiet_hours_follow_the_operators_clock(quiet, utc, expected):
    pace = Pace(quiet=quiet, timezone="Europe/London")
    assert is_quiet(pace, datetime.fromisoformat(f"{utc}Z")) is expected


def test_gap_cap_and_quiet_hours(db, webhook):
    pace = {"per_day": 3, "gap": "90m", "quiet": "13:00-17:00", "timezone": "UTC"}
    bot = bot_with(db, webhook, pace=pace)
    for _ in range(5):
        add_draft(bot, at=NOON)
    assert sent_at(bot, [0, 0, 2, 4, 5, 6, 7, 9, 23, 24.1, 24.2]) == [0, 5, 7, 24.1]


def test_a_channel_that_was_down_catches_up_without_a_burst(db, atom, webhook):
    bot = bot_with(db, atom, webhook, pace={})
    for _ in range(4):
        add_draft(bot, at=NOON)
    webhook.faults = [403] * 4
    assert sent_at(bot, [0, 1, 2, 3], "atom") == [0, 1, 2, 3]
    assert sent_at(bot, [9, 9.1, 9.6, 9.7, 20, 21]) == [9, 9.6, 20, 21]
    assert statuses(bot) == ["published"] * 4


def test_a_post_that_always_fails_makes_way(db, webhook):
    bot = bot_with(db, webhook)
    add_draft(bot, "First.", at=NOON), add_draft(bot, "Second.", at=NOON, url="")
    webhook.faults = [500] * 4
    assert sent_at(bot, [0] * 6) == [0]
    assert webhook.texts == ["Second."]


def test_stale_drafts_expire_even_while_paused(db, webhook):
    bot = bot_with(db, webhook)
    add_draft(bot, at=NOON), add_draft(bot, at=NOON)
    add_draft(bot, at=NOON, status="waiting"), add_draft(bot, at=after(2))
    webhook.faults = [403]
    deliver(bot, NOON)
    controls.pause(bot, NOON)
    deliver(bot, after(49))
    assert statuses(bot) == ["expired", "expired", "expired", "approved"]


def test_notify_speaks_on_arrival_and_before_expiry(db, webhook):
    bot = bot_with(db, notify=webhook.url)
    add_draft(bot, at=NOON, status="waiting")
    assert sent_at(bot, [0, 0.1], "notify") == [0]
    add_draft(bot, at=NOON, status="waiting")
    assert sent_at(bot, [0.5, 1.1, 3, 35, 36, 40, 50], "notify") == [1.1, 36]
    assert webhook.texts[-1] == (
        "Automated notice from Riverside. "
        "2 drafts are waiting for review; the oldest expires in 12 hours."
    )


def test_notify_is_retried_and_reports_a_held_send_once(db, webhook, discord):
    bot = bot_with(db, discord, notify=webhook.url)
    add_draft(bot, at=NOON)
    discord.faults, webhook.faults = [500], [500]
    assert sent_at(bot, [0, 0.1, 5], "notify") == [0.1]
    assert "1 send needs your attention" in webhook.texts[0]
