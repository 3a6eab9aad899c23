import json
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.feeds import confinement
from bot.feeds.errors import FeedError
from bot.feeds.links import LinkCleaner, shown
from bot.feeds.markup import plain_text
from bot.feeds.parsing import Item, is_feed, parse_feed
from tests.bot.feeds.publisher import item, rss

BASE = "https://town.test/news/rss"
CAFE = Item(
    "7",
    "https://town.test/cafe?id=7",
    "Café’s £5 fish & chips",
    "It opens today.\n\nQueues formed.",
    datetime(2026, 5, 4, 9, 30, tzinfo=UTC),
)
BODY = "&lt;p&gt;It &lt;b&gt;opens&lt;/b&gt; today.&lt;/p&gt;&lt;p&gt;Queues formed.&lt;/p&gt;"
RSS_2 = f"""<rss version="2.0"><channel><title>Town</title><item>
<title>Café’s £5 fish &amp; chips</title><link>/cafe?id=7&amp;utm_source=rss</link>
<guid isPermaLink="false">7</guid><pubDate>Mon, 04 May 2026 10:30:00 +0100</pubDate>
<description>{BODY}</description></item></channel></rss>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom" xml:base="https://town.test/"><title>Town</title>
<entry><id>7</id>
<title type="html">Café’s &amp;pound;5 &lt;i&gt;fish&lt;/i&gt; &amp;amp; chips</title>
<link rel="replies" href="talk"/><link href="cafe?id=7"/><published>2026-05-04T09:30:00Z</published>
<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>It opens today.</p>
<p>Queues formed.</p></div></content></entry></feed>"""
RSS_1 = f"""<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
xmlns="http://purl.org/rss/1.0/" xmlns:dc="http://purl.org/dc/elements/1.1/">
<channel><title>Town</title></channel><item rdf:about="7"><title>Café’s £5 fish &amp; chips</title>
<link>https://town.test/cafe?id=7</link><dc:date>2026-05-04T09:30:00Z</dc:date>
<description>{BODY}</description></item></rdf:RDF>"""
JSON_ITEM = {
    "id": 7,
    "url": "../cafe?id=7",
    "title": CAFE.title,
    "content_text": CAFE.text,
    "date_published": "2026-05-04T11:30:00+02:00",
}
JSON_FEED = json.dumps(
    {"version": "https://jsonfeed.org/version/1.1", "title": "Town", "items": [JSON_ITEM, None]}
)
DOCTYPE = '<!DOCTYPE rss PUBLIC "-//Netscape Communications//DTD RSS 0.91//EN" "rss-0.91.dtd">'


def declared(encoding):
    return f'<?xml version="1.0" encoding="{encoding}"?>\n{RSS_2}'


DOCUMENTS = {
    "RSS 2.0": RSS_2.encode(),
    "RSS 1.0": RSS_1.encode(),
    "RSS 0.90": RSS_1.replace("purl.org/rss/1.0", "my.netscape.com/rdf/simple/0.9").encode(),
    "RSS 0.91": (DOCTYPE + RSS_2.replace("2.0", "0.91").replace("£", "&pound;")).encode(),
    "Atom": ATOM.encode(),
    "JSON Feed": JSON_FEED.encode(),
    "JSON Feed with a byte-order mark": JSON_FEED.encode("utf-8-sig"),
    "bare ampersand": RSS_2.replace("fish &amp;", "fish &").encode(),
    "unclosed": RSS_2.removesuffix("</channel></rss>").encode(),
    "broken Atom": (ATOM.replace("<id>7", "<id>tag:7") + "<!-- cached").encode(),
    "control character": RSS_2.replace("today", "to\x08day").encode(),
    "server warning first": f"\n<b>Warning</b>: line 3<br />\n{declared('utf-8')}".encode(),
    "UTF-16": declared("utf-16").encode("utf-16"),
    "Windows-1252 called Latin-1": declared("iso-8859-1").encode("cp1252"),
    "Windows-1252 called UTF-8": declared("utf-8").encode("cp1252"),
    "UTF-8 called Latin-1": declared("iso-8859-1").encode(),
    "half a character": RSS_2.encode().replace(b"formed.", b"formed.\xe2\x80"),
}


