"""A trained model and its folder: `config.json` and `weights.safetensors`."""

import json
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import safetensors.torch
import torch
from torch import Tensor, nn

from generation.errors import GenerationError
from generation.meaning import Slot
from generation.sclstm.classifiers import SemanticClassifiers
from generation.sclstm.controls import ControlSet
from generation.sclstm.domain import Domain
from generation.sclstm.examples import common_nouns
from generation.sclstm.generator import Generator
from generation.sclstm.phrasing import Phrasing
from generation.sclstm.planner import Planner
from generation.sclstm.restaurants.patterns import GUARD
from generation.sclstm.settings import Settings
from generation.sclstm.vocabulary import Vocabulary

BUNDLED = Path(__file__).parent / "restaurants" / "model"


@dataclass(frozen=True)
class Config:
    settings: Settings
    domain: Domain | None
    """None for restaurants, whose wording and guard are code."""
    features: list[str]
    nouns: list[str]
    """The `common_nouns` of the plain training texts. Empty if there were none."""
    controls: ControlSet
    symbols: list[str]
    """The generator's vocabulary."""
    words: list[str]
    """The classifiers' vocabulary."""


class Model(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config = config
        self.guard = config.domain.guard() if config.domain else GUARD
        self.symbols = Vocabulary(config.symbols, config.settings.characters)
        self.words = Vocabulary(config.words)
        self.planner = Planner(config.features, config.controls)
        meaning_size = len(config.features) + 1 + len(config.nouns) + len(self.planner.numbers)
        self.generator = Generator(len(self.symbols), meaning_size, config.settings)
        self.classifiers = SemanticClassifiers(
            config.features, len(self.words), config.settings.kernels
        )
        self.phrasing = Phrasing(self.words, {}, [])

    def feature_vectors(self, mrs: Iterable[Collection[str]]) -> Tensor:
        return torch.tensor([[float(f in mr) for f in self.config.features] for mr in mrs])

    def plain_vector(self, slots: Iterable[Slot], plain: bool) -> list[float]:
        nouns = common_nouns(slots) if plain else []
        return [float(plain), *(float(noun in nouns) for noun in self.config.nouns)]

    def meaning(self, features: Tensor, plain: Tensor, plans: Tensor) -> Tensor:
        """The paper's d0: the MR, then the plain style's vector, then the controls."""
        return torch.cat([features, plain, self.planner.one_hot(plans)], dim=1)

    def save(self, folder: Path) -> None:
        tensors = {name: tensor.cpu().half() for name, tensor in self.state_dict().items()}
        tensors |= self.phrasing.tensors()
        (folder / "weights.safetensors").write_bytes(safetensors.torch.save(tensors))
        config = json.dumps(asdict(self.config), ensure_ascii=False)
        (folder / "config.json").write_text(config + "\n", encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            fields = json.loads((folder / "config.json").read_text(encoding="utf-8"))
            fields["settings"] = Settings(**fields["settings"])
            fields["controls"] = ControlSet(**fields["controls"])
            fields["domain"] = fields["domain"] and Domain(**fields["domain"])
            model = cls(Config(**fields))
            tensors = safetensors.torch.load_file(folder / "weights.safetensors")
            model.phrasing = Phrasing.from_tensors(model.words, tensors)
            model.load_state_dict(tensors)
        except (
            OSError,
            ValueError,
            KeyError,
            TypeError,
            RuntimeError,
            safetensors.SafetensorError,
        ) as error:
            raise GenerationError(
                f"{folder} holds no model from `kibitz train descriptions`: {error}"
            ) from error
        return model.eval()
