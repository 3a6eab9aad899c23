import base64
import re
import subprocess
import sys
import time

import feedparser
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.channels.base import Outgoing
from bot.channels.checking import check_channels
from bot.channels.fitting import fits, lengths
from bot.channels.roster import Roster
from bot.channels.webhook import signature_headers
from bot.delivery.outbox import deliver
from tests.bot.publishing.drafting import LINK, add_draft, agenda_with, bot_with, now, results

NOWHERE = "http://127.0.0.1:9"
MASTODON = {"type": "mastodon", "server": NOWHERE, "token": "${UNSET}"}
BLUESKY = {"type": "bluesky", "server": NOWHERE, "handle": "a.test", "password": "${UNSET}"}
DISCORD = {"type": "discord", "url": "${UNSET}"}
SLACK = {"type": "slack", "url": "${UNSET}"}
FAMILY = "👩‍👩‍👧‍👦"  # one grapheme, 25 bytes
QUOTED = "“@everyone <!channel> <@1> #scam **b** [a](https://evil.example) & :x:”"


def composed(settings, text, own=()):
    [channel] = Roster(agenda_with(settings))
    return channel.compose(Outgoing(text, frozenset(own), url=LINK, title="Lanes"), now())


@pytest.mark.parametrize(
    ("settings", "text", "used", "limit"),
    [
        (MASTODON, f"{FAMILY} {LINK}/{'x' * 400}", 25, 500),
        (MASTODON, f"See {LINK}.", 28, 500),
        (MASTODON, f"http://127.0.0.1/{'x' * 83}", 100, 500),
        (MASTODON, "@a #b", 6, 500),
        (BLUESKY, f"é {LINK}", 32, 300),
        (BLUESKY, FAMILY * 200, 500, 300),
        (BLUESKY, f"{LINK}/{'x' * 400}", 41, 300),
        (DISCORD, "*😀", 4 + len("\n-# Automated post by Riverside, a bot."), 2000),
        (SLACK, "<", 4 + len("\nAutomated post by Riverside, a bot."), 4000),
    ],
)
def test_each_platform_counts_in_its_own_way(settings, text, used, limit):
    assert lengths(agenda_with(settings), text) == [(settings["type"], used, limit)]


def test_a_text_must_fit_every_channel_or_the_default():
    both = agenda_with(MASTODON, BLUESKY)
    assert fits(both, "x" * 300) and not fits(both, "x" * 301)
    assert fits(agenda_with(), "x" * 500) and not fits(agenda_with(), "x" * 501)


