"""The semantically conditioned LSTM cell of Wen et al. (2015), as in section 4.1 of the paper."""

from typing import NamedTuple

import torch
from torch import Tensor, nn


class State(NamedTuple):
    hidden: Tensor  # (batch, units)
    memory: Tensor  # (batch, units)
    meaning: Tensor  # (batch, features): what is still to be said, the paper's d


class ReadingGate(nn.Module):
    """Ticks off the MR as it is said, and shows the cell what is left."""

    def __init__(self, features: int, units: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(features, units) * 0.05)

    def read(self, gate: Tensor, meaning: Tensor) -> tuple[Tensor, Tensor]:
        meaning = gate * meaning
        return meaning, torch.tanh(meaning @ self.weight)


class SCLSTMCell(nn.Module):
    def __init__(self, inputs: int, units: int, features: int) -> None:
        super().__init__()
        self.sizes = [units, units, units, features]
        self.from_input = nn.Linear(inputs, 4 * units + features)
        self.from_hidden = nn.Parameter(torch.randn(units, 4 * units + features) * 0.5 / units**0.5)
        self.reading_gate = ReadingGate(features, units)
        with torch.no_grad():
            # The reading gate starts nearly open, or the MR would fade within a few words.
            self.from_input.bias[3 * units : 3 * units + features] = 3

    def start(self, meaning: Tensor) -> State:
        zeros = meaning.new_zeros(len(meaning), self.sizes[0])
        return State(zeros, zeros, meaning)

    def step(self, projected_input: Tensor, state: State) -> State:
        """`projected_input` is `from_input` of the last symbol, which callers compute in bulk."""
        logits = torch.addmm(projected_input, state.hidden, self.from_hidden)
        gates, candidate = logits.split_with_sizes([sum(self.sizes), self.sizes[0]], dim=1)
        input_gate, forget_gate, output_gate, reading = gates.sigmoid().split_with_sizes(
            self.sizes, dim=1
        )
        meaning, reminder = self.reading_gate.read(reading, state.meaning)
        memory = reminder.addcmul(input_gate, candidate.tanh()).addcmul(forget_gate, state.memory)
        return State(output_gate * memory.tanh(), memory, meaning)
