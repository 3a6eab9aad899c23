"""From a corpus to a model folder."""

import hashlib
import shutil
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor

from generation.errors import GenerationError
from generation.sclstm.controls import ControlSet
from generation.sclstm.domain import Domain
from generation.sclstm.examples import Corpus, Example, common_nouns
from generation.sclstm.fitting import Report, Trainer
from generation.sclstm.model import Config, Model
from generation.sclstm.phrasing import Phrasing
from generation.sclstm.planner import UNSET
from generation.sclstm.settings import Settings
from generation.sclstm.styles import Style
from generation.sclstm.vocabulary import EDGE, PAD, Vocabulary, padded

_MIN_EXAMPLES = 20
# Each text is shown with one system's controls, so that one network serves all five.
_SYSTEM_SHARES = {
    Style.FULL: 0.7,
    Style.VANILLA: 0.075,
    Style.FIRST_WORD: 0.075,
    Style.FOLLOW_UP: 0.075,
    Style.FORMULATION: 0.075,
}


def train(
    corpus: Corpus,
    domain: Domain | None,
    settings: Settings,
    folder: Path,
    seed: int = 0,
    report: Report = lambda stage, done, total: None,
) -> None:
    """Run again after an interruption, it carries on from the last finished epoch."""
    if len(corpus.models) < _MIN_EXAMPLES:
        raise GenerationError(
            f"Only {len(corpus.models)} texts say what their MRs say. Training needs "
            f"{_MIN_EXAMPLES} at the very least, and a good model some thousands."
        )
    torch.manual_seed(seed)
    everything = [*corpus.models, *corpus.others]
    varied = [example for example in corpus.models if not example.plain]
    config = Config(
        settings,
        domain,
        sorted({feature for example in everything for feature in example.features}),
        sorted({noun for e in corpus.models if e.plain for noun in common_nouns(e.slots)}),
        ControlSet.of(varied, settings.opener_count),
        Vocabulary.of((e.tokens for e in corpus.models), 2, settings.characters).symbols,
        Vocabulary.of((e.tokens for e in everything), 2).symbols,
    )
    model = Model(config).to("cuda" if torch.cuda.is_available() else "cpu")
    model.phrasing = Phrasing.of(
        model.words, [e.tokens for e in corpus.models], [e.tokens for e in corpus.others]
    )
    run = hashlib.sha256(repr((settings, seed, everything)).encode()).hexdigest()[:12]
    trainer = Trainer(
        settings.optimiser, settings.batch, seed, folder / f"checkpoint-{run}", report
    )
    try:
        trainer.checkpoints.mkdir(parents=True, exist_ok=True)
        _fit_planner(model, varied, trainer)
        _fit_classifiers(model, everything, trainer)
        _fit_generator(model, corpus.models, trainer)
        model.save(folder)
    except OSError as error:
        raise GenerationError(f"Cannot write the model to {folder}: {error.strerror}.") from error
    shutil.rmtree(trainer.checkpoints)


def _fit_planner(model: Model, examples: Sequence[Example], trainer: Trainer) -> None:
    features, plans = _features_and_plans(model, examples)

    def loss(rows: Tensor) -> Tensor:
        return model.planner.loss(features[rows], plans[rows])

    epochs = model.config.settings.planner_epochs
    trainer.fit("planner", model.planner, loss, [0] * len(examples), epochs)


def _fit_classifiers(model: Model, examples: Sequence[Example], trainer: Trainer) -> None:
    device = model.generator.embedding.device
    texts = [model.words.encode(example.tokens) for example in examples]
    labels = torch.tensor([model.classifiers.labels(e.slots) for e in examples], device=device)
    words = padded(texts).to(device)

    def loss(rows: Tensor) -> Tensor:
        return model.classifiers.loss(labels[rows], _trimmed(words[rows]))

    epochs = model.config.settings.classifier_epochs
    trainer.fit("classifiers", model.classifiers, loss, [len(text) for text in texts], epochs)


def _fit_generator(model: Model, examples: Sequence[Example], trainer: Trainer) -> None:
    features, plans = _features_and_plans(model, examples)
    device = features.device
    texts = [[EDGE, *model.symbols.encode(example.tokens), EDGE] for example in examples]
    symbols = padded(texts).to(device)
    plain = torch.tensor([model.plain_vector(e.slots, e.plain) for e in examples], device=device)
    uses = [[system.uses(name) for name in model.planner.controls] for system in _SYSTEM_SHARES]
    shown, shares = torch.tensor(uses, device=device), torch.tensor([*_SYSTEM_SHARES.values()])

    def loss(rows: Tensor) -> Tensor:
        systems = torch.multinomial(shares, len(rows), replacement=True)
        if not model.generator.training:
            systems.zero_()
        visible = plans[rows].where(shown[systems] & (plain[rows, :1] == 0), UNSET)
        meaning = model.meaning(features[rows], plain[rows], visible)
        return model.generator.loss(meaning, _trimmed(symbols[rows]))

    epochs = model.config.settings.epochs
    trainer.fit("generator", model.generator, loss, [len(text) for text in texts], epochs)


def _features_and_plans(model: Model, examples: Sequence[Example]) -> tuple[Tensor, Tensor]:
    device = model.generator.embedding.device
    plans = [model.config.controls.plan_of(e.features, e.tokens) for e in examples]
    return (
        model.feature_vectors(example.features for example in examples).to(device),
        torch.tensor([model.planner.encode(plan) for plan in plans], device=device),
    )


def _trimmed(rows: Tensor) -> Tensor:
    return rows[:, : int((rows != PAD).sum(1).max())]
