"""`kibitz train voice` and `kibitz evaluate grammars`."""

import csv
import json
import random

import pytest

from agendas.reading.topic_model import TopicModel
from bot.evaluation.grammars import Experiment
from generation.grammar import parsing
from generation.grammar.comments import open_reactions, read_comments
from generation.grammar.request import OpinionRequest
from generation.grammar.trigrams import Trigrams
from generation.grammar.voice import Voice
from tests.generation.grammar_parses import DATA, StoredParser, parse

OWN = DATA / "own.txt"
AGENDA = """name: Riders
topics:
  - {name: cycling, stance: strongly for}
  - {name: coal, stance: against}
"""


@pytest.fixture
def agenda(tmp_path):
    path = tmp_path / "agenda.yaml"
    path.write_text(AGENDA)
    return path


@pytest.fixture
def stored_parser(monkeypatch):
    monkeypatch.setattr(parsing, "Parser", StoredParser)


def test_an_operators_voice_uses_their_words_on_their_topic_alone(kibitz, agenda, stored_parser):
    report = " ".join(kibitz("train", "voice", agenda, OWN).out.split())
    assert "Kept 5 of 13 sentences in 13 comments: 1 glad, 1 sorry, 3 stating the stance" in report
    for fault in ("takes the other side", "is uncivil", "gives a number", "voice: my-voice"):
        assert fault in report
    voice, rng = Voice.load(agenda.with_name("my-voice")), random.Random(0)

    def own_words(topic, sentiment):
        request = OpinionRequest(topic, "cause", False, 1, sentiment, "Something\nIt did.")
        texts = [voice.write(request, rng).text for _ in range(50)]
        return sum("town kinder" in text or "proper place" in text for text in texts)

    assert own_words("cycling", 0) > 10
    assert own_words("cycling", -1) > 5
    assert own_words("libraries", 0) == 0


def test_nothing_is_saved_when_nothing_can_be_used(kibitz, agenda, stored_parser, tmp_path):
    path = tmp_path / "comments.txt"
    path.write_text("Nice weather we're having.\n")
    assert "no voice was saved" in kibitz("train", "voice", agenda, path, code=1).err
    path.write_text("\n")
    assert "holds no comments" in kibitz("train", "voice", agenda, path, code=1).err
    assert not agenda.with_name("my-voice").exists()


def test_a_missing_pipeline_says_how_to_get_it(kibitz, agenda, monkeypatch):
    monkeypatch.setattr(parsing, "PIPELINES", ("en_not_installed",))
    assert "spacy download" in kibitz("train", "voice", agenda, OWN, code=1).err


def test_text_csv_and_jsonl_hold_the_same_comments(tmp_path):
    comments = ["It’s good, isn’t it?", "More  cycling."]
    (tmp_path / "a.txt").write_text("\r\n\r\n".join(comments), encoding="utf-8-sig")
    (tmp_path / "a.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in comments))
    with (tmp_path / "a.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=";").writerows([("id", "Comment"), *enumerate(comments)])
    for name in ("a.txt", "a.jsonl", "a.csv"):
        assert list(read_comments(tmp_path / name)) == ["It's good, isn't it?", "More cycling."]


def test_only_bare_civil_reactions_are_taken_from_open_comments():
    comments = ["That's good to hear. I went there.", "This is awful news!", "This is so dumb."]
    assert [(line.text, line.sentiment, line.conditions) for line in open_reactions(comments)] == [
        ("That's good to hear.", 1, ("decisive",)),
        ("This is awful news!", -1, ("strong",)),
    ]


def test_the_papers_measures_on_a_treebank_of_two_sentences():
    def sentiment(words):
        return ("good" in words) - ("awful" in words)

    parses = [parse("The good wife won."), parse("An awful film ended.")] * 2
    trigrams = Trigrams.train([["the", "good", "wife", "won"]])
    experiment = Experiment(parses, sentiment, trigrams, random.Random(0), lambda steps, _: steps)
    row = experiment.fluency("rr", 10)
    # Only the classes -1 and 1 have a root. Saying nothing is rightly neutral.
    assert (row.complete, row.same_sentiment, row.same_polarity, row.length) == (0.4, 0.6, 0.6, 4)
    document = "A film director won a film award at the film festival."
    distances = experiment.relevance({document: [document]}, TopicModel.load(), 5)
    assert distances["HUMAN"].to_its_document.value == 0 < distances["RR"].to_its_document.value


@pytest.mark.servers
def test_the_stored_parses_have_the_words_that_the_pipeline_gives():
    texts = StoredParser.texts
    for text, tokens in zip(texts, parsing.Parser(lambda word: False).parse(texts), strict=True):
        assert [t.word.lower() for t in tokens] == [t.word.lower() for t in parse(text)]


@pytest.mark.servers
def test_a_voice_is_trained_with_the_real_pipeline(kibitz, agenda):
    assert "Kept 5 of 13" in kibitz("train", "voice", agenda, OWN).out
