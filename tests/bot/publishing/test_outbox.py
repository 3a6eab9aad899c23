import logging
from datetime import timedelta

import feedparser
import pytest

from bot import review
from bot.channels.checking import check_channels
from bot.channels.webhook import WebhookChannel
from bot.delivery import controls
from bot.delivery.controls import Settlement
from bot.delivery.outbox import deliver, sending_lock
from bot.delivery.overview import deliveries, overview
from bot.errors import BotError
from bot.store.base import Row
from bot.store.copying import throwaway_copy
from tests.bot.publishing.drafting import (
    LINK,
    add_draft,
    bot_with,
    crash_in_mid_send,
    drafts,
    now,
    results,
    statuses,
)
from tests.bot.publishing.fakes import SECRET

MINUTE = timedelta(minutes=1)


def test_an_approved_draft_reaches_each_channel_once(db, atom, webhook):
    bot = bot_with(db, atom, webhook)
    add_draft(bot, status="waiting", decided_at=None)
    number = add_draft(bot)
    assert results(deliver(bot, now())) == [("atom", "sent"), ("webhook", "sent")]
    assert deliver(bot, now()) == []
    [request] = webhook.requests
    expected = {
        "id": number,
        "text": f"Good news for cycling. {LINK}",
        "url": LINK,
        "automated": True,
    }
    assert expected.items() <= request.data.items()
    assert [entry.link for entry in feedparser.parse(atom["path"]).entries] == [LINK]
    assert statuses(bot) == ["waiting", "published"]


def test_without_a_channel_an_approved_draft_stays_approved(db):
    bot = bot_with(db)
    add_draft(bot)
    assert deliver(bot, now()) == []
    assert statuses(bot) == ["approved"]


def test_a_dry_run_shows_what_a_real_one_sends_and_touches_nothing(
    db, data_folder, atom, webhook, other_hook, discord, mastodon, bluesky
):
    channels, moment = (atom, webhook, discord, mastodon, bluesky), now()
    bot = bot_with(db, *channels, notify=other_hook.url, pace={"gap": "1h"})
    for status in ("approved", "approved", "waiting"):
        add_draft(bot, status=status)
    with throwaway_copy(db) as copy:
        rehearsal = bot_with(copy, *channels, notify=other_hook.url, pace={"gap": "1h"})
        events = deliver(rehearsal, moment, dry_run=True)
    assert [event.result for event in events] == ["would send"] * 6
    assert not any(fake.sends for fake in (*channels[1:], other_hook))
    assert not atom["path"].parent.exists() and not (data_folder / "sessions").exists()

    deliver(bot, moment)
    shown = {event.channel: event.payload for event in events}
    assert [shown["webhook"], shown["discord"]] == [webhook.sends[0].data, discord.sends[0].data]
    assert [shown["mastodon"]["status"]] == mastodon.texts
    assert [shown["bluesky"]["record"]["facets"]] == [p["facets"] for p in bluesky.posts.values()]
    assert shown["notify"] == other_hook.sends[0].data


def test_pause_stops_a_round_that_is_under_way(db, webhook, monkeypatch):
    bot = bot_with(db, webhook)
    add_draft(bot), add_draft(bot)
    with monkeypatch.context() as patch:
        patch.setattr(WebhookChannel, "connect", lambda _: controls.pause(bot, now()))
        deliver(bot, now())
    assert deliver(bot, now()) == [] and not webhook.requests
    assert overview(bot, now()).paused_at
    controls.resume(bot)
    deliver(bot, now())
    assert len(webhook.requests) == 2


def test_only_one_process_sends(db, webhook):
    bot = bot_with(db, webhook)
    add_draft(bot)
    with sending_lock(bot, wait=False):
        assert deliver(bot, now()) == []


def test_what_auto_approved_waits_again_under_review(db, webhook):
    automatic = bot_with(db, webhook, publish="auto")
    add_draft(automatic, decided_at=None), add_draft(automatic, decided_at=None)
    webhook.faults = [429]
    deliver(automatic, now())
    assert statuses(automatic) == ["sending", "approved"]
    deliver(bot_with(db, webhook), now() + 60 * MINUTE)
    assert statuses(automatic) == ["waiting", "waiting"] and not webhook.posts


@pytest.mark.parametrize("platform", ["webhook", "mastodon", "bluesky"])
@pytest.mark.parametrize("fault", [500, "500 after success", "hang-up after success"])
def test_an_unknown_send_ends_as_one_post(db, request, atom, platform, fault):
    fake = request.getfixturevalue(platform)
    bot = bot_with(db, fake, atom)
    add_draft(bot, "Lanes & <b>more</b>, says “@mayor”.")
    fake.faults = [fault]
    assert results(deliver(bot, now())) == [(platform, "unknown"), ("atom", "sent")]
    assert results(deliver(bot, now() + 2 * MINUTE)) == [(platform, "sent")]
    assert len(fake.posts) == 1 and statuses(bot) == ["published"]
    assert len({send.body for send in fake.sends}) == 1


