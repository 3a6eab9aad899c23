"""Each format's entries as the publisher wrote them, before any cleaning."""

import io
import json
import re
from calendar import timegm
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

import feedparser
from feedparser.datetimes import _parse_date
from lxml import etree

from bot.feeds.confinement import confined
from bot.feeds.errors import FeedError, NotAFeedError
from bot.feeds.links import MAX_LINK_LENGTH

# feedparser reads about a megabyte a second, so what needs it has limits of its own.
MAX_IRREGULAR_LENGTH = 5_000_000
MAX_IRREGULAR_TAGS = 100_000

_ATOM = "{http://www.w3.org/2005/Atom}"
_CONTENT = "{http://purl.org/rss/1.0/modules/content/}encoded"
_DUBLIN_CORE = "{http://purl.org/dc/elements/1.1/}"
_MEDIA = "{http://search.yahoo.com/mrss/}"
_ITUNES = "{http://www.itunes.com/dtds/podcast-1.0.dtd}"
# FeedBurner's own links are redirects that count clicks.
_ORIGINAL_LINK = "{http://rssnamespace.org/feedburner/ext/1.0}origLink"
# Both date parsers know the North American zones. IST is left out: it is India, Ireland or Israel.
_ZONES = {
    zone: offset
    for offset, zones in {
        "-1000": "HST",
        "-0900": "AKST",
        "-0800": "AKDT",
        "+0100": "BST CET WEST WAT",
        "+0200": "CEST EET SAST CAT",
        "+0300": "EEST MSK EAT",
        "+0500": "PKT",
        "+0800": "AWST HKT SGT",
        "+0900": "JST KST",
        "+0930": "ACST",
        "+1000": "AEST",
        "+1030": "ACDT",
        "+1100": "AEDT",
        "+1200": "NZST",
        "+1300": "NZDT",
    }.items()
    for zone in zones.split()
}
# 04/05/2026, 4.5.2026, 04-05-2026 and 2026/05/04, which feedparser misreads or cannot read.
_IN_FIGURES = re.compile(
    r"\b(?:\d\d?[/.-]\d\d?[/.-]\d{4}|\d{4}[/.]\d\d?[/.]\d\d?|\d\d?/\d\d?/\d\d)\b"
)
_MONTH_FIRST = re.compile(r"\b([A-Z][a-z]{2})[a-z]*\.? (\d\d?)(?:st|nd|rd|th)?, (\d{4})\b")


@dataclass(frozen=True, slots=True)
class Entry:
    guid: str
    link: str
    title: str
    body: str
    published: datetime | None
    base: str = ""


@dataclass(frozen=True)
class Entries:
    title: str
    home: str
    entries: list[Entry]


def json_entries(text: str) -> Entries:
    try:
        feed = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise FeedError(f"the JSON Feed is broken ({error})") from None
    if not isinstance(feed.get("items"), list):
        raise NotAFeedError("this JSON has no list of items")
    entries = [
        Entry(
            guid=_first(item, "id"),
            link=_first(item, "url", "external_url"),
            title=_first(item, "title"),
            body=_first(item, "content_html", "content_text", "summary"),
            published=_date(_first(item, "date_published", "date_modified")),
        )
        for item in feed["items"]
        if isinstance(item, dict)
    ]
    return Entries(_first(feed, "title"), _first(feed, "home_page_url"), entries)


def xml_entries(text: str) -> Entries:
    """Well-formed RSS 2.0 and Atom 1.0 take a short cut. feedparser reads all the rest."""
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError:
        return confined(any_xml_entries, text)
    if root.tag == f"{_ATOM}feed":
        entries = [_atom_entry(entry) for entry in root.iterchildren(f"{_ATOM}entry")]
        return Entries(_inner(root.find(f"{_ATOM}title")), _atom_link(root), entries)
    if root.tag == "rss" and (entries := [_rss_entry(item) for item in root.iter("item")]):
        return Entries(
            _inner(root.find("channel/title")), _inner(root.find("channel/link")), entries
        )
    return confined(any_xml_entries, text)


def any_xml_entries(text: str) -> Entries:
    if len(text) > MAX_IRREGULAR_LENGTH or text.count("<") > MAX_IRREGULAR_TAGS:
        raise FeedError(
            "the feed is not well-formed RSS 2.0 or Atom, and is past the limit for others of"
            f" {MAX_IRREGULAR_LENGTH // 10**6} MB or {MAX_IRREGULAR_TAGS:,} tags"
        )
    # A stream, because feedparser would take a string for a file name or a URL.
    stream = io.BytesIO(b"<?xml version='1.0' encoding='utf-8'?>" + text.encode())
    parsed = feedparser.parse(stream, sanitize_html=False, resolve_relative_uris=False)
    entries = [
        Entry(
            guid=_first(entry, "id"),
            link=_first(entry, "feedburner_origlink") or _feedparser_link(entry, parsed.feed),
            title=_first(entry, "title"),
            body=max(
                [_first(entry, "summary"), *(part.value for part in entry.get("content", []))],
                key=len,
            ),
            published=_date(_first(entry, "published", "created", "updated")),
        )
        for entry in parsed.entries
    ]
    if parsed.get("bozo") and not any(entry.title or entry.body for entry in entries):
        raise FeedError("the feed's XML is broken, and no item could be read")
    return Entries(_first(parsed.feed, "title"), _first(parsed.feed, "link"), entries)


