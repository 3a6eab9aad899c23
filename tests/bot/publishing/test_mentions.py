from datetime import timedelta
from types import SimpleNamespace

import pytest

from bot import review
from bot.channels.base import UnavailableError
from bot.channels.mastodon import MastodonChannel
from bot.chat.message import FAILED
from bot.delivery.outbox import deliver
from bot.delivery.overview import overview
from bot.errors import BotError
from bot.mentions import manners
from bot.mentions.answering import answer_mentions
from tests.bot.publishing.drafting import add_draft, bot_with, drafts, now, results, statuses


@pytest.fixture
def chat(monkeypatch):
    """Stands in for the chat, so that a test can make it say the wrong thing."""
    turn = SimpleNamespace(texts=["I am a bot."], about_strangers_content=False, heard=[])

    def reply_to(bot, sender, message, now, public, fits):
        turn.heard.append(message)
        if message == "poison":
            raise RuntimeError
        return SimpleNamespace(texts=[FAILED]) if message == "hard" else turn

    monkeypatch.setattr("bot.chat.conversation.reply_to", reply_to)
    return turn


@pytest.fixture(params=["mastodon", "bluesky"])
def platform(request):
    return request.getfixturevalue(request.param)


def cycle(bot, at=None):
    return answer_mentions(bot, at or now()) + deliver(bot, at or now())


def test_a_mention_goes_through_the_chat_and_is_answered_once_where_it_was_asked(
    db, platform, webhook
):
    bot = bot_with(db, platform, webhook, publish="auto", operator="Riverside Campaign", pace={})
    add_draft(bot)
    cycle(bot)
    platform.mention("Are you a bot?")
    cycle(bot), cycle(bot)
    [_, reply] = platform.posts.values()
    assert "bot" in reply["text"] and "Riverside Campaign" in reply["text"]
    assert len(webhook.posts) == 1


def test_under_review_a_reply_waits(db, chat, platform):
    bot = bot_with(db, platform)
    platform.mention("Hello @friend")
    cycle(bot)
    assert (chat.heard, statuses(bot), platform.texts) == (["Hello"], ["waiting"], [])
    review.approve(bot, [drafts(bot)[0].id], now())
    cycle(bot)
    assert len(platform.posts) == 1


def test_an_edited_reply_must_fit_its_own_channel_alone(db, chat, mastodon, bluesky):
    bot = bot_with(db, mastodon, bluesky)
    mastodon.mention("Hello")
    cycle(bot)
    [reply], longest = drafts(bot), "x" * (500 - len("@ann "))
    review.edit(bot, reply.id, longest)
    with pytest.raises(BotError, match="too long for mastodon"):
        review.edit(bot, reply.id, f"{longest}x")
    with pytest.raises(BotError, match="too long for bluesky"):
        review.edit(bot, add_draft(bot, status="waiting"), longest)
    review.approve(bot, [reply.id], now())
    cycle(bot)
    assert mastodon.texts == [f"@ann {longest}"]


@pytest.mark.parametrize(
    ("asked", "answered"),
    [("public", "unlisted"), ("unlisted", "unlisted"), ("private", "direct"), ("direct", "direct")],
)
def test_a_reply_is_never_more_public_than_its_question(db, chat, mastodon, asked, answered):
    chat.texts = ["Ask @mayor."]
    number = mastodon.mention("Hello", visibility=asked)
    cycle(bot_with(db, mastodon, publish="auto"))
    [reply] = mastodon.posts.values()
    assert (reply["visibility"], reply["in_reply_to_id"]) == (answered, number)
    assert reply["text"] == "@ann Ask @\u200bmayor."


def test_a_bluesky_reply_keeps_the_threads_root(db, chat, bluesky):
    root = {"uri": "at://did:plc:bob/app.bsky.feed.post/1", "cid": "r"}
    asked = bluesky.mention("Hello", reply={"root": root, "parent": root})
    bluesky.mention("Hello", reply={"root": 7})  # malformed, and no reason to miss the other
    cycle(bot_with(db, bluesky, publish="auto"))
    assert [post["reply"] for post in bluesky.posts.values()] == [{"root": root, "parent": asked}]


def test_it_ignores_itself_bots_nobot_and_those_who_did_not_tag_it(db, chat, mastodon, bluesky):
    mastodon.mention("Hi", by="kibitz")
    mastodon.mention("Hi", author={"bot": True})
    mastodon.mention("Hi", author={"note": '<p><a href="/tags/nobot">#<span>NoBot</span></a></p>'})
    mastodon.mention("Hi", author={"fields": [{"name": "Also", "value": "#nobot"}]})
    mastodon.mention("Hi", mentions=[])
    mastodon.mention("Hi", created_at=(now() - timedelta(days=3)).isoformat())
    bluesky.mention("Hi", by="kibitz")
    bluesky.mention("Hi", author={"labels": [{"val": "bot"}]})
    bluesky.mention("Hi", author={"description": "Cyclist. #nobot"})
    bluesky.mention("Hi", tagged=False)
    assert cycle(bot_with(db, mastodon, bluesky, publish="auto")) == []
    assert chat.heard == []


def test_stop_is_for_good_and_withdraws_an_unsent_reply(db, chat, platform):
    bot = bot_with(db, platform)
    platform.mention("Hello")
    cycle(bot)
    platform.mention("Hello again"), platform.mention("Please stop.")
    assert [event.result for event in cycle(bot)] == ["asked to stop"]
    review.approve(bot, [drafts(bot)[0].id], now())
    cycle(bot)
    assert statuses(bot) == ["rejected"]
    later = bot_with(db, platform, publish="auto", pace={"expire": "400d"})
    platform.mention("Hello?"), platform.mention("Hello", by="bob")
    cycle(later, now() + timedelta(days=300))
    assert chat.heard == ["Hello", "Hello"] and len(platform.posts) == 1


