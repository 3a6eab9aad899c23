"""Turning labelled examples into what the judge and the regressions learn from."""

from collections.abc import Sequence
from dataclasses import dataclass

from agendas.reading.aboutness import Contents, TopicProfile
from agendas.reading.embeddings import Embedder
from agendas.reading.judge import NEWS_HYPOTHESIS, STANCE_HYPOTHESIS, passage
from agendas.reading.story import Story
from agendas.reading.topic_model import TopicModel
from agendas.reading.training.adapter import UNKNOWN, Lesson, Track
from agendas.reading.training.examples import Example, Quote

_DIRECTIONS = {"good": 0, "bad": 1, "unclear": 2, "for": 0, "against": 1, "neither": 2}


@dataclass(frozen=True)
class Case:
    example: Example
    contents: Contents
    profile: TopicProfile
    bare_profile: TopicProfile  # without keywords
    lesson: Lesson


def prepare_cases(examples: Sequence[Example], topic_model: TopicModel, track: Track) -> list[Case]:
    embedder = Embedder()
    # An off-topic label says nothing of harm, unless the same story has another label too.
    sensitive = {e.article: e.label == "sensitive" for e in examples if e.label != "off_topic"}
    contents = {}
    cases = []
    for n in track(range(len(examples)), "Reading the examples"):
        example, article, topic = examples[n], examples[n].article, examples[n].agenda_topic
        if article not in contents:
            contents[article] = Contents(Story.of(article), embedder, topic_model)
        profile = TopicProfile(topic, embedder, topic_model)
        bare = TopicProfile(topic.model_copy(update={"keywords": {}}), embedder, topic_model)
        direction = _DIRECTIONS.get(example.label, UNKNOWN)
        hardship = None if direction == UNKNOWN else example.hardship
        lesson = Lesson(
            passage(contents[article].story, profile),
            NEWS_HYPOTHESIS.format(topic.name),
            direction,
            about=example.label != "off_topic",
            sensitive=example.label == "sensitive" or sensitive.get(article, UNKNOWN),
            hardship=UNKNOWN if hardship is None else hardship,
        )
        cases.append(Case(example, contents[article], profile, bare, lesson))
    return cases


def quote_lesson(quote: Quote) -> Lesson:
    return Lesson(quote.quote, STANCE_HYPOTHESIS.format(quote.topic), _DIRECTIONS[quote.label])
