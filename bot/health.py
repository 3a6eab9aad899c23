"""How an agenda is doing, from the store alone."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import func, select

from agendas.content import Outcome
from bot.context import Bot
from bot.delivery.overview import Overview, overview
from bot.feeds.links import shown
from bot.feeds.polling import find_feeds
from bot.store.articles import FeedRow
from bot.store.drafts import DraftRow, DraftStatus
from bot.store.outcomes import OutcomeRow

RECENT_ARTICLES = 10_000
MAX_SENSITIVE_LISTED = 10
OVERDUE_MARGIN = timedelta(hours=1)


@dataclass(frozen=True)
class FeedHealth:
    url: str  # without its secrets
    title: str
    succeeded_at: datetime | None
    problem: str  # empty for a healthy feed, and for one not polled yet


@dataclass(frozen=True)
class Health:
    feeds: list[FeedHealth]
    outcomes: dict[str, int]  # of the latest RECENT_ARTICLES
    drafts: dict[str, int]
    sensitive: list[OutcomeRow]  # recent stories for the operator to answer in their own words
    outbox: Overview

    @property
    def is_sound(self) -> bool:
        troubled = any(feed.problem for feed in self.feeds) or any(self.outbox.channels.values())
        return not troubled and not self.outbox.stuck


def health(bot: Bot, now: datetime) -> Health:
    agenda = bot.agenda
    ours = select(OutcomeRow).filter_by(agenda=agenda.key).order_by(OutcomeRow.article_id.desc())
    latest = ours.with_only_columns(OutcomeRow.outcome).limit(RECENT_ARTICLES).subquery()
    by_outcome = select(latest.c.outcome, func.count()).group_by(latest.c.outcome)
    by_status = select(DraftRow.status, func.count()).where(DraftRow.agenda == agenda.key)
    with bot.db.reading() as session:
        rows = {feed.url: feed for feed in find_feeds(session, agenda.feeds)}
        outcomes = dict(session.execute(by_outcome).all())
        drafts = dict(session.execute(by_status.group_by("status")).all())
        silenced = ours.filter_by(outcome=Outcome.SENSITIVE).limit(MAX_SENSITIVE_LISTED)
        sensitive = list(session.scalars(silenced))
    return Health(
        [
            _feed_health(url, rows.get(url), agenda.every, now)
            for url in dict.fromkeys(agenda.feeds)
        ],
        {outcome: outcomes[outcome] for outcome in Outcome if outcome in outcomes},
        {status: drafts[status] for status in DraftStatus if status in drafts},
        [row for row in sensitive if now - row.decided_at <= agenda.pace.expire],
        overview(bot, now),
    )


def _feed_health(url: str, feed: FeedRow | None, every: timedelta, now: datetime) -> FeedHealth:
    if feed is None:
        return FeedHealth(shown(url), "", None, "")
    problem = ""
    if feed.error:
        problem = feed.error + (f" ({feed.failures} times in a row)" if feed.failures > 1 else "")
    elif feed.checked_at and now - feed.checked_at > 2 * every + OVERDUE_MARGIN:
        problem = "overdue for a poll. Is Kibitz running?"
    return FeedHealth(shown(url), feed.title, feed.succeeded_at, problem)
