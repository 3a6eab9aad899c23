"""The sizes and training recipes of a model."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal


@dataclass(frozen=True)
class Settings:
    characters: bool = False
    """Whether the generator writes characters, as in the paper, or words."""
    embedding: int = 64
    """0 gives one-hot inputs."""
    hidden: int = 224
    kernels: int = 32
    """In each layer of each attribute's classifier."""
    dropout: float = 0.3
    optimiser: Literal["adam", "adadelta"] = "adam"
    epochs: int = 20
    classifier_epochs: int = 8
    planner_epochs: int = 8
    """With 0, controls are drawn uniformly at random, as in the paper."""
    batch: int = 64
    opener_count: int = 60
    """How often a word must open a sentence to become a control: the paper's t."""
    candidates: int = 16
    """How many texts the first round of over-generation writes."""
    temperature: float = 0.6
    soft_input: bool = False
    """Whether decoding feeds back a softmax of falling temperature (Hu et al., 2017)."""


class Preset(StrEnum):
    DEFAULT = "default"
    RESTAURANTS = "restaurants"
    PAPER = "paper"


PRESETS = {
    Preset.DEFAULT: Settings(),
    Preset.RESTAURANTS: Settings(
        dropout=0,
        epochs=5,
        classifier_epochs=1,
        planner_epochs=3,
        batch=96,
        opener_count=20,
        candidates=6,
        temperature=1,
    ),
    Preset.PAPER: Settings(
        characters=True,
        embedding=0,
        hidden=1024,
        kernels=256,
        optimiser="adadelta",
        planner_epochs=0,
        candidates=1000,
        soft_input=True,
    ),
}