def test_a_timeout_is_unknown_and_mastodon_gets_time_to_finish(db, mastodon, monkeypatch):
    bot = bot_with(db, mastodon)
    add_draft(bot)
    mastodon.faults, mastodon.stall = ["late"], 30
    monkeypatch.setattr("bot.channels.base.TIMEOUT_SECONDS", 1)
    assert results(deliver(bot, now())) == [("mastodon", "unknown")]
    deliver(bot, now())
    assert len(mastodon.sends) == 1


def test_an_earlier_post_with_the_same_words_is_not_taken_for_this_one(db, mastodon):
    bot = bot_with(db, mastodon)
    add_draft(bot), add_draft(bot)
    mastodon.faults = [None, 500]
    deliver(bot, now())
    deliver(bot, now() + 2 * MINUTE)
    assert len(mastodon.posts) == 2


@pytest.mark.parametrize(
    ("settlement", "sends", "status"),
    [("sent", 1, "published"), ("resend", 2, "published"), ("drop", 1, "waiting")],
)
def test_discord_cannot_be_asked_so_the_operator_settles(db, discord, settlement, sends, status):
    bot = bot_with(db, discord)
    number = add_draft(bot)
    discord.faults = [502]
    assert results(deliver(bot, now())) == [("discord", "held")]
    assert deliver(bot, now() + 60 * MINUTE) == []
    assert [(row.draft_id, row.state) for row in overview(bot, now()).stuck] == [(number, "held")]
    controls.settle(bot, number, Settlement(settlement))
    deliver(bot, now())
    assert (len(discord.sends), statuses(bot)) == (sends, [status])
    with pytest.raises(BotError, match="no held send"):
        controls.settle(bot, number, Settlement.RESEND)


def test_a_crash_in_mid_send_is_held_if_the_receiver_keeps_no_keys(db, webhook):
    bot = bot_with(db, webhook.settings | {"idempotent": False})
    add_draft(bot)
    crash_in_mid_send(bot, WebhookChannel, arrives=False)
    assert results(deliver(bot, now())) == [("webhook", "held")]
    assert not webhook.requests


@pytest.mark.parametrize("platform", ["discord", "mastodon", "bluesky"])
def test_a_rate_limit_is_waited_out(db, request, platform):
    fake = request.getfixturevalue(platform)
    bot = bot_with(db, fake)
    add_draft(bot)
    fake.faults = [429]
    deliver(bot, now())
    asked = len(fake.requests)
    assert deliver(bot, now() + 9 * MINUTE) == [] and len(fake.requests) == asked
    assert results(deliver(bot, now() + 11 * MINUTE)) == [(platform, "sent")]


def test_a_deleted_discord_webhook_is_left_alone_until_resume(db, discord):
    bot = bot_with(db, discord)
    add_draft(bot)
    discord.faults = [404]
    deliver(bot, now())
    deliver(bot, now() + 600 * MINUTE)
    assert len(discord.requests) == 1
    assert "404" in overview(bot, now()).channels["discord"]
    controls.resume(bot)
    assert results(deliver(bot, now())) == [("discord", "sent")]


def test_an_unreachable_discord_is_retried_not_held(db, discord):
    bot = bot_with(db, discord)
    number = add_draft(bot)
    discord.close()
    assert results(deliver(bot, now())) == [("discord", "failed")]
    assert deliveries(bot, [number])[number][0].state == "pending"


def test_a_refused_draft_goes_back_to_the_operator_and_blocks_nothing(db, mastodon):
    bot = bot_with(db, mastodon)
    number, _ = add_draft(bot, "Long. " * 90), add_draft(bot)
    deliver(bot, now())
    assert statuses(bot) == ["waiting", "published"]
    assert drafts(bot)[0].held_because == "mastodon: it is 564 long there, and the limit is 500"
    review.edit(bot, number, "Short.")
    review.approve(bot, [number], now())
    deliver(bot, now())
    assert mastodon.texts[1:] == ["Short."]


def test_removing_one_of_two_hooks_does_not_send_its_posts_to_the_other(db, webhook, other_hook):
    bot = bot_with(db, webhook, other_hook, other_hook)
    add_draft(bot)
    webhook.faults = [403]
    assert results(deliver(bot, now())) == [("webhook-1", "failed"), ("webhook-2", "sent")]
    deliver(bot_with(db, other_hook), now())
    assert len(other_hook.requests) == 1 and statuses(bot) == ["published"]


