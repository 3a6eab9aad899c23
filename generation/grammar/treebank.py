"""A five-class sentiment model of phrases, fitted to the Stanford Sentiment Treebank.

It annotates and scores the paper's experiment. No voice depends on it, and it is never saved.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Self

from generation.errors import GenerationError
from generation.tables import read_text

# Regression shrinks toward the middle, so the outer classes start before 1.5.
_MILD, _STRONG = 0.4, 1.2


class TreebankSentiment:
    def __init__(self, weights: dict[str, float]) -> None:
        self._weights = weights

    @classmethod
    def fit(cls, path: Path) -> Self:
        from sklearn.feature_extraction import DictVectorizer
        from sklearn.linear_model import Ridge

        phrases = dict(pair for line in read_text(path).splitlines() for pair in phrases_of(line))
        if not phrases:
            raise GenerationError(f"{path} holds no trees such as (3 (2 a) (4 delight)).")
        vectoriser = DictVectorizer()
        features = vectoriser.fit_transform(Counter(_features(words)) for words in phrases)
        model = Ridge(alpha=3.0, fit_intercept=False).fit(features, list(phrases.values()))
        return cls(dict(zip(vectoriser.feature_names_, model.coef_.tolist(), strict=True)))

    def __call__(self, words: Sequence[str]) -> int:
        score = sum(self._weights.get(feature, 0.0) for feature in _features(words))
        return (score > _MILD) + (score > _STRONG) - (score < -_MILD) - (score < -_STRONG)


def phrases_of(bracketed: str) -> Iterator[tuple[tuple[str, ...], int]]:
    """Each node's words and sentiment, from -2 to 2. The whole sentence comes last."""
    words: list[str] = []
    opened: list[tuple[int, int]] = []
    for label, close, word in re.findall(r"\(([0-4])|(\))|([^\s()]+)", bracketed):
        if label:
            opened.append((len(words), int(label) - 2))
        elif word:
            words.append(word)
        elif close and opened:
            start, sentiment = opened.pop()
            yield tuple(words[start:]), sentiment


def _features(words: Sequence[str]) -> list[str]:
    lowered = [word.lower() for word in words]
    return [*lowered, *map(" ".join, pairwise(lowered))]
