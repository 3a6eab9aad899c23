"""The generative stories of the three grammars (the paper's section 4).

A story is a list of steps. Each step draws some facts about a mother and her two daughters, given
others. Induction counts the steps and the decoder replays them, so a grammar needs no more code.
"""

from dataclasses import dataclass

from generation.grammar.tree import HEAD, Label, Tree

Facts = dict[str, str]
SEPARATOR = " "  # no word or label holds one


class Step:
    def __init__(self, name: str, given: str, draws: str) -> None:
        self.name, self.given, self.draws = name, given.split(), draws.split()

    def context(self, facts: Facts) -> str:
        return SEPARATOR.join([self.name, *(facts[name] for name in self.given)])

    def outcome(self, facts: Facts) -> str:
        return SEPARATOR.join(facts[name] for name in self.draws)

    def read(self, outcome: str) -> Facts:
        return dict(zip(self.draws, outcome.split(SEPARATOR), strict=True))


@dataclass(frozen=True)
class Story:
    root: Step  # draws the whole top of the tree at once, with the words of Equation 5
    phrase: tuple[Step, ...]
    word: tuple[Step, ...] = ()  # none where words come down the tree as heads


# Bare names are the mother's. `hd_` is the head daughter's and `mod_` the modifier's, which stands
# on the given `side` of it. `relations` are all those under the mother's head; `rest` leaves out
# the modifier's.
_DAUGHTERS = "side hd_cat hd_sent mod_cat mod_sent"

BASE = Story(
    root=Step("ROOT", "sent", f"cat {_DAUGHTERS}"),
    phrase=(Step("SYN", "cat sent", _DAUGHTERS),),
    word=(Step("LEX", "cat sent", "head"),),
)

LEX = Story(
    root=Step("ROOT", "sent", f"cat {_DAUGHTERS} head mod_head"),
    phrase=(
        Step("HEAD", "cat sent head", "side hd_cat hd_sent"),
        Step("MOD", "cat sent head side hd_cat hd_sent", "mod_cat mod_sent"),
        Step("LEX", "cat sent head hd_cat mod_cat mod_sent", "mod_head"),
    ),
)

_projection = Step("PROJ", "cat sent rel", "relations")
_configuration = Step("CONF", "cat sent relations", "side mod_rel rest")
_realization = (
    Step("REAL-H", "cat sent rest", "hd_cat hd_sent"),
    Step("REAL-C", "cat sent mod_rel", "mod_cat mod_sent"),
    Step("REAL-L", "cat head mod_rel mod_cat mod_sent", "mod_head"),
)
RR = Story(
    root=Step("ROOT", "sent", f"cat rel {_DAUGHTERS} mod_rel head mod_head"),
    phrase=(_projection, _configuration, *_realization),
)

STORIES = {"base": BASE, "lex": LEX, "rr": RR}


def facts_of_label(label: Label) -> Facts:
    category, sentiment, head, relation = label
    return {"cat": category, "sent": str(sentiment), "head": head, "rel": relation}


def facts_of(node: Tree) -> Facts:
    """All that any story may draw or be given at this node."""
    facts = facts_of_label(node.label)
    if not node.daughters:
        return facts
    head, modifier = _head_and_modifier(node)
    rest = sorted(_relations(head))
    return facts | {
        "side": "left" if modifier is node.daughters[0] else "right",
        "hd_cat": head.label.category,
        "hd_sent": str(head.label.sentiment),
        "mod_cat": modifier.label.category,
        "mod_sent": str(modifier.label.sentiment),
        "mod_head": modifier.label.head,
        "mod_rel": modifier.label.relation,
        "relations": ",".join(sorted([*rest, modifier.label.relation])),
        "rest": ",".join(rest),
    }


def labels_from(facts: Facts) -> tuple[Label, ...]:
    """The mother, then any daughters from left to right. What a story did not draw is empty."""
    word = facts.get("head", "")
    mother = Label(facts["cat"], int(facts["sent"]), word, facts.get("rel", ""))
    if "side" not in facts:
        return (mother,)
    relation = facts.get("mod_rel", "")
    head = Label(facts["hd_cat"], int(facts["hd_sent"]), word, HEAD if relation else "")
    modifier = Label(facts["mod_cat"], int(facts["mod_sent"]), facts.get("mod_head", ""), relation)
    return (mother, modifier, head) if facts["side"] == "left" else (mother, head, modifier)


def _head_and_modifier(node: Tree) -> tuple[Tree, Tree]:
    left, right = node.daughters
    return (left, right) if left.label.relation == HEAD else (right, left)


def _relations(node: Tree) -> list[str]:
    relations = [HEAD]
    while node.daughters:
        node, modifier = _head_and_modifier(node)
        relations.append(modifier.label.relation)
    return relations
