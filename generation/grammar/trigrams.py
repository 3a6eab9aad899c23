"""A trigram language model with Witten-Bell interpolation, for reranking."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

_EDGE = "¶"
_UNSEEN_WORDS = 100_000  # among which the last of the probability is shared


@dataclass(frozen=True)
class Trigrams:
    counts: dict[str, int]  # of one, two and three words, joined by spaces
    totals: dict[str, int]  # by history, the words that followed it
    kinds: dict[str, int]  # by history, the different words that followed it

    @classmethod
    def train(
        cls, sentences: Iterable[Sequence[str]], counts: dict[str, int] | None = None
    ) -> Self:
        """Count `sentences`, on top of any `counts` from before."""
        grams = Counter(counts)
        for sentence in sentences:
            for first, second, word in _trigrams(sentence):
                grams.update((word, f"{second} {word}", f"{first} {second} {word}"))
        totals: Counter[str] = Counter()
        kinds: Counter[str] = Counter()
        for gram, count in grams.items():
            history = gram.rpartition(" ")[0]
            totals[history] += count
            kinds[history] += 1
        return cls(dict(grams), dict(totals), dict(kinds))

    def knows(self, *words: str) -> bool:
        return " ".join(words) in self.counts

    def log_probability(self, sentence: Sequence[str]) -> float:
        return sum(math.log(self._probability(*gram)) for gram in _trigrams(sentence))

    def per_word(self, sentence: Sequence[str]) -> float:
        return self.log_probability(sentence) / (len(sentence) + 1)  # the end is predicted too

    def _probability(self, first: str, second: str, word: str) -> float:
        probability = 1 / _UNSEEN_WORDS
        for history in ("", second, f"{first} {second}"):
            if kinds := self.kinds.get(history):
                count = self.counts.get(f"{history} {word}" if history else word, 0)
                probability = (count + kinds * probability) / (self.totals[history] + kinds)
        return probability


def _trigrams(sentence: Sequence[str]) -> Iterator[tuple[str, str, str]]:
    padded = [_EDGE, _EDGE, *sentence, _EDGE]
    return zip(padded, padded[1:], padded[2:], strict=False)
