"""The rule table: how often each step of a story had each outcome."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple, Self

from generation.grammar.stories import Story, facts_of
from generation.grammar.tree import Tree


class Example(NamedTuple):
    tree: Tree
    licence: str = ""  # when its rules may be used (see occasion.py); always, if empty
    is_root: bool = True  # false for a phrase that cannot stand alone


class Rule(NamedTuple):
    outcome: str
    licence: str
    frequency: int


class RuleTable:
    """Counts by context. They stay packed as text until asked for, so that loading is quick."""

    def __init__(self, packed: dict[str, str]) -> None:
        self.packed = packed

    @classmethod
    def induce(cls, story: Story, examples: Iterable[Example], cap: int = 1) -> Self:
        """Maximum likelihood with no smoothing; rules seen fewer than `cap` times are dropped."""
        counts = Counter(rule for example in examples for rule in _rules_in(example, story))
        lines = defaultdict(list)
        for (context, outcome, licence), count in counts.items():
            # A root holds two words and would hardly ever be seen twice.
            if count >= cap or context.startswith(story.root.name):
                lines[context].append(f"{outcome}\t{licence}\t{count}\n")
        return cls({context: "".join(rules) for context, rules in lines.items()})

    def __getitem__(self, context: str) -> list[Rule]:
        rows = (line.split("\t") for line in self.packed.get(context, "").split("\n")[:-1])
        return [Rule(outcome, licence, int(count)) for outcome, licence, count in rows]

    def __add__(self, other: "RuleTable") -> "RuleTable":
        added = {key: self.packed.get(key, "") + rules for key, rules in other.packed.items()}
        return RuleTable(self.packed | added)


def _rules_in(example: Example, story: Story) -> Iterator[tuple[str, str, str]]:
    for node in example.tree.nodes():
        if node.label.is_phrase and not node.daughters:
            continue  # a joint that is left for other examples to fill
        facts = facts_of(node)
        steps = story.phrase if node.daughters else story.word
        if node is example.tree and example.is_root:
            yield story.root.context(facts), story.root.outcome(facts), example.licence
        for step in steps:
            yield step.context(facts), step.outcome(facts), example.licence
