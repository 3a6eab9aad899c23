"""A voice: an induced grammar, the decoder, the critic and the checks, put together."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from generation.errors import GenerationError
from generation.grammar import checks, storage
from generation.grammar.critic import Critic, bundled_critic
from generation.grammar.decoder import Decoder, Grammar, Search
from generation.grammar.joints import has_own_words, parts
from generation.grammar.occasion import Occasion
from generation.grammar.request import OpinionRequest
from generation.grammar.stories import STORIES
from generation.grammar.surface import SENTENCE_ENDS, realise
from generation.grammar.tree import Tree
from generation.grammar.trigrams import Trigrams
from generation.grammar.words import FUNCTION_WORDS, SIDED

DEFAULT_GRAMMAR = "lex"

# Some hundred candidates a round. Branching would fill the beam with variants of a few roots.
_SEARCH = Search(roots=48, branching=1, width=40, depth=30, ceiling=5, leaps=True)
_SEARCHES, _ROUNDS = 3, 4  # another round is drawn only if nothing passes
_SHORTLIST = 30  # the most suitable, among which style decides
_PLAIN_OPENING = 0.6
_TOPIC_FLOOR = 0.25  # a root without topic words, against 1 more for the weightiest word

# What is added to the critic's log-odds, and by how much.
_FLUENT = 0.1  # the per-word trigram score
_ON_TOPIC = 0.2  # the weight of the weightiest topic word
_NEW = 0.8  # a sentence that was put together from parts
_SIDED = 0.6  # with no verdict to give, a post can still show its side
_OWN = 4.0  # an operator's own words, which the critic has never seen
_CHANCE = 0.2  # noise


@dataclass(frozen=True)
class Opinion:
    text: str
    words: list[str]  # with X for the topic
    tree: Tree

    def render_tree(self) -> str:
        """The tree as indented text, a node a line."""
        return self.tree.render()


@dataclass(frozen=True)
class Voice:
    grammar: Grammar
    trigrams: Trigrams
    critic: Critic
    is_own: bool  # an operator trained it

    @classmethod
    def load(cls, folder: Path | None = None, grammar: str | None = None) -> Self:
        folder, grammar = folder or storage.BUNDLED, grammar or DEFAULT_GRAMMAR
        if grammar not in STORIES:
            raise GenerationError(f"There is no grammar '{grammar}'. Use {', '.join(STORIES)}")
        table = storage.load_table(folder, grammar)
        trigrams, is_own = storage.load_trigrams(folder), folder != storage.BUNDLED
        return cls(Grammar(STORIES[grammar], table), trigrams, bundled_critic(), is_own)

    def write(self, request: OpinionRequest, rng: random.Random) -> Opinion | None:
        """The best candidate that passes every check, or nothing rather than a bad one."""
        return next(self.ranked(request, rng), None)

    def ranked(self, request: OpinionRequest, rng: random.Random) -> Iterator[Opinion]:
        """The candidates that pass every check, best first within each round."""
        occasion = Occasion(request, self.critic.senses.sort(request))
        repeats = checks.Repeats(request.recent, request.topic)
        heaviest = max(request.topic_words.values(), default=0.0) or 1.0
        topic_words = {word: weight / heaviest for word, weight in request.topic_words.items()}
        decoder = Decoder(self.grammar, _SEARCH, occasion.weigh, topic_words, _TOPIC_FLOOR)
        postable = self.critic.scorer(request, occasion.holds)

        def suitability(opinion: Opinion) -> float:
            is_own = self.is_own and has_own_words(opinion.tree)
            return postable(opinion.words) + _OWN * is_own - repeats.staleness(opinion.text)

        seen = set(repeats.forbidden)
        for _ in range(_ROUNDS):
            roots = (self._root(occasion, rng) for _ in range(_SEARCHES))
            scored = []
            for tree in (tree for root in roots for tree in decoder.forest(root, rng)):
                text = realise(words := tree.words(), request.topic, request.plural)
                if text not in seen and len(text) <= request.max_length and tree.is_complete:
                    seen.add(text)
                    opinion = Opinion(text, words, tree)
                    scored.append((suitability(opinion), opinion))
            scored.sort(key=lambda each: -each[0])
            scored[:_SHORTLIST] = sorted(
                scored[:_SHORTLIST], key=lambda s: -s[0] - self._style(s[1], topic_words, rng)
            )
            for _, opinion in scored:
                if not self._fault(opinion, request, occasion):
                    yield opinion

    def _style(self, opinion: Opinion, topic_words: dict[str, float], rng: random.Random) -> float:
        words = opinion.words
        is_new = len(parts(opinion.tree)) > sum(word in SENTENCE_ENDS for word in words)
        return (
            _FLUENT * self.trigrams.per_word(words)
            + _ON_TOPIC * max(topic_words.get(word, 0.0) for word in words)
            + _NEW * is_new
            + _SIDED * (not opinion.tree.label.sentiment and not SIDED.isdisjoint(words))
            + rng.gauss(0, _CHANCE)
        )

    @staticmethod
    def _root(occasion: Occasion, rng: random.Random) -> int:
        """A strong reaction may also open plainly, and leave the strong words to what follows."""
        sentiment = occasion.sentiment
        return (
            sentiment // 2 if abs(sentiment) == 2 and rng.random() < _PLAIN_OPENING else sentiment
        )

    def _fault(self, opinion: Opinion, request: OpinionRequest, occasion: Occasion) -> str | None:
        words = opinion.words
        name = [word for word in request.topic.lower().split() if word not in FUNCTION_WORDS]
        return (
            checks.grammar(words, self.trigrams)
            or checks.echoes([*parts(opinion.tree), name])  # as in "bad news for fake news"
            or checks.stance(words, request.stance)
            or checks.ambiguity(words, occasion.holds)
            or checks.fandom(words, occasion.holds)
            or checks.grounding(words, occasion.holds)
            or checks.civility(words)
        )
