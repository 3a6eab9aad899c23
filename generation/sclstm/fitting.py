"""The training loop that all of a model's networks share."""

import copy
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

Report = Callable[[str, int, int], None]
"""Told a stage's name, the steps done and the steps in all."""

_LEARNING_RATE = 0.006
_HELD_OUT = 0.02


@dataclass(frozen=True)
class Trainer:
    optimiser: str
    batch: int
    seed: int
    checkpoints: Path
    """A folder for these data and settings alone, written after each epoch and resumed from."""
    report: Report

    def fit(
        self,
        stage: str,
        network: nn.Module,
        loss: Callable[[Tensor], Tensor],
        lengths: Sequence[int],
        epochs: int,
    ) -> None:
        """`loss` takes example numbers. The epoch that does best on held-out examples is kept."""
        torch.manual_seed(self.seed)
        sizes = torch.tensor(lengths)
        shuffled = torch.randperm(len(lengths))
        held_out, examples = shuffled.tensor_split([math.ceil(_HELD_OUT * len(lengths))])
        optimiser: torch.optim.Optimizer
        if self.optimiser == "adadelta":
            optimiser = torch.optim.Adadelta(network.parameters())
        else:
            optimiser = torch.optim.Adam(network.parameters(), betas=(0.9, 0.98), fused=True)
        checkpoint = self.checkpoints / f"{stage}.pt"
        done, best_loss, best = 0, math.inf, network.state_dict()
        if checkpoint.exists():
            done, best_loss, best, weights, moments = torch.load(checkpoint, map_location="cpu")
            network.load_state_dict(weights)
            optimiser.load_state_dict(moments)
        for epoch in range(done, epochs):
            torch.manual_seed(self.seed + 1 + epoch)
            batches = self._batches(examples, sizes)
            steps = epochs * len(batches)
            network.train()
            for step, batch in enumerate(batches, epoch * len(batches) + 1):
                if self.optimiser == "adam":
                    share = min(20 * step / steps, 1, 1.5 * (1.01 - step / steps))
                    optimiser.param_groups[0]["lr"] = _LEARNING_RATE * share
                optimiser.zero_grad()
                torch.autograd.backward(loss(batch))
                nn.utils.clip_grad_norm_(network.parameters(), 5)
                optimiser.step()
                self.report(stage, step, steps)
            network.eval()
            with torch.no_grad():
                held_loss = sum(len(b) * float(loss(b)) for b in self._batches(held_out, sizes))
            if held_loss < best_loss:
                best_loss, best = held_loss, copy.deepcopy(network.state_dict())
            state = (epoch + 1, best_loss, best, network.state_dict(), optimiser.state_dict())
            torch.save(state, checkpoint.with_suffix(".new"))
            checkpoint.with_suffix(".new").replace(checkpoint)
        network.load_state_dict(best)

    def _batches(self, examples: Tensor, sizes: Tensor) -> list[Tensor]:
        """Texts of about one length go together, which saves padding."""
        jittered = sizes[examples] + 4 * torch.rand(len(examples))
        batches = torch.split(examples[jittered.argsort()], self.batch)
        return [batches[index] for index in torch.randperm(len(batches)).tolist()]
