"""Binary phrase structure projected from a dependency parse, with every node annotated."""

from collections.abc import Callable, Mapping, Sequence
from itertools import groupby

from generation.grammar.parsing import Token
from generation.grammar.tree import HEAD, Label, Tree

Sentiment = Callable[[Sequence[str]], int]  # of a phrase, from -2 to 2

_PHRASES = {
    **dict.fromkeys(("NN", "PR", "DT", "CD", "WP", "EX"), "NP"),
    **dict.fromkeys(("VB", "MD"), "VP"),
    **dict.fromkeys(("IN", "TO"), "PP"),
    **dict.fromkeys(("RB", "WR"), "ADVP"),
    "JJ": "ADJP",
}
_CLAUSE_MAKERS = ("nsubj", "nsubjpass", "csubj", "expl")


class Projection:
    """Trees for one parsed text, or for any span of it."""

    def __init__(self, tokens: Sequence[Token], sentiment: Sentiment) -> None:
        self.tokens, self.sentiment = tokens, sentiment
        self._lineages = [self._lineage(index) for index in range(len(tokens))]

    def tree(self) -> Tree:
        """The sentence without its last stop, so that the root joins two real words."""
        end = len(self.tokens) - (self.tokens[-1].tag == "." and len(self.tokens) > 2)
        return related(self.span(range(end)), "root")

    def span(self, indices: Sequence[int], ready: Mapping[int, Tree] | None = None) -> Tree:
        """`ready` holds finished phrases that stand in for tokens. They are never heads."""
        ready = ready or {}
        top = self.top([index for index in indices if index not in ready] or indices)
        word, tag, relation, _ = self.tokens[top]
        tree = ready.get(top) or Tree(Label(tag.lower(), self.sentiment([word]), word, relation))
        left = self._dependents([i for i in indices if i < top], top)[::-1]
        right = self._dependents([i for i in indices if i > top], top)
        phrase = _PHRASES.get(tag[:2], "FRAG")
        # A noun takes its adjectives before its complements; a verb its object before its subject.
        for dependent in left + right if phrase == "NP" else right + left:
            modifier = self.span(dependent, ready)
            if phrase == "VP" and modifier.label.relation in _CLAUSE_MAKERS:
                phrase = "S"
            head = related(tree, HEAD)
            daughters = (modifier, head) if dependent[0] < top else (head, modifier)
            words = [word for daughter in daughters for word in daughter.words()]
            # Without a mark on "news" in "the news", determiners could pile up.
            category = "NX" if phrase == "NP" and left and dependent[0] > left[-1][0] else phrase
            category = phrase if dependent[0] > top else category
            tree = Tree(Label(category, self.sentiment(words), word, relation), daughters)
        return tree

    def top(self, indices: Sequence[int]) -> int:
        """The word nearest the root, passing over punctuation."""
        return min(indices, key=lambda i: (self.tokens[i].relation == "punct", self._depth(i)))

    def _depth(self, index: int) -> int:
        return len(self._lineages[index])

    def _dependents(self, indices: list[int], head: int) -> list[list[int]]:
        """Runs of words that hang together. Crossing arcs and cut spans just make more runs."""
        inside = set(indices)

        def branch(index: int) -> int:
            highest = index
            for ancestor in self._lineages[index]:
                if ancestor == head:
                    break
                highest = ancestor if ancestor in inside else highest
            return highest

        return [list(run) for _, run in groupby(indices, branch)]

    def _lineage(self, index: int) -> list[int]:
        lineage = [index]
        while (governor := self.tokens[lineage[-1]].governor) != lineage[-1]:
            lineage.append(governor)
        return lineage


def related(tree: Tree, relation: str) -> Tree:
    return Tree(tree.label._replace(relation=relation), tree.daughters)