@pytest.mark.parametrize("name", DOCUMENTS)
def test_every_format_gives_the_same_item(name):
    feed = parse_feed(DOCUMENTS[name], BASE)
    [found] = feed.items
    assert (feed.title, replace(found, guid=found.guid.removeprefix("tag:"))) == ("Town", CAFE)


@pytest.mark.parametrize(
    "body",
    [
        "",
        "Put <rss> at the top of the file.",
        "<!doctype html><html><body><pre><rss version='2.0'></pre>",
        '{"id": "1", "title": "A line of JSONL", "text": "<rss >"}',
        "<opml><body><outline/></body></opml>",
    ],
)
def test_other_content_is_not_a_feed(body):
    assert not is_feed(body.encode())
    with pytest.raises(FeedError, match="not an RSS, Atom or JSON feed"):
        parse_feed(body.encode())


def test_items_may_lack_a_title_or_a_link():
    document = rss(item(text="Just a note.", guid="https://town.test/n"), item("Hi", guid="n2"))
    for body in (document, document + "&"):
        found = [(it.title, it.text, it.url) for it in parse_feed(body.encode(), BASE).items]
        assert found == [("", "Just a note.", "https://town.test/n"), ("Hi", "", "")]


def test_an_item_may_be_its_own_base():
    document = rss(f"<item xml:base='{CAFE.url}'><title>Hi</title><link>{CAFE.url}</link></item>")
    for body in (document, document + "&"):
        assert parse_feed(body.encode(), BASE).items[0].url == CAFE.url


def test_a_file_resolves_links_against_the_site_that_it_names():
    document = rss("<link>https://town.test/</link>", item("Hi", "/hi"))
    assert parse_feed(document.encode()).items[0].url == "https://town.test/hi"


def test_a_short_or_cut_text_with_a_link_is_a_teaser():
    long = "Word after word. " * 60
    items = [item("a", BASE, "Short."), item("b", BASE, long + "[…]"), item("c", BASE, long)]
    feed = parse_feed(rss(*items, item("d", text="Short.")).encode())
    assert [it.teaser for it in feed.items] == [True, True, False, False]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("Fish &amp;amp; chips &amp;#8217;n&amp;rsquo; peas", "Fish & chips ’n’ peas"),
        ("&lt;em&gt;Twice&lt;/em&gt; escaped", "Twice escaped"),
        ("<![CDATA[Wrapped]]>", "Wrapped"),
        ("a<script>alert(1)</script><style>p{}</style><!-- c -->b", "ab"),
        ("one<br>two&nbsp; three", "one\n\ntwo three"),
        ('Cut in a tag <a href="https://to', "Cut in a tag"),
        ("R&D spend < 3% but x<y", "R&D spend < 3% but x<y"),
        ("<p>Two B&amp;Bs; one hotel</p>", "Two B&Bs; one hotel"),
        ("<p>One</p></body></HTML ><p>Two</p>three", "One\n\nTwo\n\nthree"),
        ("Left\u202eright&#0;&bogus;", "Leftright"),
    ],
)
def test_markup_and_entities_never_survive(markup, text):
    assert plain_text(markup) == text


@pytest.mark.parametrize(
    ("link", "clean"),
    [
        ("https://t.test/a?utm_medium=rss&p=a%2Fb+c&fbclid=1#s2", "https://t.test/a?p=a%2Fb+c#s2"),
        ("https://t.test/a?at_medium=RSS&amp;at_campaign=x#xtor=RSS-1", "https://t.test/a"),
        ("https://t.test/a?ref=rss", "https://t.test/a"),
        ("https://t.test/a?ref=main&source=anatomy", "https://t.test/a?ref=main&source=anatomy"),
        (" //t.test/a b\n", "https://t.test/a%20b"),
        ("javascript:alert(1)", ""),
        ("file:///notes.txt", ""),
        ("https://[broken/", ""),
    ],
)
def test_links_are_absolute_and_lose_their_trackers(link, clean):
    assert LinkCleaner(BASE)(link) == clean


