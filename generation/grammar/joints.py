"""Where a voice's sentences may be taken apart and put together again.

Left to themselves the three grammars swap any phrase for any other with the same label, and most
of what they say is nonsense. So a voice's trees are refined before induction. A phrase whose place
says all there is to know about it becomes a joint: the clause after "we hope", the predicate after
"this is", the next sentence. Every other category is split by what it contains, which leaves it one
way to expand. An appraising adjective stays open, and each grammar fills it in its own way.
"""

import hashlib
import re
from collections.abc import Sequence

from generation.grammar.annotation import Projection, Sentiment, related
from generation.grammar.parsing import Token
from generation.grammar.surface import FORMS, SENTENCE_ENDS, TOPIC
from generation.grammar.tree import HEAD, SILENT, Label, Tree
from generation.grammar.words import APPRAISALS, APPRAISED, NEGATIONS

# What comes before the rest of a clause, and the joint that this makes of it. The first match wins.
_COMPLEMENTS = [
    (name, re.compile(rf"(?:^| )(?:{cue})$"))
    for name, cue in [
        ("WISH", r"(?:'d|would|want|wants|hope|hoping|wait|waiting|forward)\b.* (?:to|rather) see"),
        ("SIGHT", r"to see|(?:like|love|enjoy|hate) seeing"),
        ("HOPE", r"(?:we|us|'s|we \w+|can only) (?:hope|hoping)(?: that)?|fingers crossed that"),
        ("VERDICT", r"(?:this|that) (?:is|'s|counts as|looks like|feels like|strikes us as)"),
        ("VERDICT", r"(?:call|consider) (?:this|that)|(?:count|see|take) (?:this|that) as"),
        ("WHEN", r"when|whenever"),
        ("WHO", r"(?:for|to) (?:anyone|everyone|anybody|everybody) who"),
    ]
]
_CONJUNCTIONS = ("and", "but", "because")
_APPRAISAL = "jj"


class Jointed:
    """One opinion as a refined tree. `later` is the sentiment of all but its first sentence."""

    def __init__(self, tokens: Sequence[Token], phrase: Sentiment, first: int, later: int) -> None:
        self._words = [token.word for token in tokens]
        self._projection = Projection(tokens, phrase)
        self._first, self._later = first, later

    def tree(self) -> Tree:
        whole = self._chain(0, self._first)
        return related(_split(_feeling(whole, self._first)), "root")

    def as_sequel(self) -> Tree:
        """The same words as a sentence that follows another."""
        return _split(self._joint("THEN", self._chain(0, self._first), self._first))

    def _chain(self, start: int, sentiment: int) -> Tree:
        """The clause at `start`, with all that follows it as a joint."""
        words, last = self._words, len(self._words) - 1
        end = next((i for i in range(start + 1, last) if self._ends_clause(i)), last)
        clause = self._clause(start, end, sentiment)
        clause = _pair(clause, self._projection.span([end]), sentiment)
        if end == last:
            return clause
        if words[end] in SENTENCE_ENDS:
            sequel = self._joint("THEN", self._chain(end + 1, self._later), self._later)
            return _pair(clause, sequel, sentiment)
        rest = self._chain(end + 2, sentiment)
        clause = _pair(clause, self._projection.span([end + 1]), sentiment)
        # What follows "but" answers the very words before it.
        if words[end + 1] != "but":
            rest = self._joint(words[end + 1].upper(), rest, sentiment)
        return _pair(clause, rest, sentiment)

    def _ends_clause(self, index: int) -> bool:
        word, after = self._words[index : index + 2]
        if word in SENTENCE_ENDS:
            return after not in SENTENCE_ENDS and index + 2 < len(self._words)
        return word == "," and after in _CONJUNCTIONS and self._has_subject(index + 2)

    def _has_subject(self, start: int) -> bool:
        """Tells ", and we hope" from the end of a list."""
        for token in self._projection.tokens[start:-1]:
            if token.word in SENTENCE_ENDS:
                break
            if token.relation.startswith(("nsubj", "expl")) or token.tag in ("VBZ", "VBP", "MD"):
                return True
        return False

    def _clause(self, start: int, end: int, sentiment: int, inside: bool = False) -> Tree:
        for index in range(start + inside, end):
            if name := self._joint_at(start, index, end):
                joint = self._joint(name, self._clause(index, end, sentiment, True), sentiment)
                if index == start:
                    return joint
                top = self._projection.top(range(index, end))
                tree = self._projection.span([*range(start, index), top], {top: joint})
                break
        else:
            tree = self._projection.span(range(start, end))
        negated = not NEGATIONS.isdisjoint(self._words[start:end])
        return tree if negated else _with_open_appraisals(tree, sentiment)

    def _joint_at(self, start: int, index: int, end: int) -> str | None:
        words = self._words
        before = " ".join(words[start:index])
        if words[index] == "that" or {",", ":", ";"} & set(words[index:end]):
            return None
        for name, cue in _COMPLEMENTS:
            if cue.search(before) and end - index > 1:
                return name
        claims = words[index] == TOPIC and any(FORMS in w for w in words[index + 1 : index + 3])
        framed = re.search(r"(?:^|[,:]|\b(?:think|believe|convinced|say|doubt)(?: that)?)$", before)
        return "CLAIM" if claims and framed else None

    def _joint(self, name: str, filler: Tree, sentiment: int) -> Tree:
        """Fillers are only swapped for others that mention the topic in the same way."""
        words = filler.words()
        if TOPIC in words:
            name += "-X"
        elif any(FORMS in word for word in words):
            name += "-IT"
        if name.startswith("VERDICT"):
            name += "-NP" if filler.label.category == "NP" and words[0] != "not" else "-OTHER"
        sign = (sentiment > 0) - (sentiment < 0)
        silence = Tree(Label("none", 0, SILENT, HEAD))
        filler = related(_feeling(filler, sentiment), "filler")
        return Tree(Label(name, sign, SILENT, "joint"), (silence, filler))


