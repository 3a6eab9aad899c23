import asyncio
import gzip
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from email.utils import format_datetime

import pytest

from bot.feeds import polling
from bot.feeds.discovery import Probe, probe
from bot.feeds.download import Network
from bot.feeds.polling import PollSummary, poll
from tests.bot.feeds.publisher import NOW, feed_row, item, redirect, rss, stored

MINUTE = timedelta(minutes=1)
LANE, LIBRARY = item("Cycle lane opens", "/lane"), item("Library to close", "/library")
HOME = """<html><head>
<link rel="alternate" type="application/json" href="/wp-json/pages/1">
<link rel="alternate" type="application/rss+xml" title="Comments" href="/talk">
<link rel="alternate" type="application/rss+xml" href="news.xml"></head></html>"""


@pytest.fixture
def url(site):
    return f"{site.url}/rss"


def test_only_what_is_new_is_stored(db, site, url):
    site.routes["/rss"] = 200, {"Content-Encoding": "gzip"}, gzip.compress(rss(LANE).encode())
    assert poll(db, [url], NOW) == PollSummary(new_articles=1, changed=1)
    assert poll(db, [url], NOW) == PollSummary(unchanged=1)
    site.routes["/rss"] = rss(LIBRARY, LANE)
    assert poll(db, [url], NOW + MINUTE) == PollSummary(new_articles=1, changed=1)
    assert [(row.url, row.first_fetch, row.fetched_at) for row in stored(db)] == [
        (f"{site.url}/lane", True, NOW),
        (f"{site.url}/library", False, NOW + MINUTE),
    ]
    assert feed_row(db, url).title == "Town News"
    assert site.requests[0][1]["User-Agent"].startswith("Kibitz/")


def test_requests_are_conditional(db, site, url):
    site.routes["/rss"] = 200, {"ETag": '"v1"', "Last-Modified": "yesterday"}, rss(LANE)
    poll(db, [url], NOW)
    site.routes["/rss"] = 304, {}, ""
    for _ in range(2):
        assert poll(db, [url], NOW) == PollSummary(unchanged=1)
        sent = site.requests[-1][1]
        assert (sent["If-None-Match"], sent["If-Modified-Since"]) == ('"v1"', "yesterday")


def test_a_failed_write_hides_nothing_behind_a_304(db, site, url, monkeypatch):
    site.routes["/rss"] = lambda request: (
        (304, {}, "") if request.headers["If-None-Match"] else (200, {"ETag": "1"}, rss(LANE))
    )
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(polling, "store_new_items", lambda *_: 1 / 0)
        poll(db, [url], NOW)
    assert poll(db, [url], NOW).new_articles == 1


def test_a_feed_that_agendas_share_is_fetched_once(db, site, url):
    site.routes["/rss"] = rss(LANE)
    poll(db, [url, url], NOW)
    assert poll(db, [url], NOW + MINUTE, fresh_for=5 * MINUTE) == PollSummary(waiting=1)
    assert site.paths == ["/rss"]


def test_two_polls_at_once_store_each_article_once(db, site, url):
    both_asked = threading.Barrier(2, timeout=10)
    site.routes["/rss"] = lambda _: (both_asked.wait(), rss(LANE, LIBRARY))[1]
    with ThreadPoolExecutor(2) as pool:
        summaries = list(pool.map(lambda _: poll(db, [url], NOW), range(2)))
    assert sorted(summary.new_articles for summary in summaries) == [0, 2]
    assert len(stored(db)) == 2


@pytest.mark.parametrize(("status", "asked_again"), [(301, False), (308, False), (302, True)])
def test_only_a_permanent_redirect_is_remembered(db, site, url, status, asked_again):
    site.routes = {"/rss": redirect("/new", status), "/new": rss(LANE)}
    assert poll(db, [url], NOW).new_articles == 1
    poll(db, [url], NOW)
    assert site.paths[2:] == ["/rss", "/new"][not asked_again :]


def test_a_sites_address_finds_its_feed_and_finds_it_again_when_it_moves(db, site):
    site.routes = {"/": HOME, "/news.xml": rss(LANE)}
    assert probe(site.url) == Probe("Town News", 1, f"{site.url}/news.xml")
    assert poll(db, [site.url], NOW).new_articles == 1
    site.routes = {"/": HOME.replace("news.xml", "feed"), "/feed": rss(LANE, LIBRARY)}
    assert [poll(db, [site.url], NOW).new_articles for _ in range(2)] == [0, 1]
    assert site.paths[4:] == ["/news.xml", "/", "/feed"]


def test_a_page_that_names_itself_is_not_followed_for_ever(db, site):
    site.routes = {"/": HOME, "/news.xml": HOME}
    assert poll(db, [site.url], NOW).failed == {site.url: "this is not an RSS, Atom or JSON feed"}


def test_failures_back_off_and_recover(db, site, url):
    site.routes["/rss"] = 500, {}, ""
    now, waits = NOW, []
    for _ in range(8):
        assert poll(db, [url], now).failed == {url: "the server answered 500 Internal Server Error"}
        next_try = feed_row(db, url).next_try_at or now
        waits.append((next_try - now) / MINUTE)
        now = next_try
    assert waits == [0, 5, 15, 35, 75, 155, 240, 240]
    site.routes["/rss"] = rss(LANE)
    assert poll(db, [url], now - MINUTE) == PollSummary(waiting=1)
    assert poll(db, [url], now).new_articles == 1
    feed = feed_row(db, url)
    assert (feed.failures, feed.error, feed.succeeded_at) == (0, None, now)
    assert stored(db)[0].first_fetch


