"""Fetching the whole article behind a teaser or a link."""

import logging
from collections.abc import Sequence

from sqlalchemy import bindparam, select, update

from agendas.content import Article
from bot.feeds.addresses import PUBLIC, TYPED, Reach
from bot.feeds.download import DEFAULT_NETWORK, Network, Request, Result, download, download_all
from bot.feeds.errors import FeedError
from bot.feeds.extraction import MAX_PAGE_BYTES, continues, extract_page, is_stub
from bot.feeds.links import shown
from bot.feeds.parsing import MAX_FEED_BYTES, is_feed, parse_feed
from bot.store.articles import ArticleRow, FeedRow
from bot.store.database import Database

log = logging.getLogger(__name__)

_HEADERS = {"Accept": "text/html, application/xhtml+xml, */*;q=0.8"}


def fetch_articles(
    db: Database, rows: Sequence[ArticleRow], network: Network = DEFAULT_NETWORK
) -> list[Article]:
    """Each row's fullest article, in order. A page replaces its stored teaser for every agenda."""
    articles = [row.article for row in rows]
    teasers = [at for at, row in enumerate(rows) if row.teaser]
    if not teasers:
        return articles
    with db.reading() as session:
        ids = {rows[at].feed_id for at in teasers}
        feeds = session.scalars(select(FeedRow).where(FeedRow.id.in_(ids), FeedRow.private))
        # A feed on a public address earns its links nothing, wherever its name points later.
        reaches = {feed.id: Reach(own_host=feed.found_at or feed.url) for feed in feeds}
    wanted = [(articles[at], reaches.get(rows[at].feed_id, PUBLIC)) for at in teasers]
    texts = []
    for at, article in zip(teasers, _complete(wanted, network), strict=True):
        if article is not articles[at]:
            articles[at] = article
            texts.append({"row": rows[at].id, "text": article.text, "teaser": False})
    if texts:
        with db.writing() as session:
            statement = update(ArticleRow).where(ArticleRow.id == bindparam("row"))
            session.connection().execute(statement, texts)
    return articles


def _complete(teasers: Sequence[tuple[Article, Reach]], network: Network) -> list[Article]:
    """Each teaser with its page's text, or the teaser itself where the page is of no use."""
    articles = [teaser for teaser, _ in teasers]
    requests = [
        Request(teaser.url, MAX_PAGE_BYTES, reach, _HEADERS, obey_robots=True)
        for teaser, reach in teasers
    ]
    for batch in download_all(requests, network):
        for at, result in batch:
            teaser = articles[at]
            try:
                page = _page(result)
            except FeedError as error:
                log.info("The teaser serves for %s: %s", shown(teaser.url), error)
                continue
            if continues(teaser, page):
                articles[at] = Article(teaser.title, page.text, teaser.url)
    return articles


def fetch_article(url: str, network: Network = DEFAULT_NETWORK) -> Article:
    """The article at a stranger's link, which must lead to a public address."""
    request = Request(url, MAX_PAGE_BYTES, PUBLIC, _HEADERS, obey_robots=True)
    return _page(download(request, network))


def fetch_document(url: str, network: Network = DEFAULT_NETWORK) -> list[Article]:
    """What is at an address that the operator typed: a feed's items, or a page's one article."""
    found = download(Request(url, MAX_FEED_BYTES, TYPED, _HEADERS, obey_robots=True), network)
    if is_feed(found.body):
        return [item.article for item in parse_feed(found.body, found.url, found.charset).items]
    return [_page(found)]


def _page(result: Result) -> Article:
    if isinstance(result, FeedError):
        raise result
    page = extract_page(result.body, result.url, result.charset)
    if is_stub(page):
        raise FeedError("the page shows a paywall or a consent form in place of the article")
    return page
