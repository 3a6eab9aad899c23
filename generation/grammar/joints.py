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
from generation.grammar.corpus import Line
from generation.grammar.parsing import Token
from generation.grammar.surface import FORMS, SENTENCE_ENDS, TOPIC
from generation.grammar.tree import HEAD, SILENT, Label, Tree
from generation.grammar.words import APPRAISALS, APPRAISED, NEGATIONS


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?:^| )(?:{pattern})$")


# The joints within a clause, by the words that come before them.
_VERDICT = _cue(
    r"(?:this|that) (?:is|'s|counts as|looks like|feels like|strikes us as)"
    r"|call (?:this|that)|(?:count|see|take) (?:this|that) as"
)
_COMPLEMENTS = {
    "HOPE": _cue(r"(?:we|'s|we \S+|we \w+ \w+) (?:hope|hoping)|(?:fingers crossed|hope is) that"),
    "PREDICATE": _cue(r"(?<!thing )(?:this|that) (?:is|'s)"),
    "VIEW": _cue(r"(?:change|alter|shift)(?:s|d|ed)?"),
    "DOUBTS": _cue(r"(?:ease|allay|dispel|settle|answer)(?:s|d|ed|led)?"),
    "WHEN": _cue(r"when|whenever"),
    "WHO": _cue(r"(?:for|to) (?:anyone|everyone|anybody|everybody) who"),
    "WISH": _cue(r"(?:'d(?! hate)|would|want|hope|hoping|keen|eager)\b.* to see"),
}
_IN_REACTIONS = {"SIGHT": _cue(r"(?<!hate )to see|(?:like|love|enjoy|hate) seeing")}
_AFFECTED = _cue(
    r"(?:news|development|sign|result|win|victory|decision|ruling|outcome|figures|here"
    r"|in this) for"
)
# As in "we'll always | back X", "we'll keep | backing X" and "we are | behind X".
_IN_CONVICTIONS = {
    "DEED": _cue(
        r"we (?:'ll|will) always|(?:proud|glad|happy|here|determined|continue|intend|us) to"
    ),
    "DOING": _cue(r"we (?:'ll|will) (?:keep|go on|carry on)|(?:n't|never) (?:stop|tire of)"),
    "STATE": _cue(r"we (?:'re|are|remain)(?: still)?"),
    "WHY": _cue(r"why"),
}
# Lines that say how the operator takes a story, or who should read it, but not what it holds.
_ASIDES = frozenset(("unsure", "harm", "measured", "awkward"))
_READERS = _cue(r"for|with|(?:interest|on|along|this|one) to")
_IS_READER = re.compile(r"any|every|all |those|people|fellow|critics|supporters|fans|rivals|oppon")
_SOME_READERS = re.compile(
    r"(?:any|every)(?:one|body)|people|all|those|(?:all|those) of (?:us|you)"
)
_WANTED = _cue(r"(?:not|n't|hardly)(?: \w+)? (?:what|something|the (?:sort|kind) of \w+)")
_RATHER = _cue(r"sharing|reading|passing on|posting|seeing")
_IS_BETTER = re.compile(r"(?:a |something )?(?:better|happier|more)")
_STANDING = re.compile(r"(?:as|given|since|because) [^,]*X[^,]* ,|we [^,]*X , so")
_BEFORE_CLAIM = _cue(
    r"|[,:]|(?:think|thought|believe|convinced|say|feel|argue|maintain|view|is)(?: that)?"
)
# Nobody has checked an operator's sentences for the likes of "we'd hate to see X banned".
_PLAIN_FRAME = re.compile(
    r"|(?:we|I) (?:think|believe|hope)(?: that)?|(?:this|that) (?:is|'s)"
    r"|(?:we|I) (?:'d love|'d like|want) to see|(?:it 's |so )?(?:glad|good|great|sad|sorry) to see"
)
_NO_START = ("why", "that", "to", "for", "of", "from", "n't")
_NO_STATE = ("still", "always", "never", "no", "not", "all", "with")  # after "we remain"
_DENIAL = re.compile(r"(?:n't|not|never) (?:think|believe|want|hope|like to)\b")
_BREAKS = frozenset(",:;")
_CONJUNCTIONS = ("and", "but", "because")
_OWN = "^own"
_SILENCE = Tree(Label("none", 0, SILENT, HEAD))


