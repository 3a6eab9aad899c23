from datetime import UTC, datetime, timedelta

import pytest
from lxml import html
from prometheus_client.parser import text_string_to_metric_families

from bot.store.articles import FeedRow
from bot.web import listings, trends
from tests.bot.web_desk import open_desk

HOSTILE = '<img src=x onerror="alert(1)">{{ 7*7 }}</textarea><script>alert(2)</script>'


@pytest.fixture
def desk(town_agenda, db):
    with open_desk([town_agenda()], db) as desk:
        yield desk


def read(desk, path="", **query):
    address = path if path.startswith("/a/") else f"/a/town{path}"
    answer = desk.web.get(address, params=query or None)
    assert answer.status_code == 200
    return html.fromstring(answer.text)


def texts(page, path):
    return [" ".join(element.text_content().split()) for element in page.xpath(path)]


def headlines(page):
    return texts(page, "//main//li//h2 | //article//h2")


def onward(page):
    return page.xpath("//p[@class='more' and not(@hidden)]/a/@href")


def test_a_draft_stands_beside_its_article_evidence_and_xor(desk):
    desk.draft("Mine approved", "coal", held_because="it comes from the feed's first fetch")
    page = read(desk)
    assert headlines(page) == ["Mine approved"]
    assert texts(page, "//mark") == ["bike lane"]
    assert texts(page, "//q") == ["Councillors voted for it."]
    assert texts(page, "//span[contains(@class, 'term')]") == [
        "Your stance against coal",
        "Reading, 93% sure good news for it",
        "Reaction negative (−1)",
    ]
    assert texts(page, "//p[@class='held']") == ["Held: it comes from the feed's first fetch."]


def test_feed_text_stays_text_and_only_web_links_are_links(desk):
    link = "javascript:alert(3)//https://example.org"
    words = {"story": HOSTILE, "url": link, "held_because": HOSTILE}
    draft = desk.draft(HOSTILE + "\u202e", text=f"{HOSTILE} data:text/html,x", **words)
    sent = desk.draft(HOSTILE, status="published", **words)
    desk.send(sent, "sent", post_url=link, reason=HOSTILE, attempted_at=datetime.now(UTC))
    desk.sensitive(HOSTILE, text=HOSTILE, url=link)
    with desk.db.writing() as session:
        session.get(FeedRow, desk.feed_id).title = HOSTILE
    pages = [read(desk, path) for path in ("", f"/drafts/{draft.id}", "/posts", "/feeds")]
    for page in (*pages, read(desk, "/articles", q=HOSTILE)):
        assert HOSTILE in page.text_content() and "\u202e" not in page.text_content()
        assert not page.xpath("//body//script | //*[@onerror]")
        assert all(url.startswith(("/", "#", "https://")) for _, _, url, _ in page.iterlinks())


def test_replies_and_picks_offer_only_what_applies_to_them(desk):
    question = "A long question. " * 40 + "And the catch?"
    desk.draft("Reply to @ann on mastodon", kind="reply", match=None, story=question)
    desk.draft("", kind="pick", match=None, story="", url="")
    page = read(desk)
    assert headlines(page) == ["Reply to @ann on mastodon", "cycling"]
    assert question in page.text_content()
    keys = ["".join(card.xpath(".//@data-key")) for card in page.xpath("//article")]
    assert keys == ["aer", "aewr"]


def test_the_queue_pages_from_the_oldest(desk, monkeypatch):
    monkeypatch.setattr(listings, "DRAFTS_PER_PAGE", 2)
    for title in "ABC":
        desk.draft(title)
    desk.draft("Decided", status="rejected")
    first = read(desk)
    last = read(desk, onward(first)[0])
    assert (headlines(first), headlines(last), onward(last)) == (["A", "B"], ["C"], [])
    assert desk.web.get("/a/town/pulse").json() == {"waiting": 3, "newest": 3}


def test_posts_page_across_statuses(desk, monkeypatch):
    monkeypatch.setattr(listings, "DRAFTS_PER_PAGE", 2)
    for status in ("published", "rejected", "waiting", "approved", "published"):
        desk.draft(status, status=status)
    first = read(desk, "/posts")
    assert headlines(first) == ["published", "approved"]
    assert headlines(read(desk, onward(first)[0])) == ["rejected", "published"]
    assert headlines(read(desk, "/posts", show="scheduled")) == ["approved"]


def test_search(desk):
    desk.article("Mayor’s 100% plan for ÉCOLE Street", url="https://www.example.org/a/plan")
    desk.article("Sponsored bikes", "blocked", "it has the blocked word 'sponsored'")
    desk.article("Plan of another agenda", agenda="other")
    plan, bikes = ["Mayor’s 100% plan for ÉCOLE Street"], ["Sponsored bikes"]
    for query, found in (
        ({}, bikes + plan),
        ({"q": "PLAN mayor's"}, plan),
        ({"q": "école"}, plan),
        ({"q": "%"}, plan),
        ({"q": "http://example.org/a/plan/?utm_source=x"}, plan),
        ({"q": "blocked word"}, bikes),
        ({"outcome": "blocked"}, bikes),
        ({"outcome": "blocked", "q": "plan"}, []),
        ({"q": "plan\0 bikes"}, []),
    ):
        assert headlines(read(desk, "/articles", **query)) == found, query


