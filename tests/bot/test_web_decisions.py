from datetime import UTC, datetime, timedelta

import pytest

from bot import review
from bot.channels.roster import Roster, destination_of
from bot.delivery.outbox import deliver
from bot.delivery.overview import deliveries
from bot.store.mentions import MentionRow
from tests.bot.web_desk import open_desk


@pytest.fixture
def desk(town_agenda, db):
    with open_desk([town_agenda()], db) as desk:
        yield desk


def send_due(desk):
    deliver(desk.bot, datetime.now(UTC), False)


def test_an_edit_and_an_approval_in_one_step_publish_the_typed_words(desk, newsstand):
    draft = desk.draft()
    assert desk.act(draft, "approve", text="At last.\r\nWell done.").status_code == 303
    send_due(desk)
    assert [post["text"] for post in newsstand.posted] == ["At last.\nWell done."]


@pytest.mark.parametrize("action", ["approve", "save"])
def test_words_that_changed_since_they_were_read_are_neither_approved_nor_replaced(desk, action):
    draft = desk.draft()
    review.edit(desk.bot, draft.id, "A colleague's words.")
    answer = desk.act(draft, action, text="My own words.")
    assert answer.status_code == 409 and "changed since you read it" in answer.text
    assert "My own words." in answer.text
    stored = desk.stored(draft)
    assert (stored.status, stored.text) == ("waiting", "A colleague's words.")


def test_an_empty_or_overlong_edit_is_refused_and_handed_back(desk):
    draft = desk.draft()
    assert "cannot be empty" in desk.act(draft, "approve", text="").text
    refusal = desk.act(draft, "approve", text="word " * 2000).text
    assert "too long" in refusal and "word " * 1999 in refusal
    assert (desk.stored(draft).status, desk.stored(draft).text) == ("waiting", draft.text)


def test_a_decision_can_be_undone_until_it_is_sent(desk):
    draft = desk.draft()
    for decision, status in (("reject", "rejected"), ("approve", "approved")):
        desk.act(draft, decision)
        assert desk.stored(draft).status == status
        desk.act(draft, "reopen")
        assert desk.stored(draft).status == "waiting"
    desk.act(draft, "approve")
    send_due(desk)
    assert "can no longer be changed" in desk.act(draft, "reopen").text


def test_undo_works_on_a_reply_that_is_too_long_for_another_channel(desk):
    draft = desk.draft(kind="reply", status="approved", text="word " * 2000)
    desk.act(draft, "reopen")
    assert desk.stored(draft).status == "waiting"


def test_a_reply_is_counted_for_its_own_channel_alone(desk):
    reply, (_, webhook) = desk.draft(kind="reply"), Roster(desk.bot.agenda)
    where = {"destination": destination_of(webhook), "channel": webhook.name, "thread": "1"}
    who = {"agenda": reply.agenda, "post_id": "1", "person": "ann", "seen_at": reply.created_at}
    desk.add(MentionRow(**where, **who, draft_id=reply.id))
    page = desk.web.get(f"/a/town/drafts/{reply.id}").text
    assert f'data-draft="{reply.id}"' in page and page.count(" / 5000") == 1

    def counted(draft):
        answer = desk.web.post("/a/town/length", data={"text": "Hello", "draft": draft})
        return [name for name in ("atom", "webhook") if f"{name} 5 / " in answer.json()["lengths"]]

    assert counted(reply.id) == ["webhook"]
    assert counted(desk.draft().id) == counted("") == ["atom", "webhook"]


def test_rewording_and_correcting_write_the_post_again(desk):
    draft = desk.draft()
    desk.act(draft, "reword")
    reworded = desk.stored(draft)
    assert reworded.opinion != draft.opinion and reworded.sentiment == 2
    desk.act(draft, "correct", label="bad")
    assert desk.stored(draft).sentiment == -2
    desk.act(draft, "correct", label="off_topic")
    assert desk.stored(draft).status == "rejected"
    assert [row.label for row in review.list_corrections(desk.bot)] == ["off_topic"]
    assert desk.act(draft, "correct", label="splendid").status_code == 400


def test_pause_stops_sending_until_resume(desk, newsstand):
    desk.act(desk.draft(), "approve")
    answer = desk.web.post("/a/town/pause", data={"back": "//evil.example"})
    assert answer.headers["location"] == "/a/town"
    send_due(desk)
    assert not newsstand.posted and "Publishing is paused" in desk.web.get("/a/town").text
    answer = desk.web.post("/a/town/resume", data={"back": "/a/town/posts"})
    assert answer.headers["location"] == "/a/town/posts"
    send_due(desk)
    assert len(newsstand.posted) == 1


def test_retracting_deletes_where_it_can_and_says_where_it_cannot(desk, tmp_path):
    draft = desk.draft()
    desk.act(draft, "approve")
    send_due(desk)
    assert "What welcome news" in (tmp_path / "Town.atom").read_text()
    assert "could not be deleted from webhook" in desk.act(draft, "retract").text
    assert "What welcome news" not in (tmp_path / "Town.atom").read_text()


def test_a_held_send_is_flagged_until_it_is_settled(desk):
    draft = desk.draft(status="sending")
    desk.send(draft, "held", reason="it timed out")
    assert "may or may not have gone out" in desk.web.get("/a/town").text
    desk.act(draft, "settle", settlement="sent", channel="webhook")
    assert [row.state for row in deliveries(desk.bot, [draft.id])[draft.id]] == ["sent"]
    assert "may or may not have gone out" not in desk.web.get("/a/town").text


def test_a_sensitive_story_is_answered_in_the_operators_words(desk, newsstand):
    story, other = desk.sensitive("A fresh tragedy"), desk.article("Coins")
    desk.sensitive("An old tragedy", age=timedelta(days=3))
    queue = desk.web.get("/a/town").text
    assert "A fresh tragedy" in queue and "An old tragedy" not in queue

    def answer(article, text):
        return desk.web.post(f"/a/town/articles/{article.id}/answer", data={"text": text})

    assert "Write your answer first" in answer(story, f" {story.url}").text
    assert "not a sensitive story" in answer(other, "Hello").text
    assert answer(story, "We are so sorry.").headers["location"] == "/a/town/drafts/1"
    assert "already has an answer" in answer(story, "Again.").text
    assert "Left to you" not in desk.web.get("/a/town").text
    [draft] = review.list_drafts(desk.bot, review.OPEN)
    assert desk.act(draft, "reword").status_code == 409
    send_due(desk)
    assert not newsstand.posted
    desk.act(draft, "approve")
    send_due(desk)
    assert [post["text"] for post in newsstand.posted] == ["We are so sorry."]


def test_a_conversation_belongs_to_one_browser(town_agenda, db, tmp_path):
    (tmp_path / "venues.csv").write_text("name,food,area\nThe Olive,Italian,riverside\n")
    with open_desk([town_agenda("restaurants: venues.csv")], db) as desk:

        def say(name, message):
            return desk.web.post("/a/town/chat", json={"conversation": name, "message": message})

        assert "The Olive" in say("a" * 32, "Tell me about The Olive").text
        assert "Italian" not in say("b" * 32, "What kind of food does it serve?").text
        assert "Italian" in say("a" * 32, "What kind of food does it serve?").text
        assert say("mastodon:someone", "Hello").status_code == 400
        assert say("a" * 32, None).status_code == 400
