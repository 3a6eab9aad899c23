"""From an address in an agenda to its feed, whether it names the feed or only the site."""

from collections.abc import Mapping
from dataclasses import dataclass

import httpx
from lxml import etree

from bot.feeds.addresses import PUBLIC, TYPED, Reach
from bot.feeds.download import DEFAULT_NETWORK, Download, Network, Request, download, follow
from bot.feeds.errors import FeedError, NotAFeedError
from bot.feeds.links import shown
from bot.feeds.parsing import MAX_FEED_BYTES, is_feed, parse_feed

_ACCEPT = "application/atom+xml, application/rss+xml, application/feed+json, */*;q=0.8"
_FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/feed+json")
_RARER_TYPES = ("application/rdf+xml", "application/json", "application/xml", "text/xml")
_HEAD_BYTES = 1_000_000


@dataclass(frozen=True)
class Probe:
    title: str = ""
    items: int = 0
    discovered: str | None = None  # the feed that a site's page named, fit to print
    error: str | None = None


def probe(url: str, network: Network = DEFAULT_NETWORK) -> Probe:
    """Try a feed's or a site's address. Stores nothing, and raises nothing."""
    try:
        found = download(feed_request(url), network)
        discovered = None
        if not is_feed(found.body):
            request = announced_feed(found)
            discovered, found = request.url, download(request, network)
        feed = parse_feed(found.body, found.url, found.charset)
    except FeedError as error:
        return Probe(error=str(error))
    return Probe(feed.title, len(feed.items), discovered and shown(discovered))


def feed_request(
    url: str, reach: Reach = TYPED, headers: Mapping[str, str] | None = None
) -> Request:
    return Request(url, MAX_FEED_BYTES, reach, {"Accept": _ACCEPT, **(headers or {})})


def announced_feed(page: Download) -> Request:
    """The request for the main feed that a web page names."""
    root = etree.HTML(page.body[:_HEAD_BYTES] + b"<p>")
    choices = []
    for link in () if root is None else root.iter("link", "a"):
        href, kind = link.get("href", "").strip(), link.get("type", "").lower().partition(";")[0]
        relations = link.get("rel", "").lower().split()
        if link.tag == "link" and {"alternate", "feed"} & set(relations):
            known = kind in _FEED_TYPES or (kind in _RARER_TYPES and "wp-json" not in href)
        else:
            ending = href.rstrip("/").rpartition("/")[2].lower()
            known = link.tag == "a" and (
                ending in ("feed", "rss", "feed.xml", "rss.xml", "atom.xml", "index.xml")
                or ending.endswith((".rss", ".atom"))
            )
        if href and known:
            comments = "comments" in f"{href} {link.get('title', '')}".lower()
            choices.append(((comments, link.tag == "a", kind not in _FEED_TYPES), href))
    if not choices:
        raise NotAFeedError("this is neither a feed nor a web page that names one")
    base = root.find(".//base[@href]")
    try:
        start = follow(httpx.URL(page.url), "" if base is None else base.get("href", ""))
        url = follow(start, min(choices, key=lambda choice: choice[0])[1])
    except (httpx.InvalidURL, ValueError):
        raise NotAFeedError("the feed that this page names has no valid address") from None
    return feed_request(str(url), TYPED if page.private else PUBLIC)