def test_a_bounded_search_says_so_and_can_go_on_without_a_gap(desk, monkeypatch):
    monkeypatch.setattr(listings, "SEARCHED_ARTICLES", 3)
    monkeypatch.setattr(listings, "ARTICLES_PER_PAGE", 2)
    titles = ["coal 1", "x", "x", "x", "x", "coal 2", "coal 3", "coal 4", "coal 5", "x", "x"]
    for number, title in enumerate(titles):
        desk.article(title, url=f"https://example.org/{number}")
    assert headlines(read(desk, "/articles", q="https://example.org/0")) == ["coal 1"]
    page, found = read(desk, "/articles", q="coal"), []
    assert "there are older ones" in page.text_content()
    while onward(page):
        found += headlines(page)
        page = read(desk, onward(page)[0])
    assert found + headlines(page) == [f"coal {n}" for n in (5, 4, 3, 2, 1)]


def test_trends_count_posts_once_and_only_the_operators_decisions(desk, monkeypatch):
    now = datetime.now(UTC)
    for status, decided, days_ago in (
        ("published", True, 0),
        ("published", True, 20),
        ("published", False, 1),
        ("rejected", True, 1),
        ("retracted", True, 1),
        ("expired", False, 3),
    ):
        then = now - timedelta(days=days_ago)
        draft = desk.draft(status=status, created_at=then, decided_at=then if decided else None)
        for channel in ("atom", "webhook") if status in ("published", "retracted") else ():
            desk.send(draft, "sent", channel, attempted_at=then)
    desk.draft(topic="coal", status="approved", decided_at=now)
    rows = "//tbody/tr"
    assert texts(read(desk, "/trends"), rows) == ["cycling 3 50% 2 of 4", "coal 0 100% 1 of 1"]
    assert texts(read(desk, "/trends", days=7), rows)[0] == "cycling 2 33% 1 of 3"
    monkeypatch.setattr(trends, "COUNTED_DRAFTS", 1)
    page = read(desk, "/trends")
    assert texts(page, rows) == ["coal 0 100% 1 of 1"] and "Only the newest" in page.text_content()


def test_feed_health_hides_the_feeds_secret(town_agenda, db):
    with open_desk([town_agenda(feeds=["/feed/0123456789abcdef0123"])], db) as desk:
        with db.writing() as session:
            session.get(FeedRow, desk.feed_id).error = "the server answered 503"
        page = read(desk, "/feeds")
        assert texts(page, "//p[@class='reason']") == ["The server answered 503."]
        assert b"0123456789abcdef" not in html.tostring(page)
        assert "No feed is answering" in read(desk).text_content()


def test_each_agenda_has_its_own_pages(town_agenda, db):
    names = ("Town", "Café Crème", "Café-Crème")
    with open_desk([town_agenda(name=name) for name in names], db) as desk:
        draft = desk.draft("Only for the town")
        assert desk.web.get("/").headers["location"] == "/a/town"
        homes = read(desk).xpath("//details[contains(@class, 'agendas')]//a/@href")
        assert [texts(read(desk, home), "//title")[0][8:] for home in homes] == list(names)
        assert not headlines(read(desk, homes[1]))
        assert desk.web.post(f"{homes[1]}/drafts/{draft.id}/reject").status_code == 404


def test_a_broken_edit_of_the_agenda_is_shown(desk, town_agenda):
    town_agenda("publish: sometimes")
    assert "publish" in texts(read(desk), "//samp")[0]


def test_bad_addresses_get_a_clear_answer(desk):
    for path, status, words in (
        ("/a/city", 404, "No agenda of that name"),
        ("/a/town/drafts/7", 404, "Town has no draft 7"),
        ("/a/town/drafts/99999999999999999999", 400, "cannot read"),
        ("/a/town/articles?from=²", 400, "cannot read"),
        ("/nowhere", 404, "no page at this address"),
    ):
        answer = desk.web.get(path)
        assert answer.status_code == status and words in answer.text


def test_health_and_metrics(desk):
    desk.draft()
    desk.send(desk.draft(status="sending"), "held", reason="it timed out")
    desk.web.post("/a/town/pause")
    samples = {
        (sample.name, *sorted(sample.labels.values())): sample.value
        for family in text_string_to_metric_families(desk.web.get("/metrics").text)
        for sample in family.samples
    }
    assert samples["kibitz_drafts", "Town", "waiting"] == 1
    assert samples["kibitz_recent_articles", "Town", "drafted"] == 2
    assert samples["kibitz_sends_stuck", "Town"] == samples["kibitz_paused", "Town"] == 1
    assert samples["kibitz_http_request_duration_seconds_count", "303", "pause"] == 1
    assert desk.web.get("/healthz").json()["status"] == "ok"
    desk.scheduling = False
    assert desk.web.get("/healthz").status_code == 503