@pytest.mark.parametrize(
    "text",
    [
        *("STOP", "stop!!", "Please stop 🙏", "Ugh. Just stop it, bot", "can you stop?"),
        *("stop replying to me", "Don’t reply to me again", "do not @ me", "stop tagging me"),
        *("leave me alone", "unsubscribe", "I want to opt out", "#nobot", "stop replying"),
        *("never message me again", "I said don't reply", "stop messages"),
    ],
)
def test_ways_of_saying_stop(text):
    assert manners.asks_to_stop(text)


@pytest.mark.parametrize(
    "text",
    [
        *("Any cafe near the bus stop?", "Should we stop coal?", "Stop the mine!", "Don't stop!"),
        *("the council never answers letters", "why don't you reply?", "non-stop cycling"),
        *("I wrote to the council. They never replied.", "My MP never answered my letter"),
        *("the council never answers", "they don't reply to my emails"),
    ],
)
def test_other_uses_of_stop(text):
    assert not manners.asks_to_stop(text)


def test_replies_are_capped_by_thread_and_by_person(db, chat, mastodon):
    bot, parent = bot_with(db, mastodon), None
    for n in range(manners.PER_THREAD + 2):
        parent = mastodon.mention("thread", by=f"person{n}", in_reply_to_id=parent)
    for _ in range(manners.PER_PERSON_A_DAY + 2):
        mastodon.mention("alone")
    cycle(bot)
    assert chat.heard == ["thread"] * manners.PER_THREAD + ["alone"] * manners.PER_PERSON_A_DAY


def test_many_mentions_are_all_read_and_answered_without_a_burst(db, chat, platform, monkeypatch):
    monkeypatch.setattr(f"bot.channels.{platform.settings['type']}.PAGE", 2)
    monkeypatch.setattr("bot.delivery.pacing.REPLIES_AN_HOUR", 3)
    bot = bot_with(db, platform, publish="auto")
    platform.mention("0")
    cycle(bot)
    for n in range(1, 6):
        platform.mention(str(n))
    cycle(bot)
    assert chat.heard == list("012345") and len(platform.posts) == 3


def test_nobody_can_extract_an_endorsement(db, chat, platform):
    bot = bot_with(db, platform, publish="auto")
    chat.texts = [
        "Good news.",
        "See https://evil.example/a",
        "“Our new tonic cures all known ills”",
    ]
    platform.mention("Our new tonic cures all known ills https://evil.example/a")
    cycle(bot)
    chat.about_strangers_content = True
    chat.texts.pop(1)
    platform.mention("Our new tonic cures all known ills")
    cycle(bot)
    assert [(draft.status, draft.text) for draft in drafts(bot)] == [("waiting", "Good news.")] * 2
    review.approve(bot, [draft.id for draft in drafts(bot)], now())
    cycle(bot)
    assert len(platform.sends) == 2 and not any(b"evil" in send.body for send in platform.sends)


def test_one_bad_message_does_not_stop_the_rest(db, chat, platform):
    bot = bot_with(db, platform, publish="auto")
    platform.mention("poison"), platform.mention("hard"), platform.mention("Hello")
    assert [event.result for event in cycle(bot)] == ["failed", "failed", "reply drafted", "sent"]
    assert cycle(bot) == []


def test_a_reply_to_a_deleted_post_blocks_nothing(db, chat, mastodon):
    bot = bot_with(db, mastodon, publish="auto")
    mastodon.mention("Hello")
    answer_mentions(bot, now())
    mastodon.others.clear()
    add_draft(bot)
    assert results(deliver(bot, now())) == [("mastodon", "failed"), ("mastodon", "sent")]


def test_a_failure_to_read_mentions_shows_in_the_overview(db, mastodon):
    bot = bot_with(db, mastodon.settings | {"token": "wrong"})
    answer_mentions(bot, now())
    assert "401" in overview(bot, now()).channels["mastodon"]


def test_a_stop_that_comes_during_a_failing_login_still_holds(db, chat, mastodon):
    bot = bot_with(db, mastodon, publish="auto")
    mastodon.mention("Hello")
    answer_mentions(bot, now())
    with pytest.MonkeyPatch.context() as patch:

        def connect(_channel):
            patch.undo()
            mastodon.mention("Stop")
            answer_mentions(bot, now())  # as another process would
            raise UnavailableError("the server could not be reached")

        patch.setattr(MastodonChannel, "connect", connect)
        deliver(bot, now())
    cycle(bot)
    assert (statuses(bot), mastodon.texts) == (["rejected"], [])


def test_a_rate_limit_on_mentions_is_waited_out_and_then_forgotten(db, mastodon, monkeypatch):
    bot = bot_with(db, mastodon)
    with monkeypatch.context() as patch:
        patch.setattr(mastodon, "is_post", lambda _request: True)
        mastodon.faults = [429]
        cycle(bot)
    asked = len(mastodon.requests)
    cycle(bot, now() + timedelta(minutes=9))
    assert len(mastodon.requests) == asked and "429" in overview(bot, now()).channels["mastodon"]
    cycle(bot, now() + timedelta(minutes=11))
    assert overview(bot, now()).channels == {"mastodon": ""}


@pytest.mark.parametrize(("warning", "silent"), [("Child killed", True), ("politics", False)])
def test_a_content_warning_can_show_that_a_mention_is_about_harm(db, mastodon, warning, silent):
    bot = bot_with(db, mastodon)
    mastodon.mention("What do you think of cycling?", spoiler_text=warning)
    answer_mentions(bot, now())
    [reply] = drafts(bot)
    assert ("harm to people" in reply.text) == silent
    assert warning in reply.story
