"""DeBERTa's layers in PyTorch, with low-rank adapters (Hu et al., 2021), for training."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from agendas.reading.deberta import EPSILON, HEADS, MOST_TOKENS, PROJECTIONS, WIDTH, Checkpoint

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
# Where the hardware has sixteen-bit products they are several times quicker, and elsewhere slower.
IN_SIXTEEN_BITS = DEVICE == "cuda" or torch.cpu.get_capabilities().get("avx512_bf16", False)
_DROPOUT = 0.1


class AdaptedProjection(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor, rank: int) -> None:
        super().__init__()
        self.weight, self.bias = weight, bias  # frozen
        self.down = nn.Parameter(torch.randn(rank, weight.shape[1]) / weight.shape[1] ** 0.5)
        self.up = nn.Parameter(torch.zeros(weight.shape[0], rank))
        self.scale = float(weight.std()) * 20  # one learning rate then suits every projection

    def forward(self, x: Tensor) -> Tensor:
        adapted = x @ self.down.T @ (self.up.T * self.scale)
        return functional.linear(x, self.weight, self.bias) + adapted


class AdaptedLayer(nn.Module):
    """The same computation as the ONNX layer in `deberta.py`, for a padded batch."""

    def __init__(self, checkpoint: Checkpoint, number: int, rank: int) -> None:
        super().__init__()
        self.frozen = {
            k: torch.from_numpy(v).to(DEVICE) for k, v in checkpoint.layer(number).items()
        }
        self.projections = nn.ModuleDict(
            {name: AdaptedProjection(*self._pair(name), rank) for name in PROJECTIONS}
        )
        self.dropout = nn.Dropout(_DROPOUT)

    def forward(self, x: Tensor, padding: Tensor, outputs: int | None = None) -> Tensor:
        """x: batch × tokens × WIDTH. Only the first `outputs` tokens are carried on."""
        project, kept = self.projections, x[:, :outputs]
        query, key, value = (
            project[name](states).unflatten(2, (HEADS, -1)).transpose(1, 2)
            for name, states in (("query", kept), ("key", x), ("value", x))
        )  # batch × HEADS × tokens × 64
        scores = query @ key.mT + self._by_position("query", query, x.shape[1])
        scores = scores + self._by_position("key", key, kept.shape[1]).mT
        attention = scores.masked_fill(padding[:, None, None], -torch.inf).softmax(-1)
        joined = (attention @ value).transpose(1, 2).flatten(2)
        mixed = self._norm("norm1", kept + self.dropout(project["mix"](joined)))
        active = functional.gelu(project["widen"](mixed))
        return self._norm("norm2", mixed + self.dropout(project["narrow"](active)))

    def _by_position(self, side: str, heads: Tensor, columns: int) -> Tensor:
        rows = heads.shape[2]
        near = self.frozen[f"{side}_positions"][..., MOST_TOKENS - rows : MOST_TOKENS + columns]
        shifted = (heads @ near).flatten(2)[..., rows:]
        return torch.unflatten(shifted, 2, (rows, -1))[..., :columns]

    def _norm(self, name: str, x: Tensor) -> Tensor:
        return functional.layer_norm(x, (WIDTH,), *self._pair(name), EPSILON)

    def _pair(self, name: str) -> tuple[Tensor, Tensor]:
        return self.frozen[f"{name}_weight"], self.frozen[f"{name}_bias"]