def _feeling(tree: Tree, sentiment: int) -> Tree:
    """A whole clause has the sentiment that its author gave it, whatever its words suggest."""
    if _is_joint(tree) or _is_appraisal(tree) or not tree.daughters:
        return tree
    return Tree(tree.label._replace(sentiment=sentiment), tree.daughters)


def _is_joint(tree: Tree) -> bool:
    return bool(tree.daughters) and tree.daughters[1].label.relation == "filler"


def _is_appraisal(tree: Tree) -> bool:
    return bool(tree.daughters) and tree.daughters[0].label.relation == "appraisal"


def _pair(head: Tree, modifier: Tree, sentiment: int) -> Tree:
    if modifier.label.relation in (HEAD, "root"):
        modifier = related(modifier, "conj")
    return Tree(Label("S", sentiment, head.label.head, "root"), (related(head, HEAD), modifier))


def _with_open_appraisals(tree: Tree, sentiment: int) -> Tree:
    if not tree.daughters or _is_joint(tree):
        return tree
    left, right = tree.daughters
    is_pair = not left.daughters and not right.daughters and right.label.relation == HEAD
    sign = APPRAISALS.get(left.label.head, 0)
    if is_pair and sign * sentiment > 0 and right.label.head in APPRAISED:
        adjective = Tree(Label(_APPRAISAL, sign, left.label.head, "appraisal"))
        noun = Tree(Label("nn", 0, right.label.head, HEAD))
        return Tree(tree.label._replace(category="NP", sentiment=sign), (adjective, noun))
    return Tree(tree.label, tuple(_with_open_appraisals(d, sentiment) for d in tree.daughters))


def _split(tree: Tree) -> Tree:
    """Name each category after what it holds, down to the joints and the open adjectives."""
    label = tree.label
    daughters = tuple(map(_split, tree.daughters))
    if _is_joint(tree) or label.relation == "appraisal":
        return Tree(label, daughters)
    held = [(d.label.category, d.label.sentiment, d.label.relation) for d in daughters]
    name = hashlib.blake2s(repr(held or label.head).encode(), digest_size=5).hexdigest()
    return Tree(label._replace(category=f"{label.category}^{name}"), daughters)
