"""Training the judge: low-rank adapters in DeBERTa's layers, and its heads on top."""

import random
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from agendas.reading.deberta import EPSILON, LAYERS, WIDTH, Checkpoint, PairTokenizer
from agendas.reading.inference import Floats
from agendas.reading.judge import HEAD_NAMES, HEAD_SIZES, Verdict
from agendas.reading.training import Track
from agendas.reading.training.layers import DEVICE, IN_SIXTEEN_BITS, AdaptedLayer

RANK = 16
_HEAD_HASTE = 3  # the heads start from almost nothing
_WARM_UP = 0.04
_UNKNOWN = -1
_SMOOTHING = 0.03  # the labels are a model's, and some are arguable


class Lesson(NamedTuple):
    premise: str
    hypothesis: str
    answers: dict[str, int]  # by field of `Verdict`, where known


class Schedule(NamedTuple):
    epochs: int
    batch: int
    learning_rate: float


class Network(nn.Module):
    def __init__(self, start: Mapping[str, Floats] | None = None) -> None:
        """From the weights of an earlier training, or else from the pretrained model alone."""
        super().__init__()
        checkpoint, self._tokenizer = Checkpoint(), PairTokenizer()

        def frozen(*names: str) -> list[Tensor]:
            return [torch.from_numpy(checkpoint.tensor(name)).to(DEVICE) for name in names]

        (self.embeddings,) = frozen("deberta.embeddings.word_embeddings.weight")
        self.norm = frozen(*(f"deberta.embeddings.LayerNorm.{part}" for part in ("weight", "bias")))
        self.layers = nn.ModuleList(AdaptedLayer(checkpoint, n, RANK) for n in LAYERS)
        self.pooler = frozen("pooler.dense.weight", "pooler.dense.bias")
        self.head = nn.Linear(WIDTH, sum(HEAD_SIZES))
        with torch.no_grad():
            entails, does_not = torch.from_numpy(checkpoint.tensor("classifier.weight"))
            self.head.weight[:2] = 0.25 * torch.stack([entails - does_not, does_not - entails])
            self.head.bias[:2] = torch.tensor([1.5, -1.5])  # it seldom entails "good"
            for name, (parameter, scale) in self._saved().items():
                if start:
                    parameter[:] = torch.tensor(start[name], dtype=torch.float32) / scale
        self.to(DEVICE)

    def encode(self, lessons: Sequence[Lesson]) -> list[Tensor]:
        return [torch.tensor(self._tokenizer.encode(*lesson[:2])) for lesson in lessons]

    def forward(self, texts: list[Tensor]) -> Tensor:
        ids = nn.utils.rnn.pad_sequence(texts, batch_first=True).to(DEVICE)  # 0 pads
        with torch.autocast(DEVICE, torch.bfloat16, enabled=IN_SIXTEEN_BITS):
            weight, bias = self.norm
            x = functional.layer_norm(self.embeddings[ids], (WIDTH,), weight, bias, EPSILON)
            for layer in self.layers:
                x = layer(x, ids == 0, outputs=1 if layer is self.layers[-1] else None)
        logits: Tensor = self.head(functional.gelu(functional.linear(x[:, 0], *self.pooler)))
        return logits

    @torch.no_grad()
    def judge(self, lessons: Sequence[Lesson], track: Track) -> list[Verdict]:
        self.eval()
        texts, size = self.encode(lessons), 64
        starts = track(range(0, len(texts), size), "Judging")
        return [Verdict.of(row) for n in starts for row in self(texts[n : n + size]).cpu().numpy()]

    def export(self) -> dict[str, Floats]:
        saved = self._saved().items()
        return {name: (weight * scale).detach().cpu().numpy() for name, (weight, scale) in saved}

    def _saved(self) -> dict[str, tuple[Tensor, float]]:
        saved: dict[str, tuple[Tensor, float]] = {}
        for path, parameter in self.named_parameters():
            owner = self.get_submodule(path.rpartition(".")[0])
            name = path.removeprefix("layers.").replace("projections.", "")
            saved[name] = parameter, getattr(owner, "scale", 1.0) if name.endswith(".up") else 1.0
        return saved


def train_adapter(
    model: Network, lessons: Sequence[Lesson], schedule: Schedule, rng: random.Random, track: Track
) -> None:
    epochs, size, learning_rate = schedule
    texts = model.train().encode(lessons)
    answers = torch.tensor(
        [[lesson.answers.get(head, _UNKNOWN) for head in HEAD_NAMES] for lesson in lessons]
    )
    groups = [{"params": part.parameters()} for part in (model.layers, model.head)]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98))
    for epoch in range(epochs):
        order = sorted(range(len(texts)), key=lambda n: len(texts[n]) + rng.uniform(0, 20))
        batches = [order[n : n + size] for n in range(0, len(order), size)]  # little padding
        rng.shuffle(batches)
        for step in track(range(len(batches)), f"Training, pass {epoch + 1} of {epochs}"):
            batch, done = batches[step], (epoch + (step + 0.5) / len(batches)) / epochs
            for group, haste in zip(optimiser.param_groups, (1, _HEAD_HASTE), strict=True):
                group["lr"] = haste * learning_rate * min(done / _WARM_UP, 1 - done)
            loss = _loss(model([texts[n] for n in batch]), answers[batch].to(DEVICE))
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()


def _loss(logits: Tensor, answers: Tensor) -> Tensor:
    total = logits.new_zeros(())
    for head, answer in zip(torch.split(logits, list(HEAD_SIZES), 1), answers.T, strict=True):
        choices = functional.pad(head, (1, 0)) if head.shape[1] == 1 else head  # "no" is at 0
        total += functional.cross_entropy(
            choices, answer, ignore_index=_UNKNOWN, reduction="sum", label_smoothing=_SMOOTHING
        )
    return total / len(logits)
