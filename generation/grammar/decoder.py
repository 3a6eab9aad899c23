"""Over-generation with a beam (the paper's section 5), the same for every grammar."""

import math
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import accumulate, count
from typing import NamedTuple

from generation.grammar.rules import Rule, RuleTable
from generation.grammar.stories import Facts, Step, Story, facts_of_label, labels_from
from generation.grammar.tree import Label, Tree


@dataclass(frozen=True)
class Search:
    roots: int = 10  # start rules drawn
    branching: int = 3  # expansions drawn at each node
    width: int = 10  # k, the derivations that are carried on
    depth: int = 13
    ceiling: float = math.inf  # on a count, so that no stock phrase crowds out the rest
    leaps: bool = False  # over a phrase that has only one derivation, which a voice mostly has


class Expansion(NamedTuple):
    labels: tuple[Label, ...]  # the node, then any daughters
    log_probability: float


@dataclass
class Grammar:
    story: Story
    table: RuleTable
    # What holds for every request is worked out once.
    unpacked: dict[str, list[Rule]] = field(default_factory=dict)
    _forced: dict[Label, Expansion | None] = field(default_factory=dict)
    _settled: dict[Label, Tree | None] = field(default_factory=dict)

    def rules(self, context: str) -> list[Rule]:
        if context not in self.unpacked:
            self.unpacked[context] = self.table[context]
        return self.unpacked[context]

    def steps(self, label: Label) -> tuple[Step, ...]:
        return self.story.phrase if label.is_phrase else self.story.word

    def forced(self, label: Label) -> Expansion | None:
        """A node with one expansion needs no licence: whatever licensed its mother covers it."""
        if label not in self._forced:
            self._forced[label] = self._only_expansion(label)
        return self._forced[label]

    def settled(self, label: Label) -> Tree | None:
        """The whole tree below a node, if nothing in it is left to choose."""
        if label not in self._settled:
            self._settled[label] = self._only_tree(label)
        return self._settled[label]

    def _only_expansion(self, label: Label) -> Expansion | None:
        facts = facts_of_label(label)
        for step in self.steps(label):
            rules = self.rules(step.context(facts))
            if not rules or any(rule.outcome != rules[0].outcome for rule in rules):
                return None
            facts |= step.read(rules[0].outcome)
        return Expansion(labels_from(facts), 0.0)

    def _only_tree(self, label: Label) -> Tree | None:
        if not label.is_open:
            return Tree(label)
        if not (expansion := self.forced(label)):
            return None
        mother, *daughters = expansion.labels
        below = tuple(filter(None, map(self.settled, daughters)))
        return Tree(mother, below) if len(below) == len(daughters) else None


class _Derivation(NamedTuple):
    total: float
    expansions: tuple[tuple[Label, ...], ...]  # breadth first
    frontier: tuple[tuple[Label, int], ...]  # nodes to expand, with their depths

    @property
    def score(self) -> float:
        return self.total / len(self.expansions)


class _Choices(NamedTuple):
    outcomes: list[str]
    weights: list[float]
    cumulative: list[float]


