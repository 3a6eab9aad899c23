"""Capitals for names that were typed without any."""

import re

_SMALL_WORD = re.compile(r"a|an|and|at|by|da|de|del|di|du|for|in|la|le|n|of|on|the|to|upon|y")
_INITIALS = re.compile(
    r"(?!(?:st|mr|mrs|ms|dr|rd|mt|ltd)$)[bcdfghjklmnpqrstvwxz]{2,3}|tgi|uk|usa|nyc|i{2,3}|iv"
)
_WORD = re.compile(r"[^\W_][\w'’\u0300-\u036f]*")
_ELISION = re.compile(r"[ldo]['’]\w\w")


def display_name(name: str) -> str:
    """An all-lower-case name gets capitals; any other is kept as written."""
    name = " ".join(name.split())
    return _WORD.sub(_capitalise, name) if name.islower() else name


def _capitalise(match: re.Match[str]) -> str:
    word = match[0]
    if match.start() > 0 and match.end() < len(match.string) and _SMALL_WORD.fullmatch(word):
        return word
    if _INITIALS.fullmatch(word):
        return word.upper()
    if _ELISION.match(word):
        return word[:3].upper() + word[3:]
    if word.startswith("mc"):
        return "Mc" + word[2:].capitalize()
    return word.capitalize()
