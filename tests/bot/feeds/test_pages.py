"""Every name here resolves, through an injected resolver, to the test's own loopback server."""

import ssl

import pytest
import trustme

from agendas.content import Article
from bot.feeds import addresses, download, hosts
from bot.feeds.addresses import is_public
from bot.feeds.download import Network
from bot.feeds.errors import FeedError
from bot.feeds.extraction import extract_page
from bot.feeds.pages import fetch_article, fetch_articles, fetch_document
from bot.feeds.polling import poll
from tests.bot.feeds.publisher import NOW, item, redirect, rss, stored

TITLE = "Council approves bridge cycle lane"
TEASER = "Councillors voted on Tuesday to build a lane."
PARAGRAPHS = [
    "Councillors voted on Tuesday to build a protected cycle lane across the harbour bridge.",
    "The £2.4m scheme takes one of four traffic lanes, and the work is due to start in March.",
    "Taxi drivers warned of longer queues, while parents said their children’s ride would be safe.",
]
TEXT = "\n\n".join(PARAGRAPHS)
LOOPBACK = Network(resolver=lambda _: ["127.0.0.1"])


def page(paragraphs=PARAGRAPHS, title=TITLE):
    body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    return f"""<html><head><title>{title} | Town News</title></head><body>
    <nav><a href="/">Home</a></nav><article><h1>{title}</h1>{body}</article>
    <footer>All rights reserved</footer></body></html>"""


def text_behind(db, site, link, feed_host="127.0.0.1", network=LOOPBACK):
    site.routes["/rss"] = rss(item(TITLE, link, TEASER))
    poll(db, [f"http://{feed_host}:{site.port}/rss"], NOW, network=network)
    [article] = fetch_articles(db, stored(db), network)
    return article.text


