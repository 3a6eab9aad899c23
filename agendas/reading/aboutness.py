"""The cheap signs that a story is about a topic: its words, its LDA topics and its embedding."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from agendas.reading.embeddings import Embedder
from agendas.reading.inference import Floats
from agendas.reading.story import Story
from agendas.reading.topic_form import infer_form
from agendas.reading.topic_model import TopicModel, bag_of_lemmas
from agendas.reading.words import Word, phrase_pattern, words
from agendas.schema import Topic

_LATER_WORDS = 30


@dataclass(frozen=True)
class Mention:
    text: str  # as the story has it
    position: int  # in words, counting from the start of the headline
    weight: float
    is_name: bool


class Contents:
    """What the first pass knows of a story, whatever the topic. Worked out only if asked for."""

    def __init__(self, story: Story, embedder: Embedder, topic_model: TopicModel) -> None:
        self.story, self._embedder, self._topic_model = story, embedder, topic_model
        self._embedding: Floats | None = None
        self._distribution: Floats | None = None

    # Not cached_property, whose lock in Python 3.11 is shared by all instances and threads.
    @property
    def embedding(self) -> Floats:
        if self._embedding is None:
            self._embedding = self._embedder.embed_one(self.story.opening)
        return self._embedding

    @property
    def distribution(self) -> Floats:
        if self._distribution is None:
            self._distribution = self._topic_model.infer_bag(bag_of_lemmas(self.story.words))
        return self._distribution


class TopicProfile:
    """A topic as the paper's weighted bag of words, with its embeddings and LDA topics."""

    def __init__(self, topic: Topic, embedder: Embedder, topic_model: TopicModel) -> None:
        self.name = topic.name
        self.exclude = phrase_pattern(topic.exclude)
        name = words(topic.name)
        self.is_proper = infer_form(topic)[0] != "cause" and topic.name != topic.name.lower()
        self._name = tuple(name[1:] if name[1:] and name[0].lemma == "the" else name)
        self._name_stems = {word.stem for word in self._name if word.is_content}
        self._phrases = {self._name: 1.0}
        self._phrases |= {tuple(words(text)): weight for text, weight in topic.keywords.items()}
        self.bag: dict[str, float] = defaultdict(float)
        for phrase, weight in self._phrases.items():
            for lemma in bag_of_lemmas(phrase):
                self.bag[lemma] += weight / len(phrase)
        self.affinity = topic_model.affinity(self.bag)
        heaviest = sorted(topic.keywords, key=lambda keyword: -topic.keywords[keyword])
        self.embedding = embedder.embed_one(topic.name)
        self._described = embedder.embed_one(", ".join([topic.name, *heaviest]))

    def mentions(self, story: Story) -> list[Mention]:
        """In the story's order. Where phrases overlap, the longest counts."""
        found: list[Mention] = []
        taken: set[int] = set()
        for phrase in sorted(filter(None, self._phrases), key=len, reverse=True):
            for start in _occurrences(phrase, story):
                span = range(start, start + len(phrase))
                if taken.isdisjoint(span):
                    taken.update(span)
                    text = " ".join(story.words[n].text for n in span)
                    is_name = [w.stem for w in phrase] == [w.stem for w in self._name]
                    found.append(Mention(text, start, self._phrases[phrase], is_name))
        return sorted(found, key=lambda mention: mention.position)

    def could_be_subject(self, story: Story) -> bool:
        """A story about a named team, firm or person names them. A cause has other words."""
        has_part_of_name = not self._name_stems.isdisjoint(story.positions)
        return not self.is_proper or has_part_of_name or bool(self.mentions(story))

    def is_named_in(self, text: str) -> bool:
        return bool(self.mentions(Story("", (text,))))

    def passage(self, story: Story) -> str:
        """The headline and lead, making room for the first mention when that comes later."""
        mentions = self.mentions(story)
        if not mentions or mentions[0].position < story.lead_end - 5:  # hyphens split words
            return story.opening
        later = next(filter(self.is_named_in, story.sentences), "").split()[:_LATER_WORDS]
        return " ".join([*story.opening.split()[: -_LATER_WORDS // 2], "...", *later])

    def signs(self, contents: Contents) -> Floats:
        story = contents.story
        title_end = len(story.title_words)
        mentions = self.mentions(story)
        opening = [mention for mention in mentions if mention.position < story.lead_end]
        stems = {word.stem for word in story.words[: story.lead_end]}
        signs = (
            math.log1p(sum(m.weight for m in opening if m.position < title_end)),
            math.log1p(sum(m.weight for m in opening)),
            math.log1p(200 * sum(m.weight for m in mentions) / max(len(story.words), 200)),
            max((math.exp(-m.position / 30) * min(m.weight, 1) for m in opening), default=0),
            any(mention.is_name for mention in opening),
            sum(stem in stems for stem in self._name_stems) / max(len(self._name_stems), 1),
            5 * self.embedding @ contents.embedding,
            5 * self._described @ contents.embedding,
            np.sqrt(self.affinity * contents.distribution).sum(),  # Bhattacharyya's coefficient
        )
        return np.array(signs, dtype=np.float32)

    def intersect(self, contents: Contents) -> Floats:
        """The paper's tm_weight: the story's LDA topics, favouring those of the agenda's words."""
        shared: Floats = contents.distribution * (self.affinity + 1 / len(self.affinity))
        shared /= shared.sum()
        return shared


def _occurrences(phrase: tuple[Word, ...], story: Story) -> Iterator[int]:
    for start in story.positions.get(phrase[0].stem, ()):
        found = story.words[start : start + len(phrase)]
        if len(found) == len(phrase) and all(map(_same_word, phrase, found)):
            yield start


def _same_word(wanted: Word, found: Word) -> bool:
    if wanted.text.isupper() and found.text != found.text.upper() and not wanted.is_content:
        return False  # WHO is not "who"
    return wanted.stem == found.stem
