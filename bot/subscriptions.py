"""Which stored articles an agenda has yet to handle."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.context import Bot
from bot.feeds.polling import find_feeds
from bot.store.articles import ArticleRow
from bot.store.outcomes import SubscriptionRow

BATCH_SIZE = 64


@dataclass(frozen=True)
class Unread:
    article_ids: list[int]  # ascending, which keeps each subscription's position true
    since: dict[int, datetime]  # when the agenda first saw each feed

    def batches(self, bot: Bot) -> Iterator[list[ArticleRow]]:
        ids = iter(self.article_ids)
        while batch := list(islice(ids, BATCH_SIZE)):
            with bot.db.reading() as session:
                query = select(ArticleRow).where(ArticleRow.id.in_(batch)).order_by(ArticleRow.id)
                rows = list(session.scalars(query))
            yield rows

    def is_backlog(self, row: ArticleRow) -> bool:
        """A feed that another agenda already follows is still new to this one."""
        return row.first_fetch or row.fetched_at <= self.since[row.feed_id]


def find_unread(bot: Bot, urls: Sequence[str], now: datetime) -> Unread:
    ours = SubscriptionRow.agenda == bot.agenda.key
    with bot.db.writing() as session:
        feed_ids = {feed.id for feed in find_feeds(session, urls)}
        known = session.execute(select(SubscriptionRow.feed_id, SubscriptionRow.since).where(ours))
        since = dict(known.all())
        for feed_id in feed_ids - since.keys():
            session.add(SubscriptionRow(agenda=bot.agenda.key, feed_id=feed_id, since=now))
            since[feed_id] = now
    query = (
        select(ArticleRow.id, ArticleRow.feed_id)
        .join(SubscriptionRow, SubscriptionRow.feed_id == ArticleRow.feed_id)
        .where(ours, ArticleRow.id > SubscriptionRow.last_article_id)
    )
    with bot.db.reading() as session:
        ids = sorted(id_ for id_, feed_id in session.execute(query) if feed_id in feed_ids)
    return Unread(ids, since)


def positions(bot: Bot, session: Session, rows: Sequence[ArticleRow]) -> dict[int, SubscriptionRow]:
    query = select(SubscriptionRow).where(
        SubscriptionRow.agenda == bot.agenda.key,
        SubscriptionRow.feed_id.in_({row.feed_id for row in rows}),
    )
    return {subscription.feed_id: subscription for subscription in session.scalars(query)}
