"""A rough measure of shared wording, which needs no model."""

import re
from enum import Enum, auto

from rapidfuzz.distance import OSA

_WORD = re.compile(r"\w+")
_FUNCTION_WORDS = frozenset(
    """a about after again against all also am an and any are as at be because been before being
    between both but by can could did do does down during each for from had has have he her here
    him his how i if in into is it its just may me more most much must my new no nor not now of
    off on once one only or other our out over own re s said same say says she should so some such
    t than that the their them then there these they this those through to too under until up us
    ve very was we were what when where which while who whom why will with would you your
    """.split()  # noqa: SIM905
)
_STEM_LENGTH = 6
_LABEL = re.compile(r"\d+|(?<!\S)\w(?!\S)")  # the 12 of "week 12", or the B of "plan B"
_REWORDED = 0.4


class Likeness(Enum):
    SAME = auto()  # but for typos
    ALIKE = auto()  # reworded
    NEXT = auto()  # the same words with other figures, as in a series
    DIFFERENT = auto()
    UNKNOWN = auto()  # one or both are empty


def content_words(text: str) -> frozenset[str]:
    """Crude stems: enough for "approves" to meet "approved", and "lane" to meet "lanes"."""
    words = _WORD.findall(text.casefold())
    return frozenset(
        word.removesuffix("s")[:_STEM_LENGTH] for word in words if word not in _FUNCTION_WORDS
    )


def overlap(some: frozenset[str], others: frozenset[str]) -> float:
    """The share of the smaller set that the larger one holds."""
    return len(some & others) / (min(len(some), len(others)) or 1)


def likeness(new: str, old: str, *, figures_may_change: bool) -> Likeness:
    if not new or not old:
        return Likeness.UNKNOWN
    if is_typo(new, old):
        return Likeness.SAME
    if not figures_may_change and _LABEL.sub("#", new) == _LABEL.sub("#", old):
        return Likeness.NEXT
    ours, theirs = set(numbers(new)), set(numbers(old))
    if not figures_may_change and ours - theirs and theirs - ours:
        return Likeness.DIFFERENT
    alike = overlap(content_words(new), content_words(old)) >= _REWORDED
    return Likeness.ALIKE if alike else Likeness.DIFFERENT


def is_typo(new: str, old: str) -> bool:
    """Equal but for a slip or two. "July" is no misprint of "June", nor "M6" of "M5"."""
    if new == old:
        return True
    slips = OSA.distance(new, old, score_cutoff=3)
    if slips > 1 + (len(new) > 20) + (len(new) > 100) or numbers(new) != numbers(old):
        return False
    ours, theirs = new.split(), old.split()
    if len(ours) != len(theirs):
        return True
    changed = [pair for pair in zip(ours, theirs, strict=True) if pair[0] != pair[1]]
    return len(changed) == slips and all(len(a + b) > 2 for a, b in changed)


def numbers(text: str) -> list[str]:
    return re.findall(r"\d+", text)
