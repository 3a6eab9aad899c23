"""Rule-based slot errors on finished E2E texts, after Dušek, Howcroft and Rieser (2019).

It shares no pattern with the guard: it reads the final text against the MR as E2E spells it, and
knows how people and other systems put things.
"""

import re

from generation.meaning import MR

_KIDS = r"(?:kids?|child(?:ren)?|famil(?:y|ies))"
_SUITS_KIDS = (
    rf"{_KIDS}[ -]+(?:friendly|oriented|orientated)|(?:for|welcomes?|allows?|accepts?) {_KIDS}"
    rf"|{_KIDS} (?:are|is) (?:welcome|allowed)"
)
_NEGATED = r"(?:not|non|no|isn't|doesn't)[ -]+(?:\w+ ){0,2}"
_CHEAP, _MIDDLING = ("cheap", "less than £20"), ("moderate", "£20-25")
_DEAR = ("high", "more than £30")


def _priced(level: str) -> str:
    return rf"(?:{level})(?:ly)?[ -]+price[ds]?|prices?(?: range)?(?: \w+){{0,3}} (?:{level})"


def _rated(level: str, score: str) -> str:
    noun = r"(?:ratings?|rated?|reviews?|quality)"
    return (
        rf"(?:{level})(?:ly)?(?:[ -]+\w+){{0,2}}[ -]+{noun}"
        rf"|{noun}(?: \w+){{0,2}}(?: as)? (?:{level})"
        rf"|(?:{score})(?:(?: out)? of (?:5|five)|[ -]+stars?)"
    )


# An attribute, the values that a phrase can stand for, and the phrase.
_PHRASES = [
    ("eatType", ("coffee shop",), r"coffee|caf[eé]"),
    ("eatType", ("pub",), r"pub"),
    ("eatType", ("restaurant",), r"restaurant"),
    ("food", ("English",), r"English|British"),
    *(
        ("food", (f,), f)
        for f in ("Chinese", "Fast food", "French", "Indian", "Italian", "Japanese")
    ),
    ("area", ("riverside",), r"riverside|the river"),
    ("area", ("city centre",), r"(?:city|town|the) cent(?:re|er)"),
    ("familyFriendly", ("yes",), _SUITS_KIDS),
    ("familyFriendly", ("no",), rf"{_NEGATED}(?:{_SUITS_KIDS})|adults?[ -]only|no {_KIDS}"),
    ("priceRange", _CHEAP, rf"cheap(?:ly)?|inexpensive|{_priced('low')}"),
    ("priceRange", _CHEAP + _MIDDLING, r"affordabl[ey]"),
    ("priceRange", _MIDDLING, _priced("moderate|reasonable|average|mid-range")),
    ("priceRange", _DEAR, rf"expensive|{_priced('high')}"),
    ("priceRange", ("less than £20",), r"(?:less than|under) £? ?20"),
    ("priceRange", ("£20-25",), r"20 ?(?:-|to) ?£?25"),
    ("priceRange", ("more than £30",), r"(?:more than|over) £? ?30"),
    ("customer rating", ("low", "1 out of 5"), _rated("low|poor|bad", "1|one")),
    ("customer rating", ("average", "3 out of 5"), _rated("average", "3|three")),
    ("customer rating", ("high", "5 out of 5"), _rated("high|excellent|great", "5|five")),
]
_PATTERNS = [(name, values, re.compile(rf"\b(?:{p})\b", re.I)) for name, values, p in _PHRASES]
_KNOWN = {(name, value) for name, values, _ in _PHRASES for value in values}
_QUOTED = ("name", "near")


def is_e2e(mr: MR) -> bool:
    return mr.act is None and all(pair in _KNOWN or pair[0] in _QUOTED for pair in mr.pairs)


def slot_errors(mr: MR, text: str) -> int:
    """How many of the MR's values the text lacks or gets wrong, plus how many it adds."""
    meant, errors = dict(mr.pairs), 0
    for attribute in _QUOTED:
        if attribute in meant:
            text, count = re.subn(re.escape(meant.pop(attribute)), "#", text, flags=re.IGNORECASE)
            errors += count == 0
    found = [(m.span(), name, values) for name, values, p in _PATTERNS for m in p.finditer(text)]
    said: dict[str, set[str]] = {}
    for (start, end), name, values in found:
        # "not family friendly" contains "family friendly".
        if not any(a <= start and end <= b and b - a > end - start for (a, b), _, _ in found):
            said.setdefault(name, set()).add(
                meant[name] if meant.get(name) in values else values[0]
            )
    wrong_or_added = sum(len(values - {meant.get(name)}) for name, values in said.items())
    return errors + wrong_or_added + len(meant.keys() - said.keys())
