"""One sweep over some feeds: fetch those that are due, and store what is new."""

import hashlib
import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from http import HTTPStatus

from sqlalchemy import insert, select
from sqlalchemy.orm import Session

from bot.feeds.addresses import PUBLIC, TYPED
from bot.feeds.archive import store_new_items
from bot.feeds.discovery import announced_feed, feed_request
from bot.feeds.download import DEFAULT_NETWORK, Download, Network, Request, Result, download_all
from bot.feeds.errors import FeedError, StatusError
from bot.feeds.links import shown
from bot.feeds.parsing import Feed, is_feed, parse_feed
from bot.store.articles import FeedRow
from bot.store.database import Database

log = logging.getLogger(__name__)

FIRST_BACKOFF = timedelta(minutes=5)
MAX_BACKOFF = timedelta(hours=4)
MAX_RETRY_AFTER = timedelta(days=2)
GONE_RETRY = timedelta(days=7)
_QUERY_SIZE = 5000
_FEEDS_PER_TRANSACTION = 100


@dataclass
class PollSummary:
    new_articles: int = 0
    changed: int = 0  # feeds
    unchanged: int = 0
    waiting: int = 0  # not asked: backing off, gone, or checked a moment ago
    failed: dict[str, str] = field(default_factory=dict)  # the cause, by address as in the agenda


@dataclass(frozen=True)
class _Visit:
    feed: FeedRow
    request: Request
    discovered: bool = False  # a web page named this feed just now


@dataclass(frozen=True)
class _Answer:
    visit: _Visit
    result: Result
    parsed: Feed | None = None  # None if nothing changed
    digest: str | None = None


def poll(
    db: Database,
    urls: Iterable[str],
    now: datetime,
    *,
    fresh_for: timedelta = timedelta(0),
    network: Network = DEFAULT_NETWORK,
) -> PollSummary:
    """Fetch each feed once, unless it is backing off or was checked within `fresh_for`."""
    feeds = _register(db, list(dict.fromkeys(urls)))
    due = [feed for feed in feeds if _is_due(feed, now, fresh_for)]
    due.sort(key=lambda feed: feed.failures)  # those likely to hang go last
    summary = PollSummary(waiting=len(feeds) - len(due))
    visits = [_Visit(feed, _request(feed)) for feed in due]
    while visits:
        discovered: list[_Visit] = []
        for batch in download_all([visit.request for visit in visits], network):
            for start in range(0, len(batch), _FEEDS_PER_TRANSACTION):
                part = batch[start : start + _FEEDS_PER_TRANSACTION]
                steps = [_read(visits[index], result) for index, result in part]
                discovered += [step for step in steps if isinstance(step, _Visit)]
                _record(db, [step for step in steps if isinstance(step, _Answer)], now, summary)
        visits = discovered
    return summary


def find_feeds(session: Session, urls: Sequence[str]) -> list[FeedRow]:
    """The rows of those addresses that have been polled, for any number of addresses."""
    parts = (urls[start : start + _QUERY_SIZE] for start in range(0, len(urls), _QUERY_SIZE))
    return [
        feed
        for part in parts
        for feed in session.scalars(select(FeedRow).where(FeedRow.url.in_(part)))
    ]


def _register(db: Database, urls: Sequence[str]) -> list[FeedRow]:
    with db.writing() as session:
        feeds = {feed.url: feed for feed in find_feeds(session, urls)}
        if missing := [url for url in urls if url not in feeds]:
            session.execute(insert(FeedRow), [{"url": url} for url in missing])
            feeds.update((feed.url, feed) for feed in find_feeds(session, missing))
    return [feeds[url] for url in urls]


def _is_due(feed: FeedRow, now: datetime, fresh_for: timedelta) -> bool:
    if feed.next_try_at and now < feed.next_try_at:
        return False
    return not (feed.checked_at and feed.checked_at <= now < feed.checked_at + fresh_for)


def _request(feed: FeedRow) -> Request:
    validators = {"If-None-Match": feed.etag, "If-Modified-Since": feed.last_modified}
    headers = {name: value for name, value in validators.items() if value and value.isascii()}
    if feed.found_at:
        return feed_request(feed.found_at, TYPED if feed.private else PUBLIC, headers)
    return feed_request(feed.url, TYPED, headers)


