import random
from calendar import month_name
from dataclasses import replace
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.feeds.archive import prune, store_new_items
from bot.feeds.identity import sight, sort_out
from bot.feeds.parsing import Item
from bot.store.articles import FeedRow
from tests.bot.feeds.publisher import NOW, stored

DAY = timedelta(days=1)
LANE = Item(
    "1",
    "https://town.test/lane",
    "Council approves bridge cycle lane",
    "Councillors voted on Tuesday to build a protected lane across the harbour bridge.",
    NOW - DAY,
)
LIBRARY = Item(
    "2",
    "https://town.test/library",
    "Seven libraries face closure this winter",
    "A third of the county's branches would shut under a plan that goes to consultation.",
    NOW - DAY,
)
MOVED = {"guid": "x9", "url": "https://www.town.example/2026/story"}
BARE = {"guid": "", "url": "", "published_at": None}


def new_items(*fetches):
    earlier, found = [], []
    for items in fetches:
        new, remembered = sort_out([sight(item) for item in items], earlier)
        earlier += remembered
        found += [items[at] for at in new]
    return found


@pytest.mark.parametrize(
    "changes",
    [
        {"guid": ""},
        {"guid": "other"},
        {"url": "http://www.town.test/lane/"},
        {"published_at": NOW},
        {**MOVED, "published_at": NOW},
        {**MOVED, "title": "Council aproves bridge cycle lane", "published_at": NOW},
        {**MOVED, "title": "Riders cheer as harbour crossing wins backing"},
        {**MOVED, "title": LANE.title + "s", "text": LANE.text.replace("voted", "votde")},
        {"url": "https://town.test/riders-cheer", "title": "Riders cheer", "published_at": NOW},
        {"title": "Bridge lane agreed", "text": "Work starts in March.", "published_at": NOW},
        {"text": "Something else entirely was written in its place by the night editor."},
        {"text": ""},
    ],
)
def test_a_changed_item_is_not_new(changes):
    assert new_items([LANE, LIBRARY], [replace(LANE, **changes), LIBRARY]) == [LANE, LIBRARY]


@pytest.mark.parametrize("missing", [BARE, {**BARE, "text": ""}, {"guid": "", "text": ""}])
def test_a_corrected_typo_is_not_new_whatever_is_missing(missing):
    right = replace(LANE, **missing)
    wrong = replace(right, title="Council aproves bridge cycle lane")
    assert new_items([wrong], [right]) == [wrong]


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize(
    "second",
    [
        replace(LIBRARY, guid=LANE.guid),
        replace(LIBRARY, url=LANE.url),
        replace(LIBRARY, guid=LANE.guid, url=LANE.url),
        replace(LIBRARY, title=LANE.title, published_at=NOW),
        replace(LIBRARY, text=LANE.text, published_at=NOW),
    ],
)
def test_another_item_is_new_whatever_it_shares(second, together):
    assert new_items([LANE], [second, LANE] if together else [second]) == [LANE, second]


@pytest.mark.parametrize("window", [1, 3])
@pytest.mark.parametrize("same_date", [True, False])
@pytest.mark.parametrize("link", ["https://town.test/{n}", "https://town.test/"])
@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("Rovers match report for week {n}", ""),
        ("The Rovers podcast, episode {n}", "Every week we talk about all that goes on at Rovers."),
        ("Daily briefing", "Here is the news for day {n} of the festival, from our own reporters."),
        ("Roadworks on Route {letter} start today", "Expect delays."),
        ("The parish newsletter for {month}", ""),
        ("Story {n}", "Text of story {n}."),
    ],
)
def test_each_item_of_a_series_is_new(title, text, link, same_date, window):
    series = [
        Item(
            str(n),
            link.format(n=n),
            title.format(n=n, letter="ABCDE"[n], month=month_name[n + 4]),
            text.format(n=n),
            NOW if same_date else NOW + n * DAY,
        )
        for n in range(5)
    ]
    assert new_items(*(series[n : n + window] for n in range(5))) == series