class Jointed:
    """One opinion as a refined tree."""

    def __init__(self, line: Line, tokens: Sequence[Token], phrase: Sentiment) -> None:
        self._line = line
        self._words = [token.word for token in tokens]
        self._projection = Projection(tokens, phrase)

    def tree(self) -> Tree:
        sentiment = self._line.sentiment
        whole = self._chain(0, sentiment)
        if not self._line.is_tied and not any(map(self._ends_clause, range(len(self._words) - 1))):
            # A lone clause is followed by silence, for which another's next sentence can stand.
            whole = _pair(whole, self._joint("THEN", _SILENCE, sentiment), sentiment)
        return related(self._split(whole), "root")

    def as_sequel(self) -> Tree:
        """The same words as a sentence that follows another."""
        sentiment = self._line.sentiment
        return self._split(self._joint("THEN", self._chain(0, sentiment), sentiment))

    def as_opening(self) -> Tree:
        """The same words as a reaction that any statement of the stance can follow."""
        sentiment = self._line.sentiment
        return self._split(
            related(self._joint("OPENING", self._chain(0, sentiment), sentiment), HEAD)
        )

    def after_opening(self, sentiment: int) -> Tree:
        """A statement of the stance, after whatever reaction other examples supply."""
        opening = Tree(Label("OPENING", sentiment, SILENT, HEAD))
        closing = self._joint("THEN", self._chain(0, self._line.sentiment), sentiment)
        return self._split(_pair(opening, closing, sentiment))

    def _chain(self, start: int, sentiment: int) -> Tree:
        """The clause at `start`, with all that follows it as a joint."""
        words, last = self._words, len(self._words) - 1
        end = next((i for i in range(start + 1, last) if self._ends_clause(i)), last)
        clause = self._clause(start, end, sentiment)
        clause = _pair(clause, self._projection.span([end]), sentiment)
        if end == last:
            return clause
        if words[end] not in SENTENCE_ENDS:  # what follows "but" belongs to the words before it
            clause = _pair(clause, self._projection.span([end + 1]), sentiment)
            return _pair(clause, self._chain(end + 2, sentiment), sentiment)
        rest = self._chain(end + 1, sentiment)
        is_tied = self._line.is_tied or words[end] == "?"  # an answer belongs to its question
        return _pair(clause, rest if is_tied else self._joint("THEN", rest, sentiment), sentiment)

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
            name = self._joint_at(start, index, end, sentiment)
            if name and not (inside and name == "READERS"):  # as in "for campaigners for X"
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

    def _joint_at(self, start: int, index: int, end: int, sentiment: int) -> str | None:
        """Mostly a phrase about the topic moves; any other may lean on what came before it."""
        before, phrase = " ".join(self._words[start:index]), self._words[index:end]
        if self._line.is_tied or not _BREAKS.isdisjoint(phrase):
            return None
        is_aside = not _ASIDES.isdisjoint(self._line.conditions) and not self._line.is_own
        if TOPIC not in phrase:
            is_reaction = is_aside and phrase[0] == "we" and _STANDING.fullmatch(before)
            return "REACTION" if is_reaction else None
        is_conviction = self._line.place == "closing" or not (sentiment or self._line.is_own)
        if is_aside and _READERS.search(before) and _IS_READER.match(" ".join(phrase)):
            return "READERS"
        if is_aside and (name := _aside_joint(self._words[:start], before, phrase)):
            return name
        if is_aside and not before and self._line.place != "closing":
            return None  # else any pledge could take its place, and never turn to the story
        has_verb = phrase[0] == TOPIC and phrase[1:2] not in ([], ["'s"], ["and"])
        if _AFFECTED.search(before) and not has_verb and not self._line.is_own:
            return "AFFECTED"
        if phrase == [TOPIC]:
            return None
        if is_conviction and (name := _conviction_joint(before, phrase)):
            return name
        if _DENIAL.search(before):  # what "we don't think" must never follow "we think"
            return None
        # What someone "who wants to see" something wants is not what we are glad to see.
        if phrase[0] in _NO_START or "who" in self._words[: max(index - 1, 0)]:
            return None
        if index and self._words[index - 1] in _CONJUNCTIONS:
            return None
        if self._line.is_own and not _PLAIN_FRAME.fullmatch(before):
            return None
        if phrase[0] in ("a", "an") and _VERDICT.search(before):
            return "VERDICT"
        cues = _COMPLEMENTS | ({} if is_conviction or not sentiment else _IN_REACTIONS)
        if name := next((name for name, cue in cues.items() if cue.search(before)), None):
            return name
        claims = phrase[0] == TOPIC and (FORMS in phrase[1] or phrase[1] == "should")
        if not claims or not _BEFORE_CLAIM.search(before):
            return None
        # "We think" suits "X deserves support", but not "X has our support".
        return "CLAIM" if {"we", "us", "our"}.isdisjoint(phrase) else "PLEDGE"

    def _joint(self, name: str, filler: Tree, sentiment: int) -> Tree:
        """Fillers are only swapped for others that mention the topic in the same way."""
        words = filler.words()
        if TOPIC in words:
            name += "-X"
        elif any(FORMS in word for word in words):
            name += "-IT"
        sign = (sentiment > 0) - (sentiment < 0)
        filler = related(_feeling(filler, sentiment), "filler")
        return Tree(Label(name, sign, SILENT, "joint"), (_SILENCE, filler))

    def _split(self, tree: Tree) -> Tree:
        """Name each category after what it holds, down to the joints and the open adjectives."""
        label = tree.label
        daughters = tuple(map(self._split, tree.daughters))
        if _is_joint(tree) or label.relation == "appraisal" or (label.is_phrase and not daughters):
            return Tree(label, daughters)
        held = [(d.label.category, d.label.sentiment, d.label.relation) for d in daughters]
        name = hashlib.blake2s(repr(held or label.head).encode(), digest_size=5).hexdigest()
        mark = _OWN if self._line.is_own else "^"
        return Tree(label._replace(category=label.category + mark + name), daughters)


