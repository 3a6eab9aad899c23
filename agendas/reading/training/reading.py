"""Training the reading model: from the start, or onward from the bundled one."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from agendas.reading.calibration import READING_FILE
from agendas.reading.inference import Floats
from agendas.reading.judge import Judge
from agendas.reading.model_files import load_arrays, save_arrays
from agendas.reading.topic_model import TopicModel
from agendas.reading.training import Track
from agendas.reading.training.adapter import Lesson, UpperLayers, lower_states, train_adapter
from agendas.reading.training.examples import CORPUS, Example, Quote, read_examples, read_lines
from agendas.reading.training.lessons import Case, prepare_cases, quote_lesson
from agendas.reading.training.regressions import fit_calibration

_REHEARSED = 200  # bundled examples mixed with corrections, so that nothing else is forgotten
_FEWEST_SHOWINGS = 60  # a handful of corrections is repeated up to this many, at most six times


@dataclass(frozen=True)
class Training:
    topic_model: TopicModel
    seed: int
    track: Track

    def from_scratch(self, examples: Sequence[Example]) -> dict[str, Floats]:
        rng = self._seeded()
        cases = prepare_cases(examples, self.topic_model, self.track)
        lessons = judge_lessons(cases, rng)
        model = UpperLayers(None)
        states = lower_states(lessons, self.track)
        train_adapter(model, lessons, states, 2, 1.2e-3, rng, self.track)
        weights = model.export()
        return weights | self.calibrate(weights, cases)

    def calibrate(self, weights: dict[str, Floats], cases: Sequence[Case]) -> dict[str, Floats]:
        judge = Judge(weights)
        lessons = (cases[n].lesson for n in self.track(range(len(cases)), "Calibrating"))
        verdicts = [judge.ask(lesson.premise, lesson.hypothesis) for lesson in lessons]
        return fit_calibration(list(zip(cases, verdicts, strict=True)), self._seeded())

    def onward(self, corrections: Sequence[Example]) -> dict[str, Floats]:
        """The bundled calibration is kept, since corrections are too few and too hard for it."""
        rng = self._seeded()
        written = [e for path in sorted(CORPUS.glob("written-*")) for e in read_examples(path, {})]
        corrected = {(e.article, e.topic): e for e in corrections}  # the latest one stands
        repeats = min(-(-_FEWEST_SHOWINGS // len(corrected)), 6)
        examples = [*corrected.values()] * repeats + rng.sample(written, _REHEARSED)
        lessons = [case.lesson for case in prepare_cases(examples, self.topic_model, self.track)]
        lessons += rng.sample(_quote_lessons(), _REHEARSED // 8)
        weights = load_arrays(READING_FILE, None, ())
        model = UpperLayers(weights)
        train_adapter(model, lessons, lower_states(lessons, self.track), 3, 2e-4, rng, self.track)
        return weights | model.export()

    def _seeded(self) -> random.Random:
        torch.manual_seed(self.seed)
        return random.Random(self.seed)


def judge_lessons(cases: Sequence[Case], rng: random.Random) -> list[Lesson]:
    """Sensitive stories have no direction, so a sample is enough to teach what they are about."""
    return _quote_lessons() + [
        case.lesson
        for case in cases
        if not case.is_held_out and (case.example.label != "sensitive" or rng.random() < 0.25)
    ]


def save_reading_model(weights: dict[str, Floats], folder: Path) -> Path:
    halved = {k: v.astype(np.float16) if k[0].isdigit() else v for k, v in weights.items()}
    return save_arrays(READING_FILE, folder, halved)


def _quote_lessons() -> list[Lesson]:
    paths = sorted(CORPUS.glob("quotes-*"))
    return [quote_lesson(quote) for path in paths for quote in read_lines(path, Quote)]
