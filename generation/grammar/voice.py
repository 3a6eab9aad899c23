"""A voice: an induced grammar, the decoder, the checks and the reranker, put together."""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from generation.errors import GenerationError
from generation.grammar import checks, storage
from generation.grammar.conditions import presupposed_by
from generation.grammar.decoder import Decoder, Grammar, Search
from generation.grammar.joints import parts
from generation.grammar.occasion import Occasion
from generation.grammar.request import OpinionRequest
from generation.grammar.stories import STORIES
from generation.grammar.surface import SENTENCE_ENDS, realise
from generation.grammar.tree import Tree
from generation.grammar.trigrams import Trigrams

DEFAULT_GRAMMAR = "lex"

# A narrow search, repeated if need be. A wide one would say its few likeliest things every time.
_SEARCH = Search(roots=2, branching=2, width=12, depth=30, ceiling=5)
_ATTEMPTS, _ATTEMPTS_AT_FRESHNESS = 40, 10
# The per-word trigram score alone would pick the shortest, tritest line of the corpus. These are
# added to it for a topic word, a word for the story's event, a second sentence and a new one.
_ON_TOPIC, _ON_THE_EVENT, _FULL, _NEW = 0.5, 0.8, 2.8, 3.2
_WORN = 0.3  # taken off by the log of how often the corpus has the first three words
_CHANCE = 1.0  # the spread of the noise on a score
_PLAIN_OPENING = 0.6
_TOPIC_FLOOR = 0.25  # a root without topic words, against 1 more for the weightiest word


@dataclass(frozen=True)
class Opinion:
    text: str
    tree: Tree

    def render_tree(self) -> str:
        """The tree as indented text, a node a line."""
        return self.tree.render()


class Voice:
    def __init__(self, grammar: Grammar, trigrams: Trigrams) -> None:
        self.grammar, self.trigrams = grammar, trigrams

    @classmethod
    def load(cls, folder: Path | None = None, grammar: str | None = None) -> Self:
        folder, grammar = folder or storage.BUNDLED, grammar or DEFAULT_GRAMMAR
        if grammar not in STORIES:
            raise GenerationError(f"There is no grammar '{grammar}'. Use {', '.join(STORIES)}")
        table = storage.load_table(folder, grammar)
        return cls(Grammar(STORIES[grammar], table), storage.load_trigrams(folder))

    def write(self, request: OpinionRequest, rng: random.Random) -> Opinion | None:
        """The best candidate that passes every check, or nothing rather than a bad one."""
        occasion, repeats = Occasion(request), checks.Repeats(request.recent, request.topic)
        heaviest = max(request.topic_words.values(), default=0.0) or 1.0
        topic_words = {word: weight / heaviest for word, weight in request.topic_words.items()}
        decoder = Decoder(self.grammar, _SEARCH, occasion.weigh, topic_words, _TOPIC_FLOOR)
        stale: list[Opinion] = []
        for attempt in range(_ATTEMPTS):
            if stale and attempt >= _ATTEMPTS_AT_FRESHNESS:
                break
            forest = decoder.forest(self._root(occasion, rng), rng)
            for tree, words in self._reranked(forest, topic_words, rng):
                text = realise(words, request.topic, request.plural)
                if len(text) > request.max_length or text in repeats.forbidden:
                    continue
                if self._fault(tree, words, request, occasion):
                    continue
                if not repeats.staleness(text):
                    return Opinion(text, tree)
                stale.append(Opinion(text, tree))
        return min(stale, key=lambda opinion: repeats.staleness(opinion.text), default=None)

    @staticmethod
    def _root(occasion: Occasion, rng: random.Random) -> int:
        """A strong reaction may also open plainly, and leave the strong words to what follows."""
        sentiment = occasion.sentiment
        return (
            sentiment // 2 if abs(sentiment) == 2 and rng.random() < _PLAIN_OPENING else sentiment
        )

    def _reranked(
        self, forest: list[Tree], topic_words: dict[str, float], rng: random.Random
    ) -> Iterator[tuple[Tree, list[str]]]:
        def score(candidate: tuple[Tree, list[str]]) -> float:
            tree, words = candidate
            sentences = sum(word in SENTENCE_ENDS for word in words)
            return (
                self.trigrams.per_word(words)
                + _ON_TOPIC * max(topic_words.get(word, 0.0) for word in words)
                + _ON_THE_EVENT
                * bool(presupposed_by(words) - {"story", "happening", "thing", "decisive"})
                + _FULL * (sentences > 1)
                + _NEW * (len(parts(tree)) > sentences)
                - _WORN * math.log(self.trigrams.counts.get(" ".join(words[:3]), 1))
                + rng.gauss(0, _CHANCE)
            )

        candidates = [(tree, tree.words()) for tree in forest if tree.is_complete]
        yield from sorted(candidates, key=score, reverse=True)

    def _fault(
        self, tree: Tree, words: list[str], request: OpinionRequest, occasion: Occasion
    ) -> str | None:
        return (
            checks.grammar(words, self.trigrams)
            or checks.echoes(parts(tree))
            or checks.stance(words, request.stance)
            or checks.grounding(words, occasion.holds)
            or checks.civility(words)
        )
