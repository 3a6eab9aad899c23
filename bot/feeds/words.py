"""A rough measure of shared wording, which needs no model."""

import re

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


def content_words(text: str) -> frozenset[str]:
    """Crude stems: enough for "approves" to meet "approved", and "lane" to meet "lanes"."""
    words = _WORD.findall(text.casefold())
    return frozenset(
        word.removesuffix("s")[:_STEM_LENGTH] for word in words if word not in _FUNCTION_WORDS
    )


def overlap(some: frozenset[str], others: frozenset[str]) -> float:
    """The share of the smaller set that the larger one holds."""
    return len(some & others) / (min(len(some), len(others)) or 1)
