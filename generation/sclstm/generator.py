"""The generator: the cell unrolled, for training and for decoding."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from generation.sclstm.cell import SCLSTMCell, State
from generation.sclstm.settings import Settings
from generation.sclstm.vocabulary import EDGE, PAD, UNKNOWN

# The weights of the penalty for reading much at once, from Wen et al. (2015).
ETA, XI = 1e-4, 100.0
_MAX_WORDS, _MAX_CHARACTERS = 90, 450


class Generator(nn.Module):
    def __init__(self, symbols: int, features: int, settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        if settings.embedding:
            self.embedding = nn.Parameter(torch.randn(symbols, settings.embedding))
        else:
            self.embedding = nn.Parameter(torch.eye(symbols), requires_grad=False)
        self.cell = SCLSTMCell(self.embedding.shape[1], settings.hidden, features)
        self.output = nn.Linear(settings.hidden, symbols)
        self._projections: Tensor | None = None

    def loss(self, meaning: Tensor, symbols: Tensor) -> Tensor:
        """Cross-entropy and both penalties, a text. `symbols` run from EDGE to EDGE, padded."""
        self._projections = None
        inputs, targets = symbols[:, :-1].T, symbols[:, 1:].T  # (time, batch)
        state = self.cell.start(meaning)
        projected = functional.embedding(inputs, self.cell.from_input(self.embedding))
        # One mask for all of a text's steps (Gal and Ghahramani, 2016).
        keep = functional.dropout(
            torch.ones_like(state.hidden), self.settings.dropout, self.training
        )
        hiddens, meanings = [], [meaning]
        for step_input in projected:
            state = self.cell.step(step_input, state)
            if self.settings.dropout:
                state = state._replace(hidden=state.hidden * keep)
            hiddens.append(state.hidden)
            meanings.append(state.meaning)
        is_real = targets != PAD
        logits = self.output(torch.stack(hiddens)[is_real])
        cross_entropy = functional.cross_entropy(logits, targets[is_real], reduction="sum")
        return (cross_entropy + reading_penalties(torch.stack(meanings), is_real)) / len(meaning)

    @torch.inference_mode()
    def decode(self, meaning: Tensor, temperature: float, seed: int) -> list[list[int]]:
        """One text for each row of `meaning`, all in one batch. Temperature 0 is greedy."""
        if self._projections is None:
            self._projections = self.cell.from_input(self.embedding)
        steps = _MAX_CHARACTERS if self.settings.characters else _MAX_WORDS
        random = torch.Generator().manual_seed(seed)
        weight, bias = self.output.weight.T, self.output.bias.clone()
        bias[[PAD, UNKNOWN]] = -torch.inf
        texts: list[list[int]] = [[] for _ in range(len(meaning))]
        writing = texts
        state = self.cell.start(meaning)
        projected = self._projections[EDGE].expand(len(meaning), -1)
        for step in range(steps):
            state = self.cell.step(projected, state)
            logits = torch.addmm(bias, state.hidden, weight)
            chosen = sample(logits, temperature, random)
            if self.settings.soft_input:
                leaning = logits.scatter(1, chosen[:, None], logits.amax(1, keepdim=True) + 1)
                projected = (leaning / (0.3 * 0.9 ** min(step, 20))).softmax(1) @ self._projections
            else:
                projected = self._projections.index_select(0, chosen)
            symbols = chosen.tolist()
            if EDGE in symbols:
                rows = [row for row, symbol in enumerate(symbols) if symbol != EDGE]
                if not rows:
                    break
                writing, symbols = [writing[row] for row in rows], [symbols[row] for row in rows]
                index = torch.tensor(rows)
                state, projected = State(*(part[index] for part in state)), projected[index]
            for text, symbol in zip(writing, symbols, strict=True):
                text.append(symbol)
        return texts


def reading_penalties(meanings: Tensor, is_real: Tensor) -> Tensor:
    """What is left unsaid at the end, plus the cost of each step's reading.

    `meanings` is (time + 1, batch, features) and `is_real` (time, batch).
    """
    last = meanings[is_real.sum(0), torch.arange(meanings.shape[1])]
    read = torch.linalg.vector_norm(meanings.diff(dim=0), dim=2)[is_real]
    penalty: Tensor = torch.linalg.vector_norm(last, dim=1).sum() + (ETA * XI**read).sum()
    return penalty


def sample(logits: Tensor, temperature: float, random: torch.Generator) -> Tensor:
    """One index a row. Several times quicker than `torch.multinomial`."""
    if temperature == 0:
        return logits.argmax(1)
    totals = (logits if temperature == 1 else logits / temperature).softmax(1).cumsum(1)
    # Scaled by the last total, so that rounding never picks past the last possible index.
    point = (1 - torch.rand(len(logits), 1, generator=random)) * totals[:, -1:]
    return torch.searchsorted(totals, point).view(-1)
