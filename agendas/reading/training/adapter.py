"""Training the judge: low-rank adapters in DeBERTa's upper layers, and a head on top.

The lower layers stay frozen, so their output is computed once, in eight bits as at run time.
"""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from agendas.reading.deberta import LOWER, UPPER, WIDTH, Checkpoint, PairTokenizer, Stack
from agendas.reading.inference import Floats
from agendas.reading.training import Track
from agendas.reading.training.layers import AdaptedLayer

UNKNOWN = -1
_RANK = 16
_BATCH = 12
_HEAD_HASTE = 3  # the head starts from almost nothing
_WARM_UP = 0.03
_LEARNT_LOSS = 0.25


@dataclass(frozen=True)
class Lesson:
    premise: str
    hypothesis: str
    direction: int = UNKNOWN  # a position in `Verdict`
    about: int = UNKNOWN


class UpperLayers(nn.Module):
    def __init__(self, start: Mapping[str, Floats] | None) -> None:
        """From the weights of an earlier training, or else from the pretrained model alone."""
        super().__init__()
        checkpoint = Checkpoint()
        self.layers = nn.ModuleDict({str(n): AdaptedLayer(checkpoint, n, _RANK) for n in UPPER})
        self.pooler = tuple(map(torch.from_numpy, checkpoint.pair("pooler.dense")))
        self.head = nn.Linear(WIDTH, 4)  # good, bad, unclear; about
        with torch.no_grad():
            entails, does_not = torch.from_numpy(checkpoint.tensor("classifier.weight"))
            self.head.weight.zero_()
            self.head.weight[:2] = 0.25 * torch.stack([entails - does_not, does_not - entails])
            self.head.bias[:] = torch.tensor([1.5, -1.5, 0, 0])  # it seldom entails "good"
            for name, (parameter, scale) in self._saved().items():
                if start:
                    parameter[:] = torch.tensor(start[name], dtype=torch.float32) / scale

    def forward(self, states: Sequence[Tensor]) -> Tensor:
        x = nn.utils.rnn.pad_sequence(list(states), batch_first=True).float()
        padding = torch.arange(x.shape[1]) >= torch.tensor([len(s) for s in states])[:, None]
        for number, layer in self.layers.items():
            x = layer(x, padding, outputs=1 if int(number) == UPPER[-1] else None)
        logits: Tensor = self.head(functional.gelu(functional.linear(x[:, 0], *self.pooler)))
        return logits

    def export(self) -> dict[str, Floats]:
        return {name: (p * scale).detach().numpy() for name, (p, scale) in self._saved().items()}

    def _saved(self) -> dict[str, tuple[Tensor, float]]:
        saved: dict[str, tuple[Tensor, float]] = {}
        for path, parameter in self.named_parameters():
            owner = self.get_submodule(path.rpartition(".")[0])
            name = path.removeprefix("layers.").replace("projections.", "")
            saved[name] = parameter, getattr(owner, "scale", 1.0) if name.endswith(".up") else 1.0
        return saved


def lower_states(lessons: Sequence[Lesson], track: Track) -> list[Tensor]:
    tokenizer, checkpoint = PairTokenizer(), Checkpoint()
    lower = Stack(checkpoint, LOWER, {})
    pairs = [tokenizer.encode(lesson.premise, lesson.hypothesis) for lesson in lessons]
    steps = track(range(len(pairs)), "Encoding the examples")
    return [torch.from_numpy(lower.run(checkpoint.embed(pairs[n]))).half() for n in steps]


def train_adapter(
    model: UpperLayers,
    lessons: Sequence[Lesson],
    states: Sequence[Tensor],
    epochs: int,
    learning_rate: float,
    rng: random.Random,
    track: Track,
) -> None:
    answers = torch.tensor([(lesson.direction, lesson.about) for lesson in lessons])
    last_loss = torch.full((len(lessons),), torch.inf)
    groups = [{"params": part.parameters()} for part in (model.layers, model.head)]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98))
    for epoch in range(epochs):
        # Most of what is already learnt is skipped, to spend the time on what is not.
        due = [n for n, loss in enumerate(last_loss) if loss > _LEARNT_LOSS or rng.random() < 0.4]
        due.sort(key=lambda n: len(states[n]) + rng.uniform(0, 6))  # little padding
        batches = [due[n : n + _BATCH] for n in range(0, len(due), _BATCH)]
        rng.shuffle(batches)
        for step in track(range(len(batches)), f"Training, pass {epoch + 1} of {epochs}"):
            batch, done = batches[step], (epoch + (step + 0.5) / len(batches)) / epochs
            for group, haste in zip(optimiser.param_groups, (1, _HEAD_HASTE), strict=True):
                group["lr"] = haste * learning_rate * min(done / _WARM_UP, 1 - done)
            losses = _losses(model([states[n] for n in batch]), answers[batch])
            last_loss[batch] = losses.detach()
            optimiser.zero_grad()
            torch.autograd.backward(losses.mean())
            nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()


def _losses(logits: Tensor, answers: Tensor) -> Tensor:
    direction = functional.cross_entropy(
        logits[:, :3], answers[:, 0], ignore_index=UNKNOWN, reduction="none"
    )
    about = functional.binary_cross_entropy_with_logits(
        logits[:, 3], answers[:, 1].float(), reduction="none"
    )
    return direction + about * (answers[:, 1] != UNKNOWN)