def _read(visit: _Visit, result: Result) -> _Answer | _Visit:
    """Parse what came, outside the write lock. A site's page leads to a second visit."""
    if isinstance(result, FeedError) or result.status == HTTPStatus.NOT_MODIFIED:
        return _Answer(visit, result)
    digest = hashlib.sha256(result.body).hexdigest()
    if digest == visit.feed.digest:
        return _Answer(visit, result, digest=digest)
    try:
        if not (visit.discovered or visit.feed.found_at or is_feed(result.body)):
            return _Visit(visit.feed, announced_feed(result), discovered=True)
        return _Answer(visit, result, parse_feed(result.body, result.url, result.charset), digest)
    except FeedError as error:
        return _Answer(visit, error)
    except Exception as error:  # whatever a stranger's bytes do to a parser, the sweep goes on
        log.exception("Could not parse %s", shown(visit.feed.url))
        return _Answer(visit, FeedError(f"the feed could not be read ({type(error).__name__})"))


def _record(db: Database, answers: Sequence[_Answer], now: datetime, summary: PollSummary) -> None:
    # Validators and articles commit together, or a crash could hide items behind a 304.
    with db.writing() as session:
        # Read again under the lock: another process may have polled these feeds meanwhile.
        rows = {row.url: row for row in find_feeds(session, [a.visit.feed.url for a in answers])}
        fetched = [(rows[a.visit.feed.url], a.parsed.items) for a in answers if a.parsed]
        summary.new_articles += store_new_items(session, fetched, now)
        for answer in answers:
            feed = rows[answer.visit.feed.url]
            feed.checked_at = now
            if isinstance(answer.result, FeedError):
                _note_failure(feed, answer.result, now)
                summary.failed[feed.url] = str(answer.result)
            else:
                _note_success(feed, answer, answer.result, now)
                summary.changed += bool(answer.parsed)
                summary.unchanged += not answer.parsed


def _note_success(feed: FeedRow, answer: _Answer, result: Download, now: datetime) -> None:
    feed.succeeded_at = now
    feed.failures, feed.error, feed.next_try_at, feed.gone = 0, None, None, False
    if result.moved or answer.visit.discovered:
        feed.found_at = result.url if result.moved else answer.visit.request.url
    if answer.digest:
        feed.digest = answer.digest
        feed.etag = result.headers.get("ETag")
        feed.last_modified = result.headers.get("Last-Modified")
    if answer.parsed:
        feed.title, feed.private = answer.parsed.title, result.private


def _note_failure(feed: FeedRow, error: FeedError, now: datetime) -> None:
    feed.failures += 1
    feed.error = str(error)
    # One failure is usually a blip, and costs no wait.
    wait = min(FIRST_BACKOFF * (2 ** min(feed.failures - 1, 10) - 1), MAX_BACKOFF)
    status = error.status if isinstance(error, StatusError) else None
    feed.gone = status == HTTPStatus.GONE and not feed.found_at
    if feed.gone:
        wait = GONE_RETRY
    elif isinstance(error, StatusError) and (asked := _retry_after(error.retry_after, now)):
        wait = max(wait, asked)
    elif status == HTTPStatus.TOO_MANY_REQUESTS:
        wait = max(wait, FIRST_BACKOFF)
    feed.next_try_at = now + wait if wait else None
    if feed.found_at and status != HTTPStatus.TOO_MANY_REQUESTS:
        # The agenda's address may lead somewhere else by now.
        feed.found_at = feed.etag = feed.last_modified = None


def _retry_after(header: str, now: datetime) -> timedelta | None:
    try:
        if header.isdecimal():
            return timedelta(seconds=min(int(header), MAX_RETRY_AFTER.total_seconds()))
        moment = parsedate_to_datetime(header)
        wait = moment.replace(tzinfo=moment.tzinfo or UTC) - now
        return min(wait, MAX_RETRY_AFTER) if wait > timedelta(0) else None
    except (ValueError, OverflowError):
        return None
