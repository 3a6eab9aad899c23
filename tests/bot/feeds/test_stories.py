import pytest

from agendas.content import Article
from bot import models
from bot.feeds.errors import FeedError
from bot.feeds.evaluation import mean_f1, read_records
from bot.feeds.stories import same_story

CAP = Article(
    "Bus fares to be capped at £2 across Midvale",
    "Single bus fares across Midvale will be capped at £2 from January, mayor Owen Hale has "
    "announced. The cap will cost £18m a year and be paid for by a levy on workplace parking.",
    "https://town.test/fares",
)
MATCH = Article(
    "Rovers beat Calder Town to go top",
    "Mina Sato scored twice as Rovers beat Calder Town 3-1 at Quay Lane to go top of the league.",
)


@pytest.fixture(scope="module")
def reader():
    return models.reader()


@pytest.mark.parametrize(
    ("article", "earlier"),
    [
        (CAP, 1),
        (Article(CAP.title, CAP.text[:80], "http://www.town.test/fares/"), 1),
        (Article(CAP.title, CAP.text, "https://agency.test/1"), 1),
        (Article(MATCH.title, MATCH.text.replace("3-1", "2-0")), None),
        (Article("Otters return to the river", "A camera filmed two cubs."), None),
    ],
)
def test_copies_and_plain_differences_need_no_model(article, earlier):
    assert same_story(article, [MATCH, CAP], models=None) == earlier


@pytest.mark.parametrize(
    ("title", "text", "earlier"),
    [
        (
            "Mayor unveils cheap bus tickets funded by parking levy",
            "No bus trip in Midvale will cost more than £2 in the new year under a plan set out by "
            "Owen Hale. Employers who provide parking will foot the £18 million annual bill.",
            1,
        ),
        (
            "Midvale bus fare cap: minister blocks the parking levy",
            f"The transport minister has refused to allow the levy. {CAP.text}",
            None,
        ),
        (
            "Rovers beat Norfield United to stay top",
            "Mina Sato scored again as Rovers beat Norfield United at Quay Lane to stay top.",
            None,
        ),
    ],
    ids=["another outlet", "follow-up", "next match"],
)
def test_only_a_retelling_is_the_same_story(reader, title, text, earlier):
    assert same_story(Article(title, text), [MATCH, CAP], reader) == earlier


def test_a_stock_headline_does_not_make_one_story(reader):
    title = "Your daily Midvale bus news briefing"
    monday = Article(title, "Bus fares in Midvale are to be capped from January, the mayor said.")
    friday = Article(title, "Bus drivers in Midvale are to strike in January, their union said.")
    assert same_story(friday, [monday], reader) is None


def test_f1_counts_words_missed_and_words_added():
    assert mean_f1(["a b c x", "y"], ["A b c d", "y"], 1) == pytest.approx((0.75 + 1) / 2)
    assert mean_f1(["a b c x"], ["a b c d"], 2) == pytest.approx(2 / 3)


def test_a_file_with_other_fields_is_refused(tmp_path):
    (path := tmp_path / "pages.jsonl").write_text('{"url": "x"}\n')
    with pytest.raises(FeedError, match="lacks 'html'"):
        read_records(path, ("url", "html"))