def _aside_joint(earlier: Sequence[str], before: str, phrase: Sequence[str]) -> str | None:
    """As in "not what | we like", "we wish we had | better news" and "for all who | back X"."""
    if _WANTED.search(before):
        return "WANTED"
    if _RATHER.search(before) and _IS_BETTER.match(" ".join(phrase)):
        return "BETTER"
    if not _READERS.search(" ".join(earlier)):
        return None  # readers who are the subject have a verb still to come
    if before.endswith(" who") and _SOME_READERS.fullmatch(before.removesuffix(" who")):
        return "WHO-ONE" if before.startswith(("any", "every")) else "WHO-ALL"
    is_qualified = phrase[0] in ("with", "keeping", "interested", "following")
    return "QUALIFIED" if is_qualified and _SOME_READERS.fullmatch(before) else None


def _conviction_joint(before: str, phrase: Sequence[str]) -> str | None:
    first = phrase[0]
    if first == "we" and before[-1:] in ("", ",", ":"):
        return "AVOWAL"
    name = next((name for name, cue in _IN_CONVICTIONS.items() if cue.search(before)), None)
    if name == "STATE" and (first.endswith("ing") or first in _NO_STATE):
        return None
    return None if name == "DOING" and not first.endswith("ing") else name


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
        adjective = Tree(Label("jj", sign, left.label.head, "appraisal"))
        noun = Tree(Label("nn", 0, right.label.head, HEAD))
        return Tree(tree.label._replace(category="NP", sentiment=sign), (adjective, noun))
    return Tree(tree.label, tuple(_with_open_appraisals(d, sentiment) for d in tree.daughters))


def has_own_words(tree: Tree) -> bool:
    """Whether an operator wrote some of it, and not merely its full stop or a silence."""
    leaves = (node.label for node in tree.nodes() if not node.daughters)
    return any(_OWN in leaf.category and leaf.head[0].islower() for leaf in leaves)


def parts(tree: Tree) -> list[list[str]]:
    """The words of a derivation, grouped by the sentence of the corpus that they came from."""
    groups: list[list[str]] = []

    def gather(node: Tree, group: list[str]) -> None:
        if node is tree or node.label.relation == "appraisal" or node.label.head == SILENT:
            groups.append(group := [])
        if not node.daughters and node.label.head != SILENT:
            group.append(node.label.head)
        for daughter in node.daughters:
            gather(daughter, group)

    gather(tree, [])
    return [group for group in groups if group]
