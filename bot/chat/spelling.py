"""Mending typos in the words that matter. A real word is never taken for a typo."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

import spacy_lookups_data
from rapidfuzz import process
from rapidfuzz.distance import OSA
from spacy.util import load_language_data

_SHORTEST = 4
_LONG = 8  # a word this long may have two slips


class Speller:
    def __init__(self, *tiers: Iterable[str]) -> None:
        """Of two equally near words, the one from the earlier tier wins."""
        self._known = dict.fromkeys(word for tier in tiers for word in sorted(tier))
        self._by_initial: dict[str, list[str]] = defaultdict(list)
        for word in self._known:
            if len(word) >= _SHORTEST:
                self._by_initial[word[0]].append(word)

    def mend(self, word: str) -> str:
        if word in self._known or len(word) < _SHORTEST or not word.isalpha():
            return word
        if is_english(word):
            return word
        nearest = process.extractOne(
            word,
            self._by_initial.get(word[0], []),
            scorer=OSA.distance,
            score_cutoff=2 if len(word) >= _LONG else 1,
        )
        return nearest[0] if nearest else word


def is_english(word: str) -> bool:
    return word in _english() or word.removesuffix("s") in _english()


@cache
def _english() -> frozenset[str]:
    tables = spacy_lookups_data.en
    by_part_of_speech = load_language_data(tables["lemma_index"])
    assert isinstance(by_part_of_speech, dict)
    return frozenset(load_language_data(tables["lemma_lookup"])).union(*by_part_of_speech.values())