def test_a_corrected_address_gets_the_posts_that_were_waiting(db, atom, webhook):
    wrong = bot_with(db, atom, {"type": "webhook", "url": "${KIBITZ_MISSPELT}"})
    add_draft(wrong)
    assert "KIBITZ_MISSPELT is not set" in deliver(wrong, now())[1].detail
    assert results(deliver(bot_with(db, atom, webhook), now())) == [("webhook", "sent")]


def test_retract_deletes_wherever_it_can(db, atom, webhook, discord, mastodon, bluesky, slack):
    bot = bot_with(db, atom, webhook, discord, mastodon, bluesky, slack)
    number = add_draft(bot)
    mastodon.faults, slack.faults = ["500 after success"], [429]
    deliver(bot, now())
    assert dict(results(controls.retract(bot, number))) == {
        **dict.fromkeys(("atom", "bluesky", "discord", "mastodon"), "deleted"),
        "slack": "cancelled",
        "webhook": "not deleted",
    }
    assert deliver(bot, now() + 60 * MINUTE) == []
    assert not (discord.posts or mastodon.posts or bluesky.posts or slack.posts)
    assert feedparser.parse(atom["path"]).entries == [] and statuses(bot) == ["retracted"]
    with pytest.raises(BotError, match="is approved"):
        controls.retract(bot, add_draft(bot))


@pytest.mark.parametrize("fault", [400, 401, 500, "hang-up after success", None])
def test_secrets_are_in_no_log_report_or_row(
    db, caplog, webhook, discord, mastodon, bluesky, fault
):
    caplog.set_level(logging.DEBUG)
    fakes = (webhook, discord, mastodon, bluesky)
    bot = bot_with(db, *fakes, notify=webhook.settings["url"])
    add_draft(bot), add_draft(bot, status="waiting")
    for fake in fakes:
        fake.faults = [fault] * 2
    said = [deliver(bot, now()), check_channels(bot, bool)]
    with db.reading() as session:
        rows = [session.execute(table.select()).all() for table in Row.metadata.tables.values()]
    everything = repr([said, caplog.text, [tuple(row) for table in rows for row in table]])
    assert all(fake.sends for fake in fakes)
    assert not [secret for secret in (SECRET, *bluesky.tokens) if secret in everything]


def test_a_refused_retry_does_not_prove_that_nothing_was_posted(db, webhook):
    bot = bot_with(db, webhook)
    add_draft(bot)
    webhook.faults = ["500 after success", 400]
    deliver(bot, now())
    assert results(deliver(bot, now())) == [("webhook", "held")]
    assert (len(webhook.posts), statuses(bot)) == (1, ["sending"])


def test_retract_does_not_claim_a_post_that_is_at_the_channels_old_address(db, atom, tmp_path):
    bot, moved = bot_with(db, atom), atom | {"path": tmp_path / "moved.xml"}
    number = add_draft(bot)
    deliver(bot, now())
    assert results(controls.retract(bot_with(db, moved), number)) == [("atom", "not deleted")]
    atom["path"].rename(moved["path"])
    assert results(controls.retract(bot_with(db, moved), number)) == [("atom", "deleted")]
    assert feedparser.parse(moved["path"]).entries == []


def test_retract_does_not_claim_a_message_that_another_discord_webhook_sent(
    db, discord, monkeypatch
):
    bot = bot_with(db, {"type": "discord", "url": "${DISCORD_HOOK}"})
    monkeypatch.setenv("DISCORD_HOOK", discord.settings["url"])
    number = add_draft(bot)
    deliver(bot, now())
    monkeypatch.setenv("DISCORD_HOOK", f"{discord.url}/api/webhooks/2/{SECRET}")
    assert results(controls.retract(bot, number)) == [("discord", "not deleted")]
    assert len(discord.posts) == 1
    monkeypatch.setenv("DISCORD_HOOK", discord.settings["url"])
    assert results(controls.retract(bot, number)) == [("discord", "deleted")]
    assert not discord.posts


def test_a_retracted_post_is_not_listed_as_stuck(db, atom, webhook):
    bot = bot_with(db, atom, webhook)
    number = add_draft(bot)
    webhook.faults = [400]
    deliver(bot, now())
    assert len(overview(bot, now()).stuck) == 1
    controls.retract(bot, number)
    assert overview(bot, now()).stuck == []


@pytest.mark.parametrize(("fault", "result"), [(403, "failed"), (500, "held")])
def test_a_hook_that_takes_a_removed_ones_name_does_not_post_twice(
    db, webhook, other_hook, fault, result
):
    bot = bot_with(db, webhook, other_hook.settings | {"name": "spare"})
    add_draft(bot)
    webhook.faults = [fault]
    deliver(bot, now())
    assert results(deliver(bot_with(db, other_hook), now())) == [("webhook", result)]
    assert len(other_hook.requests) == 1
