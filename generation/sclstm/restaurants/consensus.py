"""The plain style's targets: for each MR, the wording that most people would share.

A small network predicts which n-grams people use for an MR. A search then finds the phrasebook's
plain text with the highest expected BLEU, and the SC-LSTM learns to write it.
"""

import heapq
import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import combinations, permutations

import torch
from torch import Tensor, nn

from generation.meaning import Slot
from generation.sclstm.restaurants.patterns import GUARD
from generation.sclstm.restaurants.phrasebook import Phrasebook
from generation.sclstm.text import Tokens
from generation.sclstm.vocabulary import padded

Gram = tuple[Tokens, int]
"""An n-gram and which occurrence of it this is, since BLEU clips repeats."""

_MIN_COUNT = 40
_REFERENCES = 6
_TYPICAL_PRECISION = (0.93, 0.8, 0.65, 0.52)
_WORD_COST = 3.8  # 4 would ignore BLEU's brevity penalty
# How many of BLEU's tokens a placeholder typically stands for.
_WIDTHS = {"<name>": 2, "<near>": 2, "<price:range>": 3}
_WIDTHS |= {f"<rating:{level}>": 4 for level in ("top", "middle", "bottom")}
_SPLITS_TRIED = 8
_WORDINGS_TRIED = 4


class Consensus:
    def __init__(self, mrs: Sequence[tuple[Collection[str], Sequence[Tokens]]]) -> None:
        """Learn from each MR's cues (its features, say) and references."""
        grams = [dict.fromkeys(gram for text in texts for gram in _grams(text)) for _, texts in mrs]
        counts = Counter(gram for used in grams for gram in used)
        common = [gram for gram, count in counts.items() if count >= _MIN_COUNT]
        # Number 0 is for padding, and is worth nothing.
        self._numbers = {gram: number for number, gram in enumerate(common, 1)}
        self._worth = torch.tensor([0, *(1 / _TYPICAL_PRECISION[len(g) - 1] for g, _ in common)])
        self._cues = sorted({cue for cues, _ in mrs for cue in cues})
        self._network = nn.Sequential(
            nn.Linear(len(self._cues) + 1, 64), nn.ReLU(), nn.Linear(64, len(self._worth))
        )
        used = [[self._numbers[gram] for gram in text if gram in self._numbers] for text in grams]
        self._fit(torch.stack([self._vector(cues, len(texts)) for cues, texts in mrs]), used)

    def numbers(self, tokens: Tokens) -> list[int]:
        return [self._numbers[gram] for gram in _grams(tokens) if gram in self._numbers]

    @torch.no_grad()
    def gains(self, cues: Collection[str]) -> Tensor:
        """What each n-gram adds to the corpus's log BLEU, to first order."""
        return torch.sigmoid(self._network(self._vector(cues, _REFERENCES))) * self._worth

    def _vector(self, cues: Collection[str], references: int) -> Tensor:
        flags = [float(cue in cues) for cue in self._cues]
        return torch.tensor([*flags, math.log(references / _REFERENCES)])

    def _fit(self, inputs: Tensor, used: list[list[int]]) -> None:
        optimiser = torch.optim.Adam(self._network.parameters())
        nn.init.constant_(self._network.get_parameter("2.bias"), -3)
        for rate in [0.01] * 10 + [0.002] * 2:
            optimiser.param_groups[0]["lr"] = rate
            for batch in torch.split(torch.randperm(len(inputs)), 64):
                targets = torch.zeros(len(batch), len(self._worth))
                for row, index in enumerate(batch.tolist()):
                    targets[row, used[index]] = 1
                optimiser.zero_grad()
                logits = self._network(inputs[batch])
                torch.autograd.backward(logits, (logits.sigmoid() - targets) / len(batch))
                optimiser.step()


class PlainSearch:
    """Scores every sentence alone, then the best ways to split the facts as whole texts."""

    def __init__(self, phrasebook: Phrasebook, consensus: Consensus) -> None:
        self._phrasebook = phrasebook
        self._consensus = consensus
        self._sentences = lru_cache(maxsize=None)(self._sentences_saying)
        self._numbers = lru_cache(maxsize=100_000)(consensus.numbers)

    def best(self, slots: Collection[Slot], cues: Collection[str]) -> Tokens | None:
        gains = self._consensus.gains(cues)
        gain_of = gains.tolist()
        features = sorted(slot.feature for slot in slots)
        has_kind = any(slot.attribute == "kind" for slot in slots)
        wordings: dict[frozenset[str], tuple[float, list[Tokens]]] = {}
        for size in range(1, len(features) + 1):
            for said in map(frozenset, combinations(features, size)):
                if found := self._sentences(said, has_kind):
                    texts, grams, costs = found
                    top = (gains[grams].sum(1) - costs).topk(min(_WORDINGS_TRIED, len(texts)))
                    wordings[said] = top.values[0].item(), [texts[i] for i in top.indices.tolist()]

        def score(sentences: Sequence[Tokens]) -> float:
            text = sum(sentences, ())
            return float(sum(gain_of[number] for number in self._numbers(text))) - _cost(text)

        results = []
        for count in (1, 2, 3, 4):
            splits = _splits(frozenset(["name"]), frozenset(features), count, wordings)
            for split in heapq.nlargest(
                _SPLITS_TRIED, splits, key=lambda parts: sum(wordings[p][0] for p in parts)
            ):
                options = [wordings[part][1] for part in split]
                text = [sentences[0] for sentences in options]
                for i, sentences in enumerate(options):
                    text = max(([*text[:i], s, *text[i + 1 :]] for s in sentences), key=score)
                results += [[text[0], *order] for order in permutations(text[1:])]
            if results and count == 3:
                break
        ranked = (sum(text, ()) for text in sorted(results, key=score, reverse=True))
        return next((text for text in ranked if not GUARD.faults(slots, text)), None)

    def _sentences_saying(
        self, features: frozenset[str], has_kind: bool
    ) -> tuple[list[Tokens], Tensor, Tensor] | None:
        rule = "PLAIN_OPENING" if "name" in features else "PLAIN_FOLLOW_UP"
        texts = self._phrasebook.all_wordings(rule, features, ["kind"] if has_kind else [])
        if not texts:
            return None
        grams = padded([self._consensus.numbers(text) for text in texts]).int()
        return texts, grams, torch.tensor([_cost(text) for text in texts])


def _splits(
    first: frozenset[str], features: frozenset[str], count: int, parts: Collection[frozenset[str]]
) -> Iterator[list[frozenset[str]]]:
    """The ways to divide features among `count` parts, starting with one that has `first`."""
    if count == 1:
        if features in parts:
            yield [features]
        return
    parts = dict.fromkeys(part for part in parts if part <= features)
    for part in parts:
        if first <= part < features:
            rest = features - part
            for later in _splits(frozenset([min(rest)]), rest, count - 1, parts):
                yield [part, *later]


def _cost(tokens: Tokens) -> float:
    return _WORD_COST * sum(_WIDTHS.get(token, 1) for token in tokens)


def _grams(tokens: Tokens) -> Iterator[Gram]:
    words = tuple(token + "'" * i for token in tokens for i in range(_WIDTHS.get(token, 1)))
    seen: dict[Tokens, int] = {}
    for n in range(1, 5):
        for start in range(len(words) - n + 1):
            gram = words[start : start + n]
            seen[gram] = seen.get(gram, 0) + 1
            yield gram, seen[gram]
