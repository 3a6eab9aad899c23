"""Tables 2 and 4 of Cagan, Frank and Tsarfaty (2017), on plain grammars from real comments."""

import math
import random
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from agendas.reading.topic_model import TopicModel
from bot.errors import BotError
from generation.grammar.annotation import Projection, Sentiment
from generation.grammar.comments import TEXT_COLUMNS, is_table, read_comments
from generation.grammar.decoder import Decoder, Grammar, Search
from generation.grammar.parsing import Token
from generation.grammar.rules import Example, RuleTable
from generation.grammar.stories import STORIES
from generation.grammar.surface import sentences_of
from generation.grammar.tree import Tree
from generation.grammar.trigrams import Trigrams
from generation.tables import read_table

Track = Callable[[Sequence[int], str], Iterable[int]]

SENTIMENTS = (-2, -1, 0, 1, 2)
FREQUENCY_CAP = 2
SEARCH = Search(roots=6, branching=2, width=6, depth=13)
_WORDS = range(3, 21)  # in a sentence
_DOCUMENTS = 200


class Mean(NamedTuple):
    value: float
    margin: float  # of the 95% interval

    @classmethod
    def of(cls, values: Sequence[float]) -> "Mean":
        return cls(statistics.fmean(values), 1.96 * statistics.pstdev(values) / len(values) ** 0.5)


@dataclass(frozen=True)
class Distance:
    """A row of Table 4. A response that is about nothing is fairly near to every document."""

    to_its_document: Mean
    to_another: Mean  # the control, which the paper lacks


@dataclass(frozen=True)
class Fluency:
    """A row of Table 2. People are given no sentiment and no depth limit."""

    grammar: str
    score: Mean
    score_per_word: Mean
    length: float
    complete: float | None = None
    same_sentiment: float | None = None
    same_polarity: float | None = None
    example: str = ""


@dataclass(frozen=True)
class Split:
    induction: list[str]
    human: list[str]
    language_model: list[str]  # apart from both, as the paper's web model is


def split_sentences(files: Sequence[Path], induce: int, human: int, rng: random.Random) -> Split:
    found = (s for path in files for text in read_comments(path) for s in sentences_of(text))
    sentences = [s for s in dict.fromkeys(found) if len(s.split()) in _WORDS]
    if len(sentences) < 2 * (induce + human):
        raise BotError(
            f"The comments hold {len(sentences):,} usable sentences, and this needs "
            f"{2 * (induce + human):,}. Lower --induce-from or --sentences."
        )
    rng.shuffle(sentences)
    held = induce + human
    return Split(sentences[:induce], sentences[induce:held], sentences[held:])


class Experiment:
    def __init__(
        self,
        parses: Iterable[Sequence[Token]],
        sentiment: Sentiment,
        trigrams: Trigrams,
        rng: random.Random,
        track: Track,
    ) -> None:
        self._sentiment, self._trigrams, self._rng, self._track = sentiment, trigrams, rng, track
        # Lower case, as the language model and the topic model have their words.
        lowered = ([t._replace(word=t.word.lower()) for t in tokens] for tokens in parses)
        trees = (Projection(tokens, sentiment).tree() for tokens in lowered)
        self._examples = [Example(tree) for tree in trees if tree.daughters]
        self._grammars: dict[str, Grammar] = {}

    def fluency(self, name: str, count: int) -> Fluency:
        decoder = Decoder(self._grammar(name), SEARCH)
        wanted = [SENTIMENTS[n % len(SENTIMENTS)] for n in range(count)]
        trees = [self._say(decoder, wanted[n]) for n in self._track(range(count), name.upper())]
        said = [tree.words() if tree else [] for tree in trees]
        pairs = list(zip(wanted, map(self._sentiment, said), strict=True))
        complete = [tree for tree in trees if tree and tree.is_complete]
        return Fluency(
            name.upper(),
            *self._scores([words for words in said if words]),
            complete=len(complete) / count,
            same_sentiment=sum(a == b for a, b in pairs) / count,
            same_polarity=sum(int(np.sign(a) == np.sign(b)) for a, b in pairs) / count,
            example=" ".join(complete[-1].words()) if complete else "",
        )

    def human_fluency(self, sentences: Sequence[Sequence[str]]) -> Fluency:
        return Fluency("HUMAN", *self._scores(sentences))

    def relevance(
        self, threads: dict[str, list[str]], model: TopicModel, count: int
    ) -> dict[str, Distance]:
        """Table 4: the L2 distance between the topics of a document and those of a response."""
        documents = self._rng.sample(sorted(threads), min(len(threads), _DOCUMENTS))
        plain = Decoder(self._grammar("rr"), SEARCH)
        inferred = [model.infer(document) for document in documents]
        own, other = defaultdict(list), defaultdict(list)
        for index in self._track(range(len(documents)), "RR and RRTM"):
            topics = inferred[index]
            on_topic = Decoder(plain.grammar, SEARCH, topic_words=model.top_words(topics))
            for n in range(math.ceil(count / len(documents))):
                sentiment = SENTIMENTS[n % len(SENTIMENTS)]
                said = {"RR": self._say(plain, sentiment), "RRTM": self._say(on_topic, sentiment)}
                texts = {name: " ".join(tree.words()) for name, tree in said.items() if tree}
                texts["HUMAN"] = self._rng.choice(threads[documents[index]])
                for name, text in texts.items():
                    response = model.infer(text)
                    own[name].append(float(np.linalg.norm(response - topics)))
                    other[name].append(float(np.linalg.norm(response - inferred[index - 1])))
        return {name: Distance(Mean.of(own[name]), Mean.of(other[name])) for name in own}

    def _grammar(self, name: str) -> Grammar:
        if name not in self._grammars:
            table = RuleTable.induce(STORIES[name], self._examples, FREQUENCY_CAP)
            self._grammars[name] = Grammar(STORIES[name], table)
        return self._grammars[name]

    def _say(self, decoder: Decoder, sentiment: int) -> Tree | None:
        forest = decoder.forest(sentiment, self._rng)
        return max(forest, key=lambda tree: self._trigrams.per_word(tree.words()), default=None)

    def _scores(self, sentences: Sequence[Sequence[str]]) -> tuple[Mean, Mean, float]:
        return (
            Mean.of([self._trigrams.log_probability(words) for words in sentences]),
            Mean.of([self._trigrams.per_word(words) for words in sentences]),
            statistics.fmean(map(len, sentences)),
        )


def tokenised(sentences: Iterable[str]) -> Iterator[list[str]]:
    """Words as the plain grammars have them: in lower case, without the last stop."""
    import spacy

    for doc in map(spacy.blank("en").make_doc, sentences):
        words = [token.lower_ for token in doc]
        yield words[:-1] if words[-1] in (".", "!", "?") else words


def read_threads(files: Sequence[Path]) -> dict[str, list[str]]:
    """Documents, and the sentences of people's responses to each.

    Comment files name an article without holding it. Its title, with every other comment on it,
    stands in for its text, and the remaining comments are the responses.
    """
    comments = defaultdict(list)
    for path in files:
        if not is_table(path):
            continue
        for row in read_table(path, TEXT_COLUMNS):
            if "title" in row.cells and (text := row.first(TEXT_COLUMNS)):
                comments[f"{row.cells['title']}. {row.cells.get('description', '')}"].append(text)
    threads = {
        " ".join([title, *texts[::2]]): [
            s for text in texts[1::2] for s in sentences_of(text) if len(s.split()) in _WORDS
        ]
        for title, texts in comments.items()
    }
    return {document: responses for document, responses in threads.items() if responses}
