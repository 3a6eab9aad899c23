"""The parts of reading that need no neural model."""

import pytest

from agendas.content import Article
from agendas.reading.quotations import quotable_lead, standalone_quotations
from agendas.reading.silence import foreign_language, mentions_hardship
from agendas.reading.story import MOST_CHARACTERS, Story
from agendas.reading.topic_form import infer_form
from agendas.reading.topic_model import TopicModel
from agendas.reading.words import phrase_pattern, words
from agendas.schema import Topic


def story(text, title=""):
    return Story.of(Article(title, text))


@pytest.mark.parametrize(
    ("name", "kind", "plural"),
    [
        ("ID cards", "cause", True),
        ("cycling", "cause", False),
        ("Cycling", "cause", False),
        ("cuts to legal aid", "cause", True),
        ("walking and cycling", "cause", True),
        ("banning cars", "cause", False),
        ("natural gas", "cause", False),
        ("the oil industry", "organisation", False),
        ("the NHS", "organisation", False),
        ("the Greens", "organisation", True),
        ("Senate Democrats", "organisation", True),
        ("the Six Nations", "organisation", False),
        ("Google", "organisation", False),
        ("Siemens", "organisation", False),
        ("Arsenal", "team", True),
        ("Riverside Rovers", "team", True),
        ("Welsh rugby", "team", False),
        ("Roger Federer", "person", False),
        ("Xi Jinping", "person", False),
        ("the Avon First XI", "team", True),
        ("the iPhone", "product", False),
    ],
)
def test_the_form_of_a_name(name, kind, plural):
    assert infer_form(Topic(name=name, stance="for")) == (kind, plural)


def test_a_competition_is_no_team_whatever_its_keywords():
    cup = Topic(name="the FA Cup", stance="for", keywords=["football"])
    assert infer_form(cup) == ("organisation", False)


def test_the_operators_form_is_kept():
    assert infer_form(Topic(name="Google", stance="for", kind="product")) == ("product", False)
    assert infer_form(Topic(name="Arsenal", stance="for", plural=False)) == ("team", False)


def test_spellings_of_a_phrase_have_the_same_stems():
    stems = [[word.stem for word in words(text)] for text in ("wind farm", "Wind-Farms’")]
    assert stems[0] == stems[1] == ["wind", "farm"]


@pytest.mark.parametrize(
    ("phrase", "text", "found"),
    [
        ("press release", "Two Press-Releases", True),
        ("editor's pick", "Editor’s pick", True),
        ("ad", "a bad addition", False),
        ("sponsored", "the sponsor", False),
        ("C++", "in C++ today", True),
    ],
)
def test_phrases_are_found_whole(phrase, text, found):
    assert bool(phrase_pattern([phrase]).search(text)) is found


def test_no_phrases_find_nothing():
    assert not phrase_pattern([]).search("anything at all")


def test_a_story_is_split_into_its_sentences():
    text = 'Won\r\nFriday, January 4, 2019\r\nThey won the\r\ncup. "Hooray," he said.-Fans sang.'
    assert story(text, "Won").sentences == [
        "Won",
        "They won the cup.",
        '"Hooray," he said.',
        "Fans sang.",
    ]


def test_only_the_start_of_a_long_text_is_read():
    assert len(story("word " * 1_000_000).body) <= MOST_CHARACTERS


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            '"Buses are the lifeblood of any town," she said.',
            ["Buses are the lifeblood of any town"],
        ),
        (
            'He said: "It is sad. Trams cannot replace a good bus."',
            ["Trams cannot replace a good bus."],
        ),
        ('"Buses are a very fine thing," she said, "if ever one turns up."', []),
        ('"This is the best thing for buses in years," she said.', []),
        ('"We think that buses are a fine thing," she said.', []),
        ('She denied saying "Buses are the lifeblood of any town."', []),
        ('A sign read "Buses are the lifeblood of any town."', []),
        ('"Too many people have died on buses lately," she said.', []),
        ('"Buses are best, so visit example.org for tickets," she said.', []),
    ],
)
def test_quotations_must_be_whole_and_stand_alone(text, expected):
    assert standalone_quotations(story(text)) == expected


def test_names_in_a_score_are_not_a_foreign_language():
    assert foreign_language(story("", "Real Madrid 2-1 Bayern München")) is None
    assert (
        foreign_language(story("Le conseil a voté pour de nouvelles pistes en ville.")) == "French"
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [("The firm will cut about 400 jobs.", True), ("The firm will create 400 jobs.", False)],
)
def test_words_of_hardship(text, expected):
    assert mentions_hardship(story(text)) is expected


def test_the_topic_model_tells_subjects_apart():
    model = TopicModel.load()
    football = model.infer("The striker scored twice as the team won the league match.")
    voting = model.infer("The party won forty seats as voters chose candidates in the election.")
    assert football.sum() == pytest.approx(1)
    assert "goal" in model.top_words(football, 30)
    assert "goal" not in model.top_words(voting, 30)


LEAD = "The council has approved five miles of new bike lanes."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (LEAD, LEAD),
        (f"LONDON (Reuters) - {LEAD}", LEAD),
        (f"(CNN){LEAD}", LEAD),
        (f"Eastmoor, England - {LEAD}", LEAD),
        (f"MOSCOW, March 20. /TASS/. {LEAD}", LEAD),
        ("The Cycling Trust (CT) has opened five miles of new bike lanes.", None),
        ("Follow @eastmoor for more on the five miles of new bike lanes.", ""),
        ("Read about five miles of new bike lanes at example.org today.", ""),
        ('The mayor called the five miles of new bike lanes "a triumph.', ""),
        ("New lanes approved The council has approved five miles of them.", ""),
        ("The council has approved plans for the for the new bike lanes.", ""),
        ("The five miles of new bike lanes will be-confined to the centre.", ""),
        ("The council has approved the lanes.- The work starts in May.", ""),
        ("The council has approved new bike lanes like those in the U.S.", ""),
        ("Five miles of new bike lanes in Eastmoor-opened on Monday.", ""),
        ("The Eastmoor-based trust has opened five miles of new bike lanes.", None),
        ("The council has approved new bike lanes outside the Caf\ufffd Royal.", ""),
        ("The UK' opposition has approved five miles of new bike lanes.", ""),
        ("The cyclists' union has approved five miles of new bike lanes.", None),
        ("The council will build-lanes in Eastmoor. Work is-due in-May, and-not before.", ""),
        ("The council has approved Eastmoor's-first five miles of bike lanes.", ""),
        ("The council has approved anEastmoor network of new bike lanes.", ""),
        ("But the council has approved five miles of new bike lanes.", ""),
        ("A cyclist was killed on the five miles of new bike lanes.", ""),
    ],
)
def test_a_lead_is_offered_only_whole_and_clean(text, expected):
    assert quotable_lead(story(text)) == (text if expected is None else expected)