@pytest.mark.parametrize(
    ("status", "header", "minutes"),
    [
        (429, "5400", 90),
        (429, format_datetime(NOW + 90 * MINUTE, usegmt=True), 90),
        (503, "120", 2),
        (429, "soon", 5),
        (429, format_datetime(NOW - 90 * MINUTE, usegmt=True), 5),
        (429, "9" * 30, 2 * 24 * 60),
        (410, "", 7 * 24 * 60),
    ],
)
def test_the_server_says_when_to_come_back(db, site, url, status, header, minutes):
    site.routes["/rss"] = status, {"Retry-After": header}, ""
    poll(db, [url], NOW)
    feed = feed_row(db, url)
    assert (feed.next_try_at, feed.gone) == (NOW + minutes * MINUTE, status == 410)


def test_a_login_goes_to_its_own_host_and_nowhere_else(db, site, new_site):
    other = new_site()
    site.routes = {"/rss": redirect(f"{site.url}/2", 301), "/2": redirect(f"{other.url}/3")}
    other.routes["/3"] = rss(LANE)
    poll(db, [f"http://me:p%40ss@127.0.0.1:{site.port}/rss"], NOW)
    logins = [headers["Authorization"] for _, headers in site.requests + other.requests]
    assert logins == ["Basic bWU6cEBzcw==", "Basic bWU6cEBzcw==", None]
    assert stored(db)[0].url == f"{other.url}/lane"


def test_requests_to_one_host_are_limited(db, site):
    active, peak = set(), []

    def slow(request):
        active.add(request)
        peak.append(len(active))
        time.sleep(0.05)
        active.remove(request)
        return rss(LANE)

    site.routes = {f"/{n}": slow for n in range(12)}
    urls = [site.url + path for path in site.routes]
    assert poll(db, urls, NOW, network=Network(per_host=3)).changed == 12
    assert max(peak) in (2, 3)


def test_a_slow_feed_holds_up_no_other(db, site, url):
    def after_the_other_is_stored(_):
        while not stored(db) and not site.closing.wait(0.02):
            pass
        return rss(LIBRARY)

    site.routes = {"/slow": after_the_other_is_stored, "/rss": rss(LANE)}
    assert poll(db, [f"{site.url}/slow", url], NOW).new_articles == 2


def endless(site, start, piece, pause):
    def route(request):
        request.wfile.write(start)
        while not site.closing.wait(pause):
            request.wfile.write(piece)

    return route


OK = b"HTTP/1.0 200 OK\r\n"
GZIP = {"Content-Encoding": "gzip"}
FAULTS = {
    "endless": (lambda site: endless(site, OK + b"\r\n", b"x" * 500_000, 0), "limit of 20 MB"),
    "huge": (lambda _: (200, {"Content-Length": "9" * 12}, "x"), "limit of 20 MB"),
    "bomb": (lambda _: (200, GZIP, gzip.compress(bytes(40_000_000), 1)), "limit of 20 MB"),
    "cut": (lambda _: (200, {"Content-Length": "999"}, rss(LANE)), "broke off"),
    "cut gzip": (lambda _: (200, GZIP, gzip.compress(rss(LANE).encode())[:-12]), "broke off"),
    "not gzip": (lambda _: (200, GZIP, rss(LANE)), "broken compressed data"),
    "loop": (lambda _: redirect("/bad"), "redirects more than 8 times"),
    "scheme": (lambda _: redirect("file:///notes.txt"), "only http and https"),
    "location": (lambda _: redirect("http://127.0.0.1:port/"), "not a valid"),
    "page": (lambda _: "<html><p>Welcome", "neither a feed nor"),
    "slow body": (lambda site: endless(site, OK + b"\r\n", b"x", 0.02), "more than 0.5 seconds"),
    "slow headers": (lambda site: endless(site, OK + b"X: ", b"x", 0.02), "more than 0.5 seconds"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_broken_server_costs_only_its_own_feed(db, site, url, fault):
    route, cause = FAULTS[fault]
    site.routes = {"/bad": route(site), "/rss": rss(LANE)}
    network = Network(total_seconds=0.5 if "slow" in fault else 30)
    summary = poll(db, [f"{site.url}/bad", url], NOW, network=network)
    assert cause in summary.failed[f"{site.url}/bad"]
    assert summary.new_articles == 1


def test_a_large_compressed_feed_arrives_whole(site, url):
    document = rss(f"<!--{'x' * 3_000_000}-->", LANE).encode()
    site.routes["/rss"] = 200, GZIP, gzip.compress(document, 1)
    assert probe(url) == Probe("Town News", 1)


def test_an_unknown_name_is_reported_without_the_secrets_of_its_address():
    found = probe("https://me:pw@town.test/?token=swordfish", Network(resolver=lambda _: []))
    assert found == Probe(error="the name town.test was not found")


def test_it_works_inside_a_running_event_loop(site, url):
    async def action():
        return probe(url)

    site.routes["/rss"] = rss(LANE)
    assert asyncio.run(action()).items == 1


def test_polling_imports_no_model():
    code = "import sys, bot.feeds.polling, bot.feeds.pages; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "onnxruntime", "spacy", "torch", "trafilatura"} & set(loaded)


def test_connections_to_many_hosts_do_not_pile_up(db, site):
    still_open, peak = set(), []

    def keep_alive(request):
        request.protocol_version, request.close_connection = "HTTP/1.1", False
        still_open.add(request.connection)
        peak.append(sum(connection.fileno() != -1 for connection in list(still_open)))
        return 200, {"Content-Length": str(len(rss()))}, rss()

    site.routes = {"/1": keep_alive, "/2": keep_alive}
    urls = [f"http://h{n}.test:{site.port}{path}" for path in site.routes for n in range(80)]
    network = Network(connections=4, resolver=lambda _: ["127.0.0.1"])
    assert poll(db, urls, NOW, network=network).changed == 160
    assert 30 < max(peak) < 60
