"""Ratings: a word such as `high`, or a score on any scale."""

import re
from functools import lru_cache

from generation.meaning import Slot

POOR = ("low", "bottom")
"""The shapes of a poor rating."""

_WORDS = {
    "low": r"(very )?(low|poor|bad)|terrible|awful",
    "average": r"average|ok(ay)?|fair|medium|moderate",
    "good": r"good",
    "high": r"(very )?high|very good|excellent|great|outstanding",
}
_SCORE = re.compile(
    r"(?P<score>\d{1,3}(?:\.\d+)?) ?(?P<stars>-?stars?|[*★⭐])? ?"
    r"(?:(?P<percent>%)|(?:/|out of|of) ?(?P<scale>[1-9]\d{0,2})(?:\.0)?(?: stars)?)?"
)


@lru_cache(maxsize=4096)
def rating_slot(rating: str) -> Slot | None:
    """A score's shape is `top`, `middle` or `bottom`, which decides the tone around it."""
    rating = " ".join(rating.lower().replace(",", ".").replace("\ufe0f", "").split())
    for word, pattern in _WORDS.items():
        if re.fullmatch(pattern, rating):
            return Slot("rating", word)
    if drawn := re.fullmatch(r"([*★⭐]{1,5})☆*", rating):
        rating = f"{len(drawn[1])} stars"
    parts = _SCORE.fullmatch(rating)
    if parts is None:
        return None
    score = float(parts["score"])
    scale = 5 if score <= 5 else 10 if score <= 10 else 100
    said = f"{round(score, 2):g}"
    if parts["percent"]:
        scale, said = 100, f"{said}%"
    elif parts["scale"]:
        scale, said = int(parts["scale"]), f"{said} out of {parts['scale']}"
    elif parts["stars"]:
        said += " star" if score == 1 else " stars"
    # Exports write a bare 0 for a venue that nobody has rated.
    if score > scale or said == "0":
        return None
    share = score / scale
    return Slot("rating", "top" if share >= 0.8 else "middle" if share > 0.5 else "bottom", said)


def is_poor(rating: str) -> bool:
    slot = rating_slot(rating)
    return slot is not None and slot.value in POOR
