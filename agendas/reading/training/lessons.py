"""Turning labelled examples into what the judge learns from."""

import random
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise

from agendas.content import EVENTS, ROLES
from agendas.reading.aboutness import Contents, TopicProfile
from agendas.reading.embeddings import Embedder
from agendas.reading.judge import DIRECTIONS, HYPOTHESIS, USES
from agendas.reading.quotations import LEAD_WORDS
from agendas.reading.story import Story, as_sentence
from agendas.reading.topic_model import TopicModel
from agendas.reading.training import Track
from agendas.reading.training.adapter import Lesson
from agendas.reading.training.examples import Example, Sentence

_HELD_OUT = 10  # one story in this many is kept from the judge, to calibrate it
_SHORTENED = 0.3  # the share of stories that are shown again as a poorer feed would give them
_RUN_IN = 0.02  # the share whose headline is run into the lead


@dataclass(frozen=True)
class Case:
    example: Example
    contents: Contents
    profile: TopicProfile
    bare_profile: TopicProfile  # without keywords
    lesson: Lesson

    @property
    def is_held_out(self) -> bool:
        """Decided by the story's first words, since some come twice under different ids."""
        start = "".join(filter(str.isalpha, self.contents.story.body))[:20]
        return zlib.crc32((self.example.subject or start).encode()) % _HELD_OUT == 0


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
        answers = _answers(example, example.label == "sensitive" or sensitive.get(article))
        passage = profile.passage(contents[article].story)
        lesson = Lesson(passage, HYPOTHESIS.format(topic.name), answers)
        cases.append(Case(example, contents[article], profile, bare, lesson))
    return cases


def _answers(example: Example, sensitive: bool | None) -> dict[str, int]:
    is_directed = example.label in DIRECTIONS
    answers = {
        "direction": DIRECTIONS.index(example.label) if is_directed else None,
        "event": EVENTS.index(example.event) if example.event else None,
        "role": ROLES.index(example.role) if example.role else None,
        "about": example.label != "off_topic",
        "sensitive": sensitive,
        "hardship": example.hardship if is_directed else None,
    }
    return {head: int(answer) for head, answer in answers.items() if answer is not None}


def story_lessons(cases: Sequence[Case], rng: random.Random) -> Iterator[Lesson]:
    for case in cases:
        yield case.lesson
        story = case.contents.story
        if story.title and story.body and rng.random() < _SHORTENED:
            teaser = f"{as_sentence(story.title)} {story.sentences[1]}"
            untitled = Story("", story.paragraphs).opening
            shorter = rng.choice((teaser, teaser, untitled))
            # A label may rest on words that the shorter text has lost.
            if case.profile.is_named_in(shorter) == case.profile.is_named_in(case.lesson.premise):
                yield case.lesson._replace(premise=shorter)


def run_in_lessons(cases: Sequence[Case], rng: random.Random) -> Iterator[Lesson]:
    """A page that loses a line break runs a heading into the lead, which is then no quotation."""
    for case in cases:
        story = case.contents.story
        is_apt = story.title[-1:].isalnum() and story.body and "direction" in case.lesson.answers
        if is_apt and rng.random() < _RUN_IN:
            joined = " ".join(story.sentences[:2])
            if len(joined.split()) < LEAD_WORDS.stop:  # a longer one is never quoted
                yield Lesson(joined, case.lesson.hypothesis, {"use": USES.index("unfit")})


def sentence_lesson(sentence: Sentence) -> Lesson:
    use = {"use": USES.index(sentence.use)}
    return Lesson(sentence.sentence, HYPOTHESIS.format(sentence.topic), use)


def retelling_lessons(cases: Sequence[Case], rng: random.Random) -> Iterator[Lesson]:
    """Each two reports on a subject, and reports of a like event on another subject."""
    by_subject: dict[str, dict[str, str]] = defaultdict(dict)
    by_event: dict[tuple[str, str | None], dict[str, str]] = defaultdict(dict)
    for case in cases:
        example, opening = case.example, case.contents.story.opening
        if example.subject:
            by_subject[example.subject][opening] = example.story
            by_event[example.topic, example.event][example.subject] = opening
    for reports in by_subject.values():
        for pair in combinations(reports, 2):
            earlier, later = pair if rng.random() < 0.7 else pair[::-1]  # feeds are unsorted
            same = reports[earlier] == reports[later]
            yield Lesson(earlier, later, {"retold": int(same)})
            if same:
                yield Lesson(later, earlier, {"retold": 1})
    for openings in by_event.values():
        yield from (Lesson(*pair, {"retold": 0}) for pair in pairwise(openings.values()))
