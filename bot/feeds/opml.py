"""The subscription lists that feed readers export."""

import re
from dataclasses import dataclass
from pathlib import Path

from lxml import etree

from bot.feeds.errors import FeedError
from bot.feeds.markup import decode, plain_line
from bot.feeds.parsing import MAX_FEED_BYTES

_ROOT = re.compile(r"<opml[\s>]", re.IGNORECASE)
_BARE_AMPERSAND = re.compile(r"&(?!#?\w+;)")
_WEB_ADDRESS = re.compile(r"https?://[^\s/]\S*")


@dataclass(frozen=True)
class Subscription:
    url: str
    title: str


def read_opml(path: Path) -> list[Subscription]:
    """Every feed in the file once, in order, from whatever folder."""
    try:
        with path.open("rb") as file:
            body = file.read(MAX_FEED_BYTES + 1)
    except OSError as error:
        raise FeedError(f"{path}: {error.strerror}.") from None
    if len(body) > MAX_FEED_BYTES:
        raise FeedError(f"{path} is larger than the limit of {MAX_FEED_BYTES // 10**6} MB.")
    text = decode(body)
    start = _ROOT.search(text)
    if start is None:
        raise FeedError(f"{path} is not an OPML file. Export one from your feed reader.")
    # Exports are often not well-formed, and the HTML parser forgives that.
    root = etree.HTML(_BARE_AMPERSAND.sub("&amp;", text[start.start() :]))
    found: dict[str, Subscription] = {}
    for outline in root.iter("outline"):
        url = outline.get("xmlurl", "").strip().replace(" ", "%20")
        url = re.sub("^feed://", "http://", url).removeprefix("feed:")
        if _WEB_ADDRESS.fullmatch(url) and url.isprintable():
            title = plain_line(outline.get("title") or outline.get("text") or "")
            found.setdefault(url, Subscription(url, title))
    if not found:
        raise FeedError(f"{path} lists no feeds.")
    return list(found.values())


def feeds_block(subscriptions: list[Subscription]) -> str:
    """The `feeds:` key of an agenda, with each feed's title as a comment."""
    lines = ["feeds:"]
    for feed in subscriptions:
        quoted = "'" + feed.url.replace("'", "''") + "'"
        url = quoted if feed.url.endswith(":") else feed.url
        lines.append(f"  - {url}  # {feed.title}" if feed.title else f"  - {url}")
    return "\n".join(lines) + "\n"
