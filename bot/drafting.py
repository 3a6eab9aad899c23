"""Giving each new article its one outcome, and a draft where one is due."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property

from sqlalchemy import select

from agendas.content import Article, Outcome, Reading, Silence
from bot import models
from bot.allocator import return_freed_memory
from bot.assessing import Assessment, assess, worth_fetching
from bot.commenting import Verdict
from bot.context import Bot
from bot.holding import first_status
from bot.review import recent_posts
from bot.store.articles import ArticleRow
from bot.store.drafts import DraftKind, DraftRow
from bot.store.outcomes import OutcomeRow, element_to_json
from bot.subscriptions import Unread, find_unread, positions

STORY_CHARACTERS = 4000  # kept with a draft
STORY_MEMORY = timedelta(days=3)  # beyond `pace.expire`, since outlets pick a story up late
MAX_STORIES_COMPARED = 500

OnProgress = Callable[[int, int], None]  # articles done, and in all

_TOO_OLD = Reading(silence=Silence(Outcome.TOO_OLD, "published longer ago than `pace.expire`"))


@dataclass
class Tally:
    outcomes: Counter[Outcome] = field(default_factory=Counter)
    drafts: list[DraftRow] = field(default_factory=list)


def handle_new_articles(
    bot: Bot, urls: Sequence[str], now: datetime, on_progress: OnProgress | None = None
) -> Tally:
    unread, tally, done = find_unread(bot, urls, now), Tally(), 0
    for rows in unread.batches(bot):
        assessments = _read(bot, rows, now)
        # Reading is the slow part, so workers do it side by side and take turns only to draft.
        with bot.db.lock(f"drafting of {bot.agenda.key}"):
            _Desk(bot, unread, now).settle(rows, assessments, tally)
        return_freed_memory()
        done += len(rows)
        if on_progress:
            on_progress(done, len(unread.article_ids))
    return tally


def _read(bot: Bot, rows: Sequence[ArticleRow], now: datetime) -> dict[int, Assessment]:
    from bot.feeds.pages import fetch_articles

    oldest = now - bot.agenda.pace.expire
    fresh = {row.id: row.article for row in rows if (row.published_at or row.fetched_at) >= oldest}
    teasers = [row for row in rows if row.teaser and row.id in fresh]
    wanted = worth_fetching(bot, [row.article for row in teasers])
    teasers = [row for row, is_wanted in zip(teasers, wanted, strict=True) if is_wanted]
    fresh.update(zip((row.id for row in teasers), fetch_articles(bot.db, teasers), strict=True))
    stale = {row.id: Assessment(row.article, _TOO_OLD) for row in rows}
    return stale | dict(zip(fresh, assess(bot, list(fresh.values())), strict=True))


class _Desk:
    """One batch's decisions, which are stored together or not at all."""

    def __init__(self, bot: Bot, unread: Unread, now: datetime) -> None:
        self.bot, self.unread, self.now = bot, unread, now
        with bot.db.reading() as session:
            self.recent = recent_posts(bot, session)

    @cached_property
    def told(self) -> list[Article]:
        """The stories that have a draft, newest first. Most batches never ask."""
        agenda = self.bot.agenda
        since = self.now - agenda.pace.expire - STORY_MEMORY
        with self.bot.db.reading() as session:
            newest = session.execute(
                select(DraftRow.title, DraftRow.story, DraftRow.url, DraftRow.created_at)
                .where(DraftRow.agenda == agenda.key, DraftRow.match.is_not(None))
                .order_by(DraftRow.id.desc())
                .limit(MAX_STORIES_COMPARED)
            )
            return [Article(*story) for *story, moment in newest if moment >= since]

    def settle(
        self, rows: Sequence[ArticleRow], assessments: dict[int, Assessment], tally: Tally
    ) -> None:
        with self.bot.db.reading() as session:
            read_to = positions(self.bot, session, rows)
        # Another process may have got there while this one was reading.
        rows = [row for row in rows if row.id > read_to[row.feed_id].last_article_id]
        outcomes, drafts = [], []
        for row in rows:
            verdict = self._decide(assessments[row.id])
            outcomes.append(self._outcome(row, verdict))
            if verdict.post:
                drafts.append(self._draft(row, assessments[row.id], verdict))
            read_to[row.feed_id].last_article_id = row.id
        with self.bot.db.writing() as session:
            session.add_all([*outcomes, *drafts, *read_to.values()])
        tally.outcomes.update(Outcome(outcome.outcome) for outcome in outcomes)
        tally.drafts += drafts

    def _decide(self, assessment: Assessment) -> Verdict:
        from bot.feeds.stories import same_story

        article, reading = assessment.article, assessment.reading
        if not reading.silence:
            earlier = same_story(article, self.told, models.reader())
            if earlier is not None:
                first = self.told[earlier]
                reason = f"the same story as “{first.title or first.url}”, which has a draft"
                return Verdict(Outcome.DUPLICATE, reason, reading.matches)
        verdict = assessment.answer(self.bot, self.recent)
        if verdict.post:
            self.told.insert(0, article)
        return verdict

    def _outcome(self, row: ArticleRow, verdict: Verdict) -> OutcomeRow:
        return OutcomeRow(
            agenda=self.bot.agenda.key,
            article_id=row.id,
            outcome=verdict.outcome,
            reason=verdict.reason,
            matches=[element_to_json(match) for match in verdict.matches],
            decided_at=self.now,
        )

    def _draft(self, row: ArticleRow, assessment: Assessment, verdict: Verdict) -> DraftRow:
        agenda, article, match = self.bot.agenda, assessment.article, verdict.matches[0]
        assert verdict.post
        topic = None if assessment.venue else agenda.topic(match.topic)
        held = assessment.held_because(self.bot, backlog=self.unread.is_backlog(row))
        return DraftRow(
            agenda=agenda.key,
            kind=DraftKind.COMMENT if topic else DraftKind.VENUE_NEWS,
            occasion=f"article {row.id}",
            status=first_status(agenda, held),
            held_because=held,
            text=verdict.post.text,
            opinion=verdict.post.opinion,
            topic=match.topic,
            sentiment=verdict.post.sentiment,
            stance=topic.stance if topic else "",
            match=element_to_json(match),
            article_id=row.id,
            title=article.title,
            story=article.text[:STORY_CHARACTERS],
            url=article.url,
            created_at=self.now,
        )