def test_a_feeds_secrets_reach_neither_links_nor_messages():
    url = "https://me:pw@t.test/f/a1b2c3d4e5f6a7b8c9/rss?token=swordfish&author=margaret"
    clean = LinkCleaner(url)
    assert clean("story") == "https://t.test/f/story"
    assert clean("/s?t=swordfish&by=margaret") == "https://t.test/s?by=margaret"
    assert clean(url) == ""
    assert shown(url) == "https://t.test/f/…/rss?token=…&author=margaret"


LAUGHS = "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(9))
PAST_A_LIMIT = {
    "entities that expand": lambda: f"<!DOCTYPE rss [{LAUGHS}]>{rss('<title>&a9;</title>')}",
    "XML entities": lambda: f'<!DOCTYPE rss [<!ENTITY a "{"x" * 9000}">]>{rss("&a;" * 9000)}',
    "refer to files": lambda: f'<!DOCTYPE rss [<!ENTITY a SYSTEM "notes.txt">]>{rss("&a;")}',
    "20 MB": lambda: rss("x" * 20_000_000),
    "20,000 items": lambda: rss("<item/>" * 20_001),
    "1,000,000 tags": lambda: rss("<a/>" * 1_000_001),
    "100,000 tags": lambda: rss("<a>" * 100_001),
    "JSON Feed is broken": lambda: '{"items": ' + "[" * 100_000,
}


@pytest.mark.parametrize("cause", PAST_A_LIMIT)
def test_a_feed_past_a_limit_is_refused(cause):
    with pytest.raises(FeedError, match=cause):
        parse_feed(PAST_A_LIMIT[cause]().encode())


def test_a_feed_that_would_take_minutes_is_given_up_and_the_next_is_read(monkeypatch):
    slow = rss(item("Hi", author="a" * 100_000), "&")  # feedparser's search for an email address
    with monkeypatch.context() as patch, pytest.raises(FeedError, match=r"limit of 0\.3 seconds"):
        patch.setattr(confinement, "MAX_SECONDS", 0.3)
        parse_feed(slow.encode())
    assert parse_feed(RSS_1.encode()).items == (CAFE,)


@settings(max_examples=100)
@given(
    st.sampled_from(list(DOCUMENTS.values())),
    st.integers(0, 500),
    st.integers(0, 30),
    st.binary(max_size=4) | st.sampled_from([b"&#xD800;", b"\\ud800", b"<![", b"&#99999999999;"]),
)
def test_damage_gives_storable_items_or_a_clear_error(document, at, length, junk):
    with suppress(FeedError):
        for found in parse_feed(document[:at] + junk + document[at + length :], BASE).items:
            assert b"\0" not in (found.title + found.text + found.url).encode()
            assert found.url.startswith(("http://", "https://")) or not found.url


@pytest.mark.parametrize(
    "time", ["10:30:00 BST", "11:30 CEST", "19:00:00 acst", "05:30:00 EDT", "10:30:00 +0100 (BST)"]
)
def test_a_date_may_name_its_zone(time):
    feed = RSS_2.replace("10:30:00 +0100", time)
    assert parse_feed(feed.encode()).items[0].published_at == CAFE.published_at


@pytest.mark.parametrize(
    ("written", "day"),
    [
        ("04/05/2026", (2026, 5, 4)),
        ("05/04/2026", (2026, 5, 4)),
        ("4.5.2026", (2026, 5, 4)),
        ("04-05-2026 10:30", (2026, 5, 4)),
        ("Mon, 05/04/2026 - 10:30 PM", (2026, 5, 4)),
        ("25/04/2026", (2026, 4, 25)),
        ("04/25/2026", (2026, 4, 25)),
        ("2026/04/05 10:30", (2026, 4, 5)),
        ("04/05/26", (2026, 5, 4)),
        ("May 4, 2026", (2026, 5, 4)),
        ("Friday, September 4th, 2026 - 10:30 AM", (2026, 9, 4)),
        ("31/02/2026", None),
    ],
)
def test_a_date_with_no_zone_is_the_latest_moment_that_it_can_mean(written, day):
    feed = RSS_2.replace("Mon, 04 May 2026 10:30:00 +0100", written)
    expected = day and datetime(*day, 23, 59, 59, tzinfo=UTC)
    assert parse_feed(feed.encode()).items[0].published_at == expected