def test_with_nothing_to_send_no_sdk_is_imported():
    script = f"""
import sys
from tests.bot.publishing.drafting import *
from bot.channels.fitting import fits
from bot.delivery.outbox import deliver
from bot.store.database import Database
bot = bot_with(Database.open(), *{[MASTODON, BLUESKY, DISCORD]})
assert fits(bot.agenda, "Hello") and deliver(bot, now()) == []
print(sorted({{"mastodon", "atproto_client", "httpx", "requests"}} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


@given(
    st.lists(
        st.sampled_from(
            ["@", "#", "＃", "a", "é", " ", "\n", "”", "“", ".", "\x00", "http://", "/"]
        )
    )
)
def test_nothing_quoted_becomes_a_mention_tag_or_link(pieces):
    text = f"Yes. “{''.join(pieces)}” {LINK}"
    status = composed(MASTODON, text)["status"]
    assert status.endswith(f"” {LINK}")
    assert not re.search(r"[@#＃]\w|http://[\w/]", status)
    [facet] = composed(BLUESKY, text)["record"]["facets"]
    assert facet["features"][0]["uri"] == LINK


def test_discord_and_slack_show_markup_as_text():
    discord, slack = (composed(settings, f"{QUOTED} {LINK}_a") for settings in (DISCORD, SLACK))
    assert discord["allowed_mentions"] == {"parse": []}
    assert discord["content"].replace("\u200b", "·") == (
        r"“@·everyone \<!channel\> \<@·1\> \#scam \*\*b\*\* \[a\](https:·//evil.example) & \:x:”"
        f" {LINK}_a\n-# Automated post by Riverside, a bot."
    )
    assert slack["mrkdwn"] is False
    assert slack["text"].startswith("“@\u200beveryone &lt;!channel&gt; &lt;@\u200b1&gt;")


def test_a_link_cannot_smuggle_a_mention_and_keeps_its_end():
    url = "https://a.example/@ann/Made_in_U.S.?x=,@admin."
    status = composed(MASTODON, f"Yes. {url}", own=[url])["status"]
    assert status == "Yes. https://a.example/@ann/Made_in_U.S.?x=,%40admin%2E"


def test_only_the_operators_tags_are_live(db, mastodon):
    bot = bot_with(db, mastodon, points=["Ride on #SafeStreets"])
    add_draft(bot, "#SafeStreets #typed #fromfeed “#quoted”", story="So #fromfeed.", url="")
    deliver(bot, now())
    assert mastodon.texts == ["#SafeStreets #typed ♯fromfeed “♯quoted”"]


def test_bluesky_facets_are_in_bytes_and_the_card_has_the_link():
    record = composed(BLUESKY, f"Café {FAMILY} #Bikes {LINK}", own=["#Bikes"])["record"]
    spans = [(f["index"]["byteStart"], f["index"]["byteEnd"]) for f in record["facets"]]
    assert [record["text"].encode()[a:b].decode() for a, b in spans] == ["#Bikes", LINK]
    assert record["embed"]["external"] == {"uri": LINK, "title": "Lanes", "description": ""}


def test_the_signature_matches_the_example_in_the_specification():
    key = base64.b64decode("MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw")
    headers = signature_headers(
        key, "msg_p5jXN8AQM9LWM0D4loKWxJek", 1614265330, b'{"test": 2432232314}'
    )
    assert headers["webhook-signature"] == "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="


def test_the_webhook_signs_the_bytes_that_it_sends(db, webhook):
    bot = bot_with(db, webhook.settings | {"secret": "whsec_a2V5"})
    add_draft(bot, "Café.")
    deliver(bot, now())
    headers, body = webhook.requests[0].headers, webhook.requests[0].body
    signed = signature_headers(
        b"key", headers["idempotency-key"], headers["webhook-timestamp"], body
    )
    assert signed["webhook-signature"] == headers["webhook-signature"]


def test_slack_gets_one_message_a_second(db, slack):
    bot, began = bot_with(db, slack), time.monotonic()
    add_draft(bot), add_draft(bot)
    deliver(bot, now())
    assert len(slack.posts) == 2 and time.monotonic() - began >= 1


def test_the_atom_file_is_valid_and_says_that_it_is_automated(db, atom):
    bot = bot_with(db, atom)
    add_draft(bot, "First."), add_draft(bot, "<script>\x0b&amp;", url="javascript:alert(1)")
    deliver(bot, now())
    feed = feedparser.parse(atom["path"])
    assert (feed.bozo, feed.version, feed.feed.author) == (False, "atom10", "Riverside (bot)")
    assert [entry.title for entry in feed.entries] == ["<script> &amp;", "First."]
    assert feed.entries[0].content[0].type == "text/plain"
    assert 'href="javascript' not in atom["path"].read_text()
    assert feed.entries[1].content[0].value.endswith("Automated post by Riverside, a bot.")


def test_someone_elses_file_is_never_overwritten(db, tmp_path):
    (path := tmp_path / "notes.txt").write_text("Mine.")
    bot = bot_with(db, {"type": "atom", "path": path})
    add_draft(bot)
    assert "not a feed that Kibitz wrote" in deliver(bot, now())[0].detail
    assert path.read_text() == "Mine."


def test_nothing_is_posted_until_the_account_is_marked_as_a_bot(db, mastodon, bluesky):
    mastodon.me["bot"] = False
    bluesky.profile = {"displayName": "Riverside", "labels": {"values": [{"val": "other"}]}}
    bot = bot_with(db, mastodon, bluesky)
    add_draft(bot)
    assert all("not marked as a bot" in event.detail for event in deliver(bot, now()))
    assert [finding.ok for finding in check_channels(bot, lambda _: False)] == [False, False]
    assert not mastodon.sends and not bluesky.sends
    assert [finding.ok for finding in check_channels(bot, lambda _: True)] == [True, True]
    assert results(deliver(bot, now())) == [("mastodon", "sent"), ("bluesky", "sent")]
    assert bluesky.profile["displayName"] == "Riverside"
    assert bluesky.profile["labels"]["values"] == [{"val": "other"}, {"val": "bot"}]


def test_check_reads_the_servers_limit(db, mastodon):
    mastodon.limit = 300
    [finding] = check_channels(bot_with(db, mastodon), bool)
    assert not finding.ok and "max_characters: 300" in finding.message


def test_a_bluesky_session_is_private_reused_refreshed_and_replaced(db, bluesky, data_folder):
    bot = bot_with(db, bluesky)

    def post():
        add_draft(bot)
        assert results(deliver(bot, now())) == [("bluesky", "sent")]
        return bluesky.calls("createSession"), bluesky.calls("refreshSession")

    assert post() == post() == (1, 0)
    [path] = (data_folder / "sessions").iterdir()
    assert path.stat().st_mode & 0o777 == 0o600
    bluesky.tokens.clear()
    assert post() == (2, 0)
    path.write_text("damaged")
    bluesky.token_life = 60
    logins, refreshes = post()
    assert logins == 3 and refreshes > 0


def test_a_wrong_bluesky_password_is_not_tried_at_every_run(db, bluesky):
    bot = bot_with(db, bluesky.settings | {"password": "wrong"})
    add_draft(bot)
    assert "Check the handle and the app password" in deliver(bot, now())[0].detail
    deliver(bot, now())
    assert bluesky.calls("createSession") == 1


def test_approval_does_not_make_a_name_from_the_venue_file_a_mention(db, mastodon):
    bot = bot_with(db, mastodon)
    add_draft(bot, "Fig is near @Pizza. #lunch", opinion="Fig is near @Pizza.", url="")
    deliver(bot, now())
    assert mastodon.texts == ["Fig is near @\u200bPizza. #lunch"]
