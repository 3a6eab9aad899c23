"""Pages of drafts and articles. No query here slows down as the store grows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from sqlalchemy import ColumnElement, func, or_, select
from sqlalchemy.orm import contains_eager

from bot.context import Bot
from bot.explaining import SEARCHED_ARTICLES
from bot.feeds.links import LinkCleaner, link_key
from bot.store.articles import ArticleRow
from bot.store.drafts import DraftRow, DraftStatus
from bot.store.outcomes import OutcomeRow

DRAFTS_PER_PAGE = 20
ARTICLES_PER_PAGE = 50
MAX_SEARCH_WORDS = 8
MAX_COPIES = 1000  # of one link; some feeds give every item the same

Item = TypeVar("Item")


@dataclass(frozen=True)
class Page(Generic[Item]):
    items: Sequence[Item]
    cursor: int | None  # where the next page starts, if there is one
    cut_short: bool = False  # a search that stopped at its bound, with older articles unread


def count_waiting(bot: Bot) -> tuple[int, int]:
    """How many drafts wait, and the newest one's number."""
    query = select(func.count(), func.coalesce(func.max(DraftRow.id), 0))
    query = query.where(DraftRow.agenda == bot.agenda.key, DraftRow.status == DraftStatus.WAITING)
    with bot.db.reading() as session:
        count, newest = session.execute(query).one()
    return count, newest


def waiting_by_agenda(bots: Sequence[Bot]) -> dict[str, int]:
    """In one query, since every page shows it and a process may run a hundred agendas."""
    query = select(DraftRow.agenda, func.count()).filter_by(status=DraftStatus.WAITING)
    query = query.where(DraftRow.agenda.in_([bot.agenda.key for bot in bots]))
    with bots[0].db.reading() as session:
        return dict(session.execute(query.group_by(DraftRow.agenda)).all())


def waiting_drafts(bot: Bot, after: int | None) -> Page[DraftRow]:
    """Oldest first, since those expire first."""
    query = select(DraftRow).filter_by(agenda=bot.agenda.key, status=DraftStatus.WAITING)
    query = query.where(DraftRow.id > (after or 0)).order_by(DraftRow.id)
    with bot.db.reading() as session:
        return _page_of_drafts(session.scalars(query.limit(DRAFTS_PER_PAGE + 1)).all())


def decided_drafts(bot: Bot, statuses: Sequence[DraftStatus], before: int | None) -> Page[DraftRow]:
    """Newest first. One query for each status lets each walk its index and stop."""
    query = select(DraftRow).filter_by(agenda=bot.agenda.key).order_by(DraftRow.id.desc())
    if before:
        query = query.where(DraftRow.id < before)
    with bot.db.reading() as session:
        rows = [
            row
            for status in statuses
            for row in session.scalars(query.filter_by(status=status).limit(DRAFTS_PER_PAGE + 1))
        ]
    return _page_of_drafts(sorted(rows, key=lambda row: -row.id))


def read_articles(bot: Bot, outcome: str, search: str, before: int | None) -> Page[OutcomeRow]:
    """Newest first. A whole link is looked up; any other search reads a stretch at a time."""
    ours = [OutcomeRow.agenda == bot.agenda.key]
    ours += [OutcomeRow.outcome == outcome] if outcome else []
    ours += [OutcomeRow.article_id < before] if before else []
    newest_first = OutcomeRow.article_id.desc()
    with bot.db.reading() as session:
        unread = None
        link = LinkCleaner()(search)
        same_link = select(ArticleRow.id).filter_by(url=link).order_by(ArticleRow.id.desc())
        if link and (copies := session.scalars(same_link.limit(MAX_COPIES)).all()):
            ours += [OutcomeRow.article_id.in_(copies)]
        elif search:
            ids = select(OutcomeRow.article_id).where(*ours).order_by(newest_first)
            unread = session.scalar(ids.offset(SEARCHED_ARTICLES).limit(1))
            ours += [OutcomeRow.article_id > (unread or 0), *_search_terms(search)]
        query = select(OutcomeRow).join(OutcomeRow.article).where(*ours).order_by(newest_first)
        query = query.options(contains_eager(OutcomeRow.article).defer(ArticleRow.text))
        rows = session.scalars(query.limit(ARTICLES_PER_PAGE + 1)).all()
    if len(rows) > ARTICLES_PER_PAGE:
        return Page(rows[:-1], rows[-2].article_id)
    return Page(rows, unread + 1, cut_short=True) if unread else Page(rows, None)


def drafts_about(bot: Bot, article_ids: Sequence[int]) -> dict[int, DraftRow]:
    """Each article's newest draft."""
    # With the agenda in the query, SQLite would prefer an index that starts with it.
    query = select(DraftRow).where(DraftRow.article_id.in_(article_ids)).order_by(DraftRow.id)
    with bot.db.reading() as session:
        rows = session.scalars(query)
        return {r.article_id: r for r in rows if r.article_id and r.agenda == bot.agenda.key}


def _page_of_drafts(rows: Sequence[DraftRow]) -> Page[DraftRow]:
    shown = rows[:DRAFTS_PER_PAGE]
    return Page(shown, shown[-1].id if len(rows) > len(shown) else None)


def _search_terms(search: str) -> list[ColumnElement[bool]]:
    if search.startswith(("http://", "https://")):
        link = link_key(LinkCleaner()(search) or search)
        return [ArticleRow.url.icontains(link, autoescape=True)]
    # Split at punctuation, so that a typed apostrophe finds a typeset one.
    words = re.findall(r"\w+", search)[:MAX_SEARCH_WORDS] or [search]
    return [
        or_(
            *(
                column.icontains(spelling, autoescape=True)
                for column in (ArticleRow.title, OutcomeRow.reason)
                for spelling in _spellings(word)
            )
        )
        for word in words
    ]


def _spellings(word: str) -> set[str]:
    """SQLite ignores case in ASCII letters only."""
    return {word} if word.isascii() else {word.lower(), word.capitalize(), word.upper()}