def _feedparser_link(entry: Any, feed: Any) -> str:
    link = _first(entry, "link")
    # feedparser takes any id for a link, and an empty link for the feed's own address.
    borrowed = entry.get("guidislink") and not link.startswith("http")
    return "" if borrowed or link == feed.get("title_detail", {}).get("base") else link


def _rss_entry(item: etree._Element) -> Entry:
    parts = {child.tag: child for child in reversed(item)}

    def first(*tags: str) -> str:
        return next((text for tag in tags if tag in parts and (text := _inner(parts[tag]))), "")

    guid = first("guid")
    link = first(_ORIGINAL_LINK, "link") or _atom_link(item)
    if not link and guid.startswith("http") and parts["guid"].get("isPermaLink") != "false":
        link = guid
    summary = first("description", f"{_ATOM}summary", f"{_ITUNES}summary", f"{_MEDIA}description")
    return Entry(
        guid=guid,
        link=link,
        title=first("title", f"{_DUBLIN_CORE}title", f"{_MEDIA}title"),
        body=max(summary or first(f"{_DUBLIN_CORE}description"), first(_CONTENT), key=len),
        published=_date(
            first(
                "pubDate", "pubdate", f"{_DUBLIN_CORE}date", f"{_ATOM}published", f"{_ATOM}updated"
            )
        ),
        base=_base(item),
    )


def _atom_entry(entry: etree._Element) -> Entry:
    parts = {child.tag: child for child in reversed(entry)}

    def text(name: str) -> str:
        return _inner(parts.get(_ATOM + name))

    guid = text("id")
    link = _inner(parts.get(_ORIGINAL_LINK)) or _atom_link(entry)
    return Entry(
        guid=guid,
        link=link or (guid if guid.startswith("http") else ""),
        title=text("title"),
        body=max(text("summary"), text("content"), key=len)
        or _inner(entry.find(f".//{_MEDIA}description")),
        published=_date(text("published") or text("updated")),
        base=_base(entry),
    )


def _atom_link(parent: etree._Element) -> str:
    links = [
        link
        for link in parent.iterchildren(f"{_ATOM}link")
        if link.get("rel", "alternate") == "alternate"
    ]
    pages = [link for link in links if "html" in link.get("type", "html")] or links
    return pages[0].get("href", "") if pages else ""


def _base(element: etree._Element) -> str:
    return (element.base or "")[:MAX_LINK_LENGTH]


def _inner(element: etree._Element | None) -> str:
    """An element's content, whether its markup is escaped or written in line."""
    if element is None:
        return ""
    text = element.text or ""
    if len(element):
        for node in element.iterdescendants():
            node.tag = etree.QName(node).localname
        text += "".join(etree.tostring(child, encoding="unicode") for child in element)
    return text.strip()


def _first(record: Any, *keys: str) -> str:
    values = (record[key] for key in keys if key in record)
    return next(
        (str(value).strip() for value in values if isinstance(value, str | int) and value), ""
    )


def _date(text: str) -> datetime | None:
    if not text or len(text) > 100:
        return None
    text = re.sub(r"(?<=:\d\d )[A-Za-z]+$", lambda zone: _ZONES.get(zone[0].upper(), zone[0]), text)
    # The two standard forms first: feedparser's many handlers take ten times as long.
    for parse in (datetime.fromisoformat, parsedate_to_datetime):
        try:
            if (moment := parse(text)).tzinfo:
                return moment.astimezone(UTC)
        except (ValueError, OverflowError):
            continue
    if figures := _IN_FIGURES.search(text):
        return _latest_meaning(figures[0])
    if words := _MONTH_FIRST.search(text):
        text = words.expand(r"\2 \1 \3 23:59:59 GMT")
    try:
        return (
            datetime.fromtimestamp(timegm(fields), UTC) if (fields := _parse_date(text)) else None
        )
    except (ValueError, OverflowError, OSError):
        return None


def _latest_meaning(figures: str) -> datetime | None:
    """So that an article is too old only if it is so whichever of day and month comes first."""
    a, b, c = map(int, re.split(r"\D", figures))
    last = c if c > 99 else 2000 + c
    moments = []
    for year, month, day in [(a, b, c)] if a > 99 else [(last, b, a), (last, a, b)]:
        with suppress(ValueError):
            moments.append(datetime(year, month, day, 23, 59, 59, tzinfo=UTC))
    return max(moments, default=None)
