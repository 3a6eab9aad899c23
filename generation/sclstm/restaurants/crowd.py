"""E2E's crowd-written texts as delexicalised tokens, with their commonest slips put right."""

import re
from collections.abc import Sequence

from generation.meaning import Slot
from generation.sclstm.text import Tokens, delexicalise, tokenise

_NOUN_FOLLOWS = r"(?= (<kind|<food|fast|place|venue|eatery|establishment))"
_CORRECTIONS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\bcenter\b", "centre"),
        (r"\bspecializ", "specialis"),
        (r"\bthe (<name>|<near>)", r"\1"),
        (r"\b(in|at) (the )?riverside( area)?", "in the riverside area"),
        (r"\bin city centre", "in the city centre"),
        (r"\b(near|near to|nearby) <near>", "near <near>"),
        (r"\b(moderate|moderately)[ -]priced", "moderately priced"),
        (r"\b(low|high) priced", r"\1-priced"),
        (r"\bcheap price", "low price"),
        (r"\bcostumer", "customer"),
        (r"\b(kid|child|family)(?:s|ren)?[ -]friendly", r"\1 friendly"),
        (rf"\b(kid|child|family) friendly{_NOUN_FOLLOWS}", r"\1-friendly"),
        (r"\b(cuisine|food|area|centre|range|rating|friendly) it\b", r"\1 . it"),
        (r"(?<![.!?])$", " ."),
    ]
]


def as_written(text: str, slots: Sequence[Slot]) -> Tokens:
    return tokenise(delexicalise(text, slots).lower())


def corrected(tokens: Tokens) -> Tokens:
    text = " ".join(tokens)
    for pattern, replacement in _CORRECTIONS:
        text = pattern.sub(replacement, text)
    return tuple(text.split())
