"""From a feed's bytes to clean items. Formats are told apart by content."""

import re
from dataclasses import dataclass
from datetime import datetime

from agendas.content import Article
from bot.feeds.confinement import confined
from bot.feeds.entries import Entry, json_entries, xml_entries
from bot.feeds.errors import FeedError, NotAFeedError
from bot.feeds.links import LinkCleaner
from bot.feeds.markup import decode, plain_line, plain_text

MAX_FEED_BYTES = 20_000_000
MAX_ITEMS = 20_000
MAX_TAGS = 1_000_000  # or JSON values: each costs a parser far more memory than its bytes
MAX_TITLE_LENGTH = 500
MAX_TEXT_LENGTH = 50_000
_TEASER_WORDS = 120
_SMALL_BYTES = 150_000  # too few to keep lxml busy for long
_HEAD = 65_536

_XML_ROOT = re.compile(r"<(?:\w{1,20}:)?(rss|feed|rdf|html|body)[\s>]", re.IGNORECASE)
_JSON_FEED = re.compile(r'"version"\s*:\s*"[^"]{0,20}jsonfeed\.org|^\{\s*"items"\s*:\s*\[')
_ITEM_TAG = re.compile(r"<(?:item|entry)[\s>/]", re.IGNORECASE)
_EXPANDING_ENTITY = re.compile(r"<!ENTITY\s[^>]{0,300}?(&\w+;|\sSYSTEM\s)|<!ENTITY\s[^>]{300}")
_CUT_SHORT = re.compile(r"(…|\.\.\.)\W{0,3}$|(read|continue) (more|reading|on|the)", re.IGNORECASE)
_BOILERPLATE = re.compile(
    r"\s(The post .{1,300} (appeared first|first appeared) on .{1,100}"
    r"|(Continue reading|Read more)\W{0,4})$"
)


@dataclass(frozen=True, slots=True)
class Item:
    guid: str
    url: str
    title: str
    text: str
    published_at: datetime | None = None

    @property
    def teaser(self) -> bool:
        """Whether the linked page is likely to say more."""
        short = self.text.count(" ") < _TEASER_WORDS
        return bool(self.url) and (short or bool(_CUT_SHORT.search(self.text[-60:])))

    @property
    def article(self) -> Article:
        return Article(self.title, self.text, self.url)


@dataclass(frozen=True)
class Feed:
    title: str
    items: tuple[Item, ...]


def is_feed(body: bytes) -> bool:
    """Whether these bytes, or a file that starts with them, are RSS, Atom or JSON Feed."""
    # Only ASCII marks matter here, and without its zero bytes UTF-16 shows them too.
    head = body[:_HEAD].replace(b"\0", b"").decode("ascii", "ignore").lstrip()
    if head.startswith("{"):
        return bool(_JSON_FEED.search(head) or _JSON_FEED.search(body[-_HEAD:].decode("latin-1")))
    return _xml_start(head) is not None


def parse_feed(body: bytes, base_url: str = "", charset: str | None = None) -> Feed:
    if len(body) > MAX_FEED_BYTES:
        raise FeedError(f"the feed is larger than the limit of {MAX_FEED_BYTES // 10**6} MB")
    if not is_feed(body):
        raise NotAFeedError("this is not an RSS, Atom or JSON feed")
    if len(body) > _SMALL_BYTES:
        return confined(_parse, body, base_url, charset)
    return _parse(body, base_url, charset)


def _parse(body: bytes, base_url: str, charset: str | None) -> Feed:
    text = decode(body, charset)
    if sum(map(text.count, "{[," if text.startswith("{") else "<")) > MAX_TAGS:
        raise FeedError(f"the feed has more than the limit of {MAX_TAGS:,} tags")
    found = json_entries(text) if text.startswith("{") else xml_entries(_without_prologue(text))
    _check_count(len(found.entries))
    clean_link = LinkCleaner(base_url or LinkCleaner()(found.home))
    items = (_item(entry, clean_link) for entry in found.entries)
    return Feed(
        plain_line(found.title)[:MAX_TITLE_LENGTH],
        tuple(item for item in items if item.title or item.text or item.url),
    )


def _xml_start(head: str) -> int | None:
    root = _XML_ROOT.search(head, 0, _HEAD)
    if root is None or root[1].lower() in ("html", "body"):
        return None
    # A server's warning may come before a feed, but prose that mentions <rss> is not one.
    before = head[: root.start()].strip()
    return root.start() if not before or before.endswith(">") else None


def _without_prologue(text: str) -> str:
    """The document from its root element on, so that no parser ever sees an entity declared."""
    start = _xml_start(text) or 0
    if _EXPANDING_ENTITY.search(text, 0, start):
        raise FeedError("the feed declares XML entities that expand or refer to files")
    _check_count(sum(1 for _ in _ITEM_TAG.finditer(text)))
    return text[start:]


def _check_count(items: int) -> None:
    if items > MAX_ITEMS:
        raise FeedError(f"the feed has more than the limit of {MAX_ITEMS:,} items")


def _item(entry: Entry, clean_link: LinkCleaner) -> Item:
    text = plain_text(entry.body[: MAX_TEXT_LENGTH * 10])[:MAX_TEXT_LENGTH]
    if boilerplate := _BOILERPLATE.search(text, max(0, len(text) - 450)):
        text = text[: boilerplate.start()].rstrip()
    return Item(
        guid=entry.guid,
        url=clean_link(entry.link, entry.base),
        title=plain_line(entry.title[: MAX_TITLE_LENGTH * 10])[:MAX_TITLE_LENGTH],
        text=text,
        published_at=entry.published,
    )
