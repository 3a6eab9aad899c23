"""Draws controls that fit the MR and each other, so that a few candidates replace 1,000.

Each control is predicted from the MR and the controls before it (a NADE: Larochelle and Murray,
2011). Untrained, it draws uniformly, as the paper does.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from generation.sclstm.controls import OTHER, ControlSet, Plan, form_control
from generation.sclstm.generator import sample

_HIDDEN = 96
UNSET = -1


class Planner(nn.Module):
    """Plans are tensors (batch, controls) of option numbers, counted across all controls."""

    offered: Tensor

    def __init__(self, features: Sequence[str], controls: ControlSet) -> None:
        super().__init__()
        self.controls = list(controls.options)
        pairs = [(name, option) for name, options in controls.options.items() for option in options]
        self.numbers = {pair: number for number, pair in enumerate(pairs)}
        self.sizes = [len(options) for options in controls.options.values()]
        self.from_features = nn.Linear(len(features), _HIDDEN)
        # The last row is for UNSET.
        self.from_options = nn.Parameter(torch.randn(len(pairs) + 1, _HIDDEN) * 0.1)
        self.output = nn.Linear(_HIDDEN, len(pairs))
        nn.init.zeros_(self.output.weight)
        nn.init.zeros_(self.output.bias)
        # Which options each feature makes possible.
        offered = torch.tensor([not name.startswith("form") for name, _ in pairs])
        offered = offered.repeat(len(features), 1)
        for row, feature in enumerate(features):
            if terms := controls.formulations.get(feature):
                offered[row, [self.numbers[form_control(feature), t] for t in (OTHER, *terms)]] = 1
        self.register_buffer("offered", offered.float(), persistent=False)

    def encode(self, plan: Plan) -> list[int]:
        return [self.numbers[name, plan[name]] if name in plan else UNSET for name in self.controls]

    def loss(self, features: Tensor, plans: Tensor) -> Tensor:
        hidden, total, start = self.from_features(features), features.new_zeros(()), 0
        for chosen, (weight, bias) in zip(plans.T, self._heads(), strict=True):
            logits = functional.linear(hidden.relu(), weight, bias)
            targets = torch.where(chosen == UNSET, UNSET, chosen - start)
            total += functional.cross_entropy(logits, targets, ignore_index=UNSET, reduction="sum")
            hidden, start = hidden + self.from_options[chosen], start + len(bias)
        return total / len(features)

    @torch.inference_mode()
    def draw(self, features: Tensor, fixed: Tensor, seed: int) -> Tensor:
        """Complete the `fixed` plans."""
        random = torch.Generator().manual_seed(seed)
        offered = features @ self.offered > 0
        masks = torch.where(offered, 0, -1e9).split_with_sizes(self.sizes, dim=1)
        hidden, plans, start = self.from_features(features), [], 0
        for given, mask, (weight, bias) in zip(fixed.T, masks, self._heads(), strict=True):
            drawn = sample(torch.addmm(mask + bias, hidden.relu(), weight.T), 1, random) + start
            drawn = drawn.where(offered.gather(1, drawn[:, None])[:, 0], UNSET)
            plans.append(drawn.where(given == UNSET, given))
            hidden, start = hidden + self.from_options[plans[-1]], start + len(bias)
        return torch.stack(plans, dim=1)

    def one_hot(self, plans: Tensor) -> Tensor:
        vectors = torch.zeros(len(plans), len(self.numbers) + 1, device=plans.device)
        return vectors.scatter_(1, plans + 1, 1)[:, 1:]

    def _heads(self) -> list[tuple[Tensor, Tensor]]:
        weights, biases = (
            self.output.weight.split_with_sizes(self.sizes),
            self.output.bias.split_with_sizes(self.sizes),
        )
        return list(zip(weights, biases, strict=True))
