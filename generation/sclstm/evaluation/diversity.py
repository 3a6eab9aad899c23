"""Lexical diversity (Table 6), over the lower-cased words of all texts in order."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import mean

from generation.meaning import MR

_WINDOW = 50
_THRESHOLD = 0.72


def diversity(mrs: Iterable[MR], texts: Iterable[str]) -> dict[str, float]:
    words = []
    for mr, text in zip(mrs, texts, strict=True):
        for attribute, value in mr.pairs:
            if attribute in ("name", "near") and value:
                text = re.sub(re.escape(value), f"X{attribute}", text, flags=re.IGNORECASE)
        words += re.findall(r"\w+", text.lower())
    return {
        "Word types": len(set(words)),
        "TTR": len(set(words)) / len(words),
        "MATTR": mattr(words),
        "MTLD": mean([_mtld(words), _mtld(words[::-1])]),
    }


def mattr(words: Sequence[str], window: int = _WINDOW) -> float:
    """The moving-average type-token ratio of Covington and McFall (2010)."""
    inside = Counter(words[:window])
    sizes = [len(inside)]
    for leaving, entering in zip(words, words[window:], strict=False):
        inside[entering] += 1
        inside[leaving] -= 1
        if not inside[leaving]:
            del inside[leaving]
        sizes.append(len(inside))
    return mean(sizes) / min(window, len(words))


def _mtld(words: Sequence[str]) -> float:
    """The mean length of a run that stays above the threshold (McCarthy, 2005)."""
    factors, length = 0.0, 0
    types: set[str] = set()
    for word in words:
        types.add(word)
        length += 1
        if len(types) / length <= _THRESHOLD:
            factors, length, types = factors + 1, 0, set()
    if length:
        factors += (1 - len(types) / length) / (1 - _THRESHOLD)
    return len(words) / (factors or 1)