class Decoder:
    """A grammar's derivations for one occasion.

    `weigh` scales the count of a rule by its licence; 0 forbids it. `topic_words` conditions the
    root on the topic model (Equation 5), and `floor` is the weight of a root with no such word.
    """

    def __init__(
        self,
        grammar: Grammar,
        search: Search,
        weigh: Callable[[str], float] = lambda licence: 1.0,
        topic_words: Mapping[str, float] | None = None,
        floor: float = 0.0,
    ) -> None:
        self.grammar, self.search, self.weigh = grammar, search, weigh
        self.topic_words, self.floor = topic_words, floor
        self._choices: dict[str, _Choices] = {}

    def forest(self, sentiment: int, rng: random.Random) -> list[Tree]:
        """Up to k trees, best first. If none is complete, those that got furthest."""
        story, search = self.grammar.story, self.search
        start = _Derivation(0.0, (), ((Label("ROOT", sentiment, "", ""), 1),))
        roots = self._draw((story.root,), {"sent": str(sentiment)}, search.roots, rng)
        beam = [self._apply(start, root) for root in roots]
        finished: list[_Derivation] = []
        stuck: list[_Derivation] = []
        while beam:
            grown = []
            for derivation in beam:
                if not derivation.frontier:
                    finished.append(derivation)
                elif expansions := self._expand(*derivation.frontier[0], rng):
                    grown += [self._apply(derivation, expansion) for expansion in expansions]
                else:
                    stuck.append(derivation)
            beam = self._best(grown)
        return [self._tree(d) for d in self._best(finished) or stuck[::-1][: search.width]]

    def _best(self, derivations: list[_Derivation]) -> list[_Derivation]:
        return sorted(derivations, key=lambda d: -d.score)[: self.search.width]

    def _apply(self, derivation: _Derivation, expansion: Expansion) -> _Derivation:
        (_, depth), *rest = derivation.frontier
        added = [(label, depth + 1) for label in expansion.labels[1:] if not self._whole(label)]
        return _Derivation(
            derivation.total + expansion.log_probability,
            (*derivation.expansions, expansion.labels),
            (*rest, *added),
        )

    def _expand(self, label: Label, depth: int, rng: random.Random) -> list[Expansion]:
        if label.is_phrase and depth >= self.search.depth:
            return []
        if forced := self.grammar.forced(label):
            return [forced]
        steps = self.grammar.steps(label)
        return self._draw(steps, facts_of_label(label), self.search.branching, rng)

    def _whole(self, label: Label) -> Tree | None:
        """A daughter that needs no expanding."""
        if self.search.leaps:
            return self.grammar.settled(label)
        return None if label.is_open else Tree(label)

    def _draw(
        self, steps: tuple[Step, ...], given: Facts, times: int, rng: random.Random
    ) -> list[Expansion]:
        drawn = (self._tell(steps, dict(given), rng) for _ in range(times))
        return list(dict.fromkeys(filter(None, drawn)))

    def _tell(self, steps: tuple[Step, ...], facts: Facts, rng: random.Random) -> Expansion | None:
        log_probability = 0.0
        for step in steps:
            outcomes, weights, cumulative = self._choices_for(step, step.context(facts))
            if not outcomes:
                return None
            (index,) = rng.choices(range(len(outcomes)), cum_weights=cumulative)
            log_probability += math.log(weights[index] / cumulative[-1])
            facts |= step.read(outcomes[index])
        return Expansion(labels_from(facts), log_probability)

    def _choices_for(self, step: Step, context: str) -> _Choices:
        if context not in self._choices:
            weights: dict[str, float] = defaultdict(float)
            for outcome, weight in self._weighted(step, context):
                if weight > 0:
                    weights[outcome] += weight
            values = list(weights.values())
            self._choices[context] = _Choices(list(weights), values, list(accumulate(values)))
        return self._choices[context]

    def _weighted(self, step: Step, context: str) -> Iterator[tuple[str, float]]:
        on_topic = self.topic_words if step is self.grammar.story.root else None
        for outcome, licence, frequency in self.grammar.rules(context):
            weight = min(frequency, self.search.ceiling) * self.weigh(licence)
            if weight and on_topic and "head" in step.draws:
                facts = step.read(outcome)
                words = (facts["head"], facts["mod_head"])
                weight *= self.floor + sum(on_topic.get(word, 0.0) for word in words)
            yield outcome, weight

    def _tree(self, derivation: _Derivation) -> Tree:
        """Replay breadth-first expansions: the nth one belongs to the nth open node."""
        expansions, numbers = derivation.expansions, count(1)
        below = [
            [self._whole(label) or (label, next(numbers)) for label in labels[1:]]
            for labels in expansions
        ]

        def build(label: Label, index: int) -> Tree:
            if index >= len(expansions):
                return Tree(label)
            daughters = (each if isinstance(each, Tree) else build(*each) for each in below[index])
            return Tree(expansions[index][0], tuple(daughters))

        return build(expansions[0][0], 0)