@pytest.fixture
def public(monkeypatch):
    """A network on which public.test passes for a public host, and other names do not."""

    class Public(str):
        pass

    for module in (addresses, download):
        monkeypatch.setattr(module, "is_public", lambda address: isinstance(address, Public))
    return Network(resolver=lambda name: [(Public if name == "public.test" else str)("127.0.0.1")])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_a_page_gives_its_headline_and_text(encoding):
    found = extract_page(page().encode(encoding), "https://town.test/a?utm_source=x")
    assert found == Article(TITLE, TEXT, "https://town.test/a")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"%PDF-1.7 <html>", "not a web page"),
        (b"<html><body></body></html>", "no article"),
        (b"<html>" + b"x" * 5_000_000, "5 MB"),
        (b"<html>" + b"<p>" * 60_000, "tags"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_bytes_get_a_reason(body, cause):
    with pytest.raises(FeedError, match=cause):
        extract_page(body)


def test_a_teaser_gets_its_page_once(db, site):
    site.routes["/a"] = page()
    assert text_behind(db, site, "/a") == TEXT
    assert fetch_articles(db, stored(db)) == [Article(TITLE, TEXT, f"{site.url}/a")]
    assert site.paths == ["/rss", "/robots.txt", "/a"]


@pytest.mark.parametrize(
    "answer",
    [
        (403, {}, page()),
        page([PARAGRAPHS[0], "Subscribe now to continue reading. Already a subscriber? Log in."]),
        page(["Our shop has mugs, scarves and calendars for every member of the family."], "Shop"),
        b"\x89PNG\0\0",
    ],
    ids=["refused", "paywall", "another page", "picture"],
)
def test_the_teaser_serves_when_the_page_does_not(db, site, answer):
    site.routes["/a"] = answer
    assert text_behind(db, site, "/a") == TEASER
    assert "/a" in site.paths


@pytest.mark.parametrize(
    ("robots", "allowed"),
    [
        ("User-agent: *\nDisallow: /news/", False),
        ("User-agent: kibitz\nDisallow: /*.html$", False),
        ("User-agent: other\nDisallow: /", True),
        ("User-agent: *\nDisallow: /news/\nAllow: /news/a", True),
        ((503, {}, ""), False),
    ],
)
def test_robots_txt_is_obeyed_after_a_redirect_too(db, site, robots, allowed):
    site.routes = {"/robots.txt": robots, "/a": redirect("/news/a.html"), "/news/a.html": page()}
    assert text_behind(db, site, "/a") == (TEXT if allowed else TEASER)
    assert ("/news/a.html" in site.paths) == allowed


@pytest.mark.parametrize("by_redirect", [False, True])
@pytest.mark.parametrize("host", ["inside.test", "127.0.0.1"])
def test_a_link_to_another_private_service_is_not_fetched(db, site, new_site, host, by_redirect):
    inside = new_site()
    link = f"http://{host}:{inside.port}/a"
    site.routes["/go"], inside.routes["/a"] = redirect(link), page()
    assert text_behind(db, site, "/go" if by_redirect else link) == TEASER
    assert inside.requests == []


def test_a_link_to_a_public_host_is_fetched(db, site, new_site, public):
    outside = new_site()
    outside.routes["/a"] = page()
    assert text_behind(db, site, f"http://public.test:{outside.port}/a", network=public) == TEXT
    assert outside.requests[-1][1]["Host"] == f"public.test:{outside.port}"


def test_a_public_feed_cannot_lead_to_a_private_address(db, site, new_site, public):
    inside = new_site()
    target = f"http://inside.test:{inside.port}/rss"
    site.routes = {"/rss": redirect(target), "/": f"<a href='{target}'>Feed</a>"}
    urls = [f"http://public.test:{site.port}{path}" for path in site.routes]
    causes = poll(db, urls, NOW, network=public).failed
    assert causes == dict.fromkeys(urls, "inside.test is not a public address")
    assert inside.requests == []


def test_a_public_feeds_name_that_turns_private_earns_its_links_nothing(db, site, public):
    site.routes = {"/rss": rss(item(TITLE, "/a", TEASER)), "/a": page()}
    poll(db, [f"http://public.test:{site.port}/rss"], NOW, network=public)
    assert fetch_articles(db, stored(db), LOOPBACK)[0].text == TEASER
    assert site.paths == ["/rss"]


def test_a_name_is_looked_up_once_so_its_answer_cannot_change(site, public):
    asked = []
    network = Network(resolver=lambda name: (asked.append(name), public.resolver(name))[1])
    site.routes = {"/go": redirect("/a"), "/a": page()}
    found = fetch_article(f"http://public.test:{site.port}/go", network=network)
    assert (found.text, asked) == (TEXT, ["public.test"])


def test_one_private_address_among_public_ones_is_enough_to_refuse(site, public):
    network = Network(resolver=lambda name: [*public.resolver(name), "127.0.0.1"])
    with pytest.raises(FeedError, match="not a public address"):
        fetch_article(f"http://public.test:{site.port}/a", network=network)
    assert site.requests == []


def test_only_the_operator_may_name_a_private_page(site):
    site.routes = {"/a": page(), "/rss": rss(item("One"), item("Two"))}
    with pytest.raises(FeedError, match="not a public address"):
        fetch_article(f"{site.url}/a")
    assert site.requests == []
    assert [article.title for article in fetch_document(f"{site.url}/a")] == [TITLE]
    assert [article.title for article in fetch_document(f"{site.url}/rss")] == ["One", "Two"]


def test_a_certificate_is_checked_against_the_name_and_not_the_address(new_site, monkeypatch):
    authority = trustme.CA()
    server, client = (
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER),
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
    )
    authority.issue_cert("town.test").configure_cert(server)
    authority.configure_trust(client)
    monkeypatch.setattr(hosts, "_certificates", lambda: client)
    site = new_site(server)
    site.routes["/a"] = page()
    assert fetch_document(f"https://town.test:{site.port}/a", LOOPBACK)[0].text == TEXT
    with pytest.raises(FeedError, match="certificate"):
        fetch_document(f"https://other.test:{site.port}/a", LOOPBACK)


def test_a_proxy_in_the_environment_is_used(site, new_site, monkeypatch):
    proxy = new_site()
    url = f"http://town.test:{site.port}/a"
    proxy.routes[url] = page()
    monkeypatch.setenv("http_proxy", proxy.url)
    assert fetch_document(url, LOOPBACK)[0].text == TEXT
    assert site.requests == []


def test_which_addresses_are_public():
    """A pure function: nothing is connected to."""
    private = ["127.0.0.1", "10.1.2.3", "192.168.0.9", "169.254.7.7", "100.64.0.1", "0.0.0.0"]
    private += ["224.0.0.1", "::1", "fe80::1", "fec0::1", "fd12::1", "::ffff:10.0.0.1", "::7f00:1"]
    private += ["64:ff9b::a00:1", "2002:a00:1::"]
    assert list(filter(is_public, private)) == []
    assert all(map(is_public, ["93.184.215.14", "2a00:1450::1", "64:ff9b::5db8:d70e"]))
