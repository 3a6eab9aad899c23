"""What the training texts say about wording: which phrases exist, and how usual they are."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Self

import torch
from torch import Tensor

from generation.sclstm.text import Tokens
from generation.sclstm.vocabulary import EDGE, Vocabulary

_PHRASE_LENGTH = 4
# The weights of `appeal`, chosen on E2E's development set.
_USUAL_PHRASE = 6.7
_FRESH_WORD = 11.0
_NEW_WORD = 85.0
_LONE_SHARE = 0.55
_RARITY = 300
_TOKEN_COST = 8.1
_RECENT_TOKENS = 28


@dataclass
class History:
    """The words of a run's texts so far, so that a list of venues does not repeat itself."""

    seen: set[str] = field(default_factory=set)
    recent: Tokens = ()

    def add(self, tokens: Tokens) -> None:
        self.seen.update(tokens)
        self.recent = (*self.recent, *tokens)[-_RECENT_TOKENS:]


@dataclass(frozen=True)
class Phrasing:
    words: Vocabulary
    phrases: dict[int, float]
    """The four-word runs that the generator was taught, and how usual each is among people."""
    word_shares: list[float]
    """The share of the generator's training texts that has each word."""

    @classmethod
    def of(cls, words: Vocabulary, taught: Sequence[Tokens], by_people: Sequence[Tokens]) -> Self:
        usage = Counter(run for text in by_people for run in set(_runs(words, text)))
        counts = Counter(word for text in taught for word in set(words.encode(text)))
        runs = sorted({run for text in taught for run in _runs(words, text)})
        # A phrase in a tenth of people's texts is sure to be in some text for any MR it suits.
        usual = {run: -math.expm1(-40 * usage[run] / max(len(by_people), 1)) for run in runs}
        return cls(words, usual, [counts[word] / len(taught) for word in range(len(words))])

    @classmethod
    def from_tensors(cls, words: Vocabulary, tensors: dict[str, Tensor]) -> Self:
        """Takes its own tensors out of `tensors`."""
        runs, usual = tensors.pop("phrases").tolist(), tensors.pop("usual").tolist()
        return cls(words, dict(zip(runs, usual, strict=True)), tensors.pop("word_shares").tolist())

    def tensors(self) -> dict[str, Tensor]:
        return {
            "phrases": torch.tensor(list(self.phrases), dtype=torch.long),
            "usual": torch.tensor(list(self.phrases.values())).half(),
            "word_shares": torch.tensor(self.word_shares),
        }

    def unfamiliar(self, tokens: Tokens) -> float:
        """The share of a text's phrases that no training text has."""
        return sum(run not in self.phrases for run in _runs(self.words, tokens)) / (len(tokens) + 2)

    def appeal(self, tokens: Tokens, history: History) -> float:
        """High for the phrases that people use, in words that the reader has not just seen."""
        usual = sum(self.phrases.get(run, 0) for run in set(_runs(self.words, tokens)))
        appeal = _USUAL_PHRASE * usual - _TOKEN_COST * len(tokens)
        words = tuple(dict.fromkeys(token for token in tokens if token[0].isalpha()))
        for word, number in zip(words, self.words.encode(words), strict=True):
            share = self.word_shares[number]
            rarity = math.exp(-_RARITY * share)
            if history.seen:
                appeal += _FRESH_WORD * (word not in history.recent)
                appeal += _NEW_WORD * rarity * (word not in history.seen)
            else:
                # A lone text has no neighbours, so it gets what it could expect among them.
                appeal += _FRESH_WORD * (1 - share) + _NEW_WORD * _LONE_SHARE * rarity
        return appeal


def _runs(words: Vocabulary, tokens: Tokens) -> Iterator[int]:
    """Each run as one number, whose digits are its words."""
    base, run = len(words), 0
    modulus = base**_PHRASE_LENGTH
    for word in [EDGE, *words.encode(tokens), EDGE]:
        run = (run * base + word) % modulus
        yield run