def test_stock_wording_on_many_pages_is_many_items_even_through_a_move():
    def reports(host):
        return [
            Item("", f"https://{host}/{n}", "Match report", "", NOW + n * DAY) for n in range(4)
        ]

    old, new = reports("old.test"), reports("new.test")
    assert new_items(old[:3], new[::-1]) == [*old[:3], new[3]]


def test_a_notice_without_a_link_may_recur():
    notices = [Item(str(n), "", "Club ride on Sunday", "", NOW + 7 * n * DAY) for n in range(3)]
    assert new_items(notices[:2], notices) == notices


def test_an_item_listed_twice_is_stored_once():
    assert new_items([LANE, LANE, replace(LANE, guid="again")]) == [LANE]


def test_items_with_nothing_but_a_link_are_told_apart_by_it():
    first, second = (Item("", f"https://town.test/{n}", "", "") for n in (1, 2))
    assert new_items([first], [second], [first, second]) == [first, second]


def story(number):
    rng = random.Random(number)
    words = ["".join(rng.choices("abcdefghiklmnoprtuw", k=rng.randint(4, 8))) for _ in range(50)]
    return " ".join(words[:6]), " ".join(words[6 : rng.randint(16, 50)])


def misspelt(text, at):
    words = text.split()
    return " ".join(word + "z" * (n == at) for n, word in enumerate(words))


typos = st.none() | st.integers(0, 5)
listings = st.dictionaries(
    st.integers(0, 7), st.tuples(typos, typos, st.integers(0, 2), st.integers(-2, 400)), max_size=6
)


@settings(max_examples=200)
@given(
    ids=st.sampled_from(["{story}-{move}", "", "always", "{place}"]),
    links=st.sampled_from(["https://t.test/{move}/{story}", "", "https://t.test/"]),
    dates=st.sampled_from(["steady", "drifting", "absent", "all one"]),
    parts=st.sampled_from(["both", "title", "text"]),
    fetches=st.lists(listings, min_size=1, max_size=6),
)
def test_every_story_is_new_exactly_once(ids, links, dates, parts, fetches):
    numbers, documents = {}, []
    for listing in fetches:
        documents.append([])
        for place, (number, (title_typo, text_typo, move, drift)) in enumerate(listing.items()):
            title, text = story(number)
            facts = {"story": number, "move": move, "place": place}
            days = {"steady": number, "drifting": drift, "all one": 0}.get(dates)
            item = Item(
                ids.format(**facts),
                links.format(**facts),
                misspelt(title, title_typo) if parts != "text" else "",
                misspelt(text, text_typo) if parts != "title" else "",
                None if days is None else NOW + days * DAY,
            )
            numbers[item] = number
            documents[-1].append(item)
    found = [numbers[item] for item in new_items(*documents)]
    assert sorted(found) == sorted(set(numbers.values()))


def store(db, items, now):
    with db.writing() as session:
        feed = session.get(FeedRow, 1) or FeedRow(id=1, url="https://town.test/rss")
        session.add(feed)
        session.flush()
        count = store_new_items(session, [(feed, items)], now)
        feed.succeeded_at = now
    return count


def test_pruning_brings_nothing_back_and_frees_no_id(db):
    filler = [Item(f"f{n}", "", *story(n)) for n in range(200)]
    assert store(db, [LANE], NOW) == 1
    assert store(db, filler, NOW) == 200
    assert prune(db, NOW) == 0
    assert prune(db, NOW + DAY) == 201
    resurfaced = replace(LANE, **MOVED, title="Council aproves bridge cycle lane", published_at=NOW)
    assert store(db, [resurfaced, LIBRARY, filler[3]], NOW + 400 * DAY) == 1
    assert [(row.id, row.title) for row in stored(db)] == [(202, LIBRARY.title)]


def test_articles_are_stored_oldest_first_with_believable_dates(db):
    dates = [NOW + 30 * DAY, NOW - DAY, None, NOW + DAY / 8, NOW - 2 * DAY, NOW.replace(year=1970)]
    store(db, [Item("", "", *story(n), date) for n, date in enumerate(dates)], NOW)
    expected = [None, NOW - 2 * DAY, NOW - DAY, None, NOW, None]
    assert [row.published_at for row in stored(db)] == expected
