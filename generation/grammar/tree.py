"""Binary trees with a category, a sentiment, a lexical head and a relation on every node."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

HEAD = "hd"  # the relation of the daughter that shares its mother's head
SILENT = "∅"  # a head that is not spoken, like a treebank's null complementiser


class Label(NamedTuple):
    category: str  # a phrase in capitals (NP), a part of speech in lower case (nn)
    sentiment: int  # -2 to 2
    head: str
    relation: str

    @property
    def is_phrase(self) -> bool:
        return self.category[0].isupper()

    @property
    def is_open(self) -> bool:
        """Whether it still needs daughters or a word."""
        return self.is_phrase or not self.head

    def __str__(self) -> str:
        category = self.category.partition("^")[0]  # what follows only names a state split
        sentiment = f"{self.sentiment:+}" if self.sentiment else "0"
        return f"{category}[{', '.join(filter(None, (sentiment, self.relation, self.head)))}]"


@dataclass(frozen=True, slots=True)
class Tree:
    """A word, a phrase with two daughters, or a phrase that the decoder left unexpanded."""

    label: Label
    daughters: tuple["Tree", ...] = ()

    def nodes(self) -> Iterator["Tree"]:
        """Mothers before daughters, left to right."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.daughters))

    def words(self) -> list[str]:
        heads = (node.label.head for node in self.nodes() if not node.daughters)
        return [head for head in heads if head and head != SILENT]

    @property
    def is_complete(self) -> bool:
        return all(node.daughters or not node.label.is_open for node in self.nodes())

    def render(self) -> str:
        return "\n".join(self._lines("", ""))

    def _lines(self, branch: str, indent: str) -> Iterator[str]:
        yield f"{branch}{self.label}"
        if self.daughters:
            left, right = self.daughters
            yield from left._lines(f"{indent}├─ ", f"{indent}│  ")
            yield from right._lines(f"{indent}└─ ", f"{indent}   ")
