"""The symbols that a network reads and writes."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Self

import torch

from generation.sclstm.text import Tokens, is_placeholder

PAD, EDGE, UNKNOWN = 0, 1, 2
"""EDGE both starts and ends a text."""
_RESERVED = ["[pad]", "[edge]", "[unknown]"]
_MAX_SIZE = 30_000


class Vocabulary:
    def __init__(self, symbols: list[str], characters: bool = False) -> None:
        self.symbols = symbols
        self.characters = characters
        self._ids = {symbol: index for index, symbol in enumerate(symbols)}

    @classmethod
    def of(cls, texts: Iterable[Tokens], min_count: int, characters: bool = False) -> Self:
        counts = Counter(s for text in texts for s in (_spell(text) if characters else text))
        common = (
            s for s, n in counts.most_common(_MAX_SIZE) if n >= min_count or is_placeholder(s)
        )
        return cls([*_RESERVED, *common], characters)

    def __len__(self) -> int:
        return len(self.symbols)

    def encode(self, tokens: Tokens) -> list[int]:
        symbols = _spell(tokens) if self.characters else tokens
        return [self._ids.get(symbol, UNKNOWN) for symbol in symbols]

    def decode(self, ids: Sequence[int]) -> Tokens:
        symbols = [self.symbols[index] for index in ids]
        return tuple("".join(symbols).split() if self.characters else symbols)


def padded(rows: Sequence[Sequence[int]]) -> torch.Tensor:
    width = max(1, *map(len, rows))
    return torch.tensor([[*row, *[PAD] * (width - len(row))] for row in rows])


def _spell(tokens: Tokens) -> list[str]:
    """A placeholder stays one symbol."""
    return [s for token in tokens for s in (" ", *([token] if is_placeholder(token) else token))][
        1:
    ]
