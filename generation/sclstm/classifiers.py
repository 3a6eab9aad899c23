"""The semantic classifiers: for each attribute, a CNN that tells which value a text says."""

from collections.abc import Iterable, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from generation.meaning import Slot
from generation.sclstm.vocabulary import PAD

_EMBEDDING = 32


class SemanticClassifiers(nn.Module):
    """Two layers of kernels of length 3. Grouped convolutions run all the CNNs at once."""

    possible: Tensor

    def __init__(self, features: Sequence[str], words: int, kernels: int) -> None:
        super().__init__()
        self.classes: dict[str, list[str]] = {}
        """Each attribute's features. Class 0, the empty string, is that it goes unsaid."""
        for feature in features:
            self.classes.setdefault(feature.partition(":")[0], [""]).append(feature)
        count, widest = len(self.classes), max(map(len, self.classes.values()))
        self.embedding = nn.Parameter(torch.randn(words, _EMBEDDING))
        self.first = nn.Conv1d(_EMBEDDING, count * kernels, 3, padding=1)
        self.second = nn.Conv1d(count * kernels, count * kernels, 3, padding=1, groups=count)
        self.output = nn.Conv1d(count * kernels, count * widest, 1, groups=count)
        possible = [[i < len(values) for i in range(widest)] for values in self.classes.values()]
        self.register_buffer("possible", torch.tensor(possible), persistent=False)

    def logits(self, words: Tensor) -> Tensor:
        is_real = (words != PAD)[:, None]  # (batch, 1, time)
        layer = functional.embedding(words, self.embedding).transpose(1, 2) * is_real
        layer = self.first(layer).relu() * is_real
        layer = self.second(layer).relu() * is_real
        logits: Tensor = self.output(layer.amax(2, keepdim=True))
        # (batch, attributes, classes)
        return logits.view(len(words), *self.possible.shape).masked_fill(~self.possible, -torch.inf)

    def loss(self, labels: Tensor, words: Tensor) -> Tensor:
        return functional.cross_entropy(self.logits(words).transpose(1, 2), labels)

    @torch.inference_mode()
    def predict(self, words: Tensor) -> list[list[int]]:
        parts = torch.split(words, 256)
        return [row for part in parts for row in self.logits(part).argmax(2).tolist()]

    def labels(self, slots: Iterable[Slot]) -> list[int]:
        said = {slot.attribute: slot.feature for slot in slots}
        return [
            values.index(said[attribute]) if said.get(attribute) in values else 0
            for attribute, values in self.classes.items()
        ]
