"""Storing what is new in a feed, and pruning what is old."""

from collections.abc import Sequence
from dataclasses import fields
from datetime import datetime, timedelta
from functools import cache
from typing import Any

from sqlalchemy import Executable, bindparam, delete, func, insert, select, union
from sqlalchemy.orm import Session

from bot.feeds.identity import KEYS, NEIGHBOURS, Sighting, sight, sort_out
from bot.feeds.parsing import Item
from bot.store.articles import ArticleRow, FeedRow, SightingRow
from bot.store.database import Database

_FIELDS = [field.name for field in fields(Sighting)]
_LOOKUP_SIZE = 1000
_PRUNE_SIZE = 5000
_TIME_ZONE_SLIP = timedelta(days=1)


def store_new_items(
    session: Session, fetched: Sequence[tuple[FeedRow, Sequence[Item]]], now: datetime
) -> int:
    """Add the items that their feeds have not had before. The session must be a writing one."""
    articles: list[dict[str, Any]] = []
    sightings: list[dict[str, Any]] = []
    for feed, listed in fetched:
        first_fetch = feed.succeeded_at is None
        items = _oldest_first(listed, now)
        current = [sight(item) for item in items]
        new, remembered = sort_out(current, [] if first_fetch else _earlier(session, feed, current))
        articles += [
            {
                "feed_id": feed.id,
                "url": item.url,
                "title": item.title,
                "text": item.text,
                "teaser": item.teaser,
                "published_at": _believable(item.published_at, now),
                "fetched_at": now,
                "first_fetch": first_fetch,
            }
            for item in (items[at] for at in new)
        ]
        sightings += [
            {"feed_id": feed.id, **{name: getattr(sighting, name) for name in _FIELDS}}
            for sighting in remembered
        ]
    for table, rows in ((ArticleRow, articles), (SightingRow, sightings)):
        if rows:
            session.connection().execute(insert(table), rows)
    return len(articles)


def prune(db: Database, before: datetime) -> int:
    """Delete the articles fetched before a time, and say how many. None of them can return."""
    old = select(ArticleRow.id).where(ArticleRow.fetched_at < before).limit(_PRUNE_SIZE)
    total = 0
    while True:
        with db.writing() as session:  # a little at a time, so that others get to write
            deleted = session.connection().execute(delete(ArticleRow).where(ArticleRow.id.in_(old)))
        total += deleted.rowcount
        if deleted.rowcount < _PRUNE_SIZE:
            return total


def _oldest_first(items: Sequence[Item], now: datetime) -> list[Item]:
    return sorted(items, key=lambda item: item.published_at or now)


def _believable(published: datetime | None, now: datetime) -> datetime | None:
    # 1970 and year 1 are what software writes for "no date".
    if published is None or published > now + _TIME_ZONE_SLIP or published.year <= 1970:
        return None
    return min(published, now)


def _earlier(session: Session, feed: FeedRow, current: Sequence[Sighting]) -> list[Sighting]:
    found: dict[int, Sighting] = {}
    for start in range(0, len(current), _LOOKUP_SIZE):
        part = current[start : start + _LOOKUP_SIZE]
        keys = {key: list({getattr(sighting, key) for sighting in part} - {None}) for key in KEYS}
        for id_, *values in session.connection().execute(_lookup(), {"feed": feed.id, **keys}):
            found[id_] = Sighting(*values)
    return [found[id_] for id_ in sorted(found)]


@cache
def _lookup() -> Executable:
    """The feed's latest sightings and the latest with each key, however long its history."""
    of_feed = SightingRow.feed_id == bindparam("feed")
    latest = select(SightingRow.id).where(of_feed).order_by(SightingRow.serial.desc())
    groups = [select(latest.limit(NEIGHBOURS).subquery().c.id)]
    for key in KEYS:
        column = getattr(SightingRow, key)
        rank = func.row_number().over(partition_by=column, order_by=SightingRow.id.desc())
        ranked = (
            select(SightingRow.id, rank.label("rank"))
            .where(of_feed, column.in_(bindparam(key, expanding=True)))
            .subquery()
        )
        groups.append(select(ranked.c.id).where(ranked.c.rank <= NEIGHBOURS))
    columns = [getattr(SightingRow, name) for name in _FIELDS]
    return select(SightingRow.id, *columns).where(SightingRow.id.in_(union(*groups)))
