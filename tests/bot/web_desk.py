"""A real server on a free loopback port, and a store to put things in."""

import asyncio
import threading
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import httpx

from agendas.content import ContentElement, News
from agendas.xor import xor
from bot.cli.startup import action_runner
from bot.roster import Roster
from bot.store.articles import ArticleRow, FeedRow
from bot.store.deliveries import DeliveryRow
from bot.store.drafts import DraftRow
from bot.store.outcomes import OutcomeRow, element_to_json
from bot.web.access import Access
from bot.web.app import build_app
from bot.web.server import address_of, listen, serving
from bot.web.typesetting import fingerprint

TOKEN = "a token that is long enough"


@contextmanager
def open_desk(paths, db, access=None):
    desk = Desk(Roster(paths, action_runner(), db, seed=1), db)
    app = build_app(desk.roster, access or Access("127.0.0.1"), lambda: desk.scheduling)
    ready, stop = threading.Event(), threading.Event()

    async def serve(listener):
        async with serving(app, listener):
            ready.set()
            await asyncio.to_thread(stop.wait)

    with listen("127.0.0.1", 0) as listener:
        desk.url = address_of(listener)
        thread = threading.Thread(target=asyncio.run, args=(serve(listener),), daemon=True)
        thread.start()
        assert ready.wait(30)
        headers = {"Origin": desk.url}
        try:
            with httpx.Client(base_url=desk.url, headers=headers, verify=False, timeout=120) as web:
                desk.web = web
                yield desk
        finally:
            stop.set()
            thread.join()


class Desk:
    def __init__(self, roster, db):
        self.roster, self.db, self.scheduling = roster, db, True
        self.bot = roster.bots()[0]
        self.feed_id = self.add(FeedRow(url=self.bot.agenda.feeds[0], title="The Courier")).id

    def add(self, row):
        with self.db.writing() as session:
            session.add(row)
        return row

    def stored(self, draft):
        with self.db.reading() as session:
            return session.get(DraftRow, draft.id)

    def article(self, title, outcome="off_topic", reason="", match=None, age=timedelta(0), **more):
        then, agenda = datetime.now(UTC) - age, more.pop("agenda", self.bot.agenda.key)
        fields = {"url": "https://example.org/news", "text": "Work starts in May."} | more
        row = self.add(ArticleRow(feed_id=self.feed_id, fetched_at=then, title=title, **fields))
        self.add(
            OutcomeRow(
                agenda=agenda,
                article_id=row.id,
                outcome=outcome,
                reason=reason or "it is about none of your topics",
                matches=[element_to_json(match)] if match else [],
                decided_at=then,
            )
        )
        return row

    def sensitive(self, title="Cyclist dies on the ring road", **more):
        match = ContentElement("cycling", News.BAD, 0.9, ("cyclist",))
        return self.article(title, "sensitive", "it reports a death", match, **more)

    def draft(self, title="Council approves a bike lane", topic="cycling", **fields):
        """A comment on good news for the topic."""
        match = ContentElement(topic, News.GOOD, 0.93, ("bike lane",), "Councillors voted for it.")
        article = self.article(title, "drafted", f"good news for {topic}", match)
        stance = self.bot.agenda.topic(topic).stance
        usual = {
            "agenda": self.bot.agenda.key,
            "kind": "comment",
            "occasion": f"article {article.id}",
            "text": f"What welcome news. {article.url}",
            "opinion": "What welcome news.",
            "topic": topic,
            "stance": stance,
            "sentiment": xor(stance, News.GOOD),
            "match": element_to_json(match),
            "article_id": article.id,
            "title": title,
            "story": "Councillors voted for it. The bike lane opens in May.",
            "url": article.url,
            "created_at": datetime.now(UTC),
        }
        return self.add(DraftRow(**usual | fields))

    def send(self, draft, state, channel="webhook", **fields):
        keys = {"draft_id": draft.id, "destination": f"{channel}:0", "agenda": draft.agenda}
        return self.add(DeliveryRow(**keys, channel=channel, state=state, **fields))

    def act(self, draft, action, **fields):
        """As a browser without the script does it."""
        form = {"seen": fingerprint(draft.text)} | fields
        return self.web.post(f"/a/town/drafts/{draft.id}/{action}", data=form)
