"""Turning labelled examples into what the judge and the regressions learn from."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

from agendas.reading.aboutness import Contents, TopicProfile
from agendas.reading.embeddings import Embedder
from agendas.reading.judge import NEWS_HYPOTHESIS, STANCE_HYPOTHESIS, passage
from agendas.reading.story import Story
from agendas.reading.topic_model import TopicModel
from agendas.reading.training import Track
from agendas.reading.training.adapter import UNKNOWN, Lesson
from agendas.reading.training.examples import Example, Quote

_HELD_OUT = 8  # one story in this many is kept from the judge, to calibrate it
_DIRECTIONS = {"good": 0, "bad": 1, "unclear": 2, "for": 0, "against": 1, "neither": 2}


@dataclass(frozen=True)
class Case:
    example: Example
    contents: Contents
    profile: TopicProfile
    bare_profile: TopicProfile  # without keywords
    lesson: Lesson
    sensitive: bool | None

    @property
    def is_held_out(self) -> bool:
        """Decided by the story's first words, since some come twice under different ids."""
        start = "".join(filter(str.isalpha, self.contents.story.body))[:20]
        return zlib.crc32(start.encode()) % _HELD_OUT == 0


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
        lesson = Lesson(
            passage(contents[article].story, profile),
            NEWS_HYPOTHESIS.format(topic.name),
            _DIRECTIONS.get(example.label, UNKNOWN),
            about=example.label != "off_topic",
        )
        is_sensitive = example.label == "sensitive" or sensitive.get(article)
        cases.append(Case(example, contents[article], profile, bare, lesson, is_sensitive))
    return cases


def quote_lesson(quote: Quote) -> Lesson:
    return Lesson(quote.quote, STANCE_HYPOTHESIS.format(quote.topic), _DIRECTIONS[quote.label])
