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
from agendas.reading.training.adapter import Lesson, Network, Schedule, train_adapter
from agendas.reading.training.examples import Example, read_corpus, read_sentences
from agendas.reading.training.lessons import (
    Case,
    prepare_cases,
    retelling_lessons,
    run_in_lessons,
    sentence_lesson,
    story_lessons,
)
from agendas.reading.training.regressions import fit_calibration, fit_gravity

FROM_SCRATCH = Schedule(epochs=3, batch=64, learning_rate=1e-3)
_ONWARD = Schedule(epochs=3, batch=8, learning_rate=3e-4)
_FROZEN_ONWARD = 8  # layers, which then need no backward pass
_REHEARSED = 150  # bundled examples mixed with corrections, so that nothing else is forgotten
_FEWEST_SHOWINGS = 60  # a handful of corrections is repeated up to this many, at most six times


@dataclass(frozen=True)
class Training:
    topic_model: TopicModel
    seed: int
    track: Track

    def from_scratch(self, examples: Sequence[Example]) -> dict[str, Floats]:
        rng = self._seeded()
        cases = prepare_cases(examples, self.topic_model, self.track)
        model = Network()
        train_adapter(model, judge_lessons(cases, rng), FROM_SCRATCH, rng, self.track)
        held_out = [case for case in cases if case.is_held_out]
        verdicts = model.judge([case.lesson for case in held_out], self.track)
        judged = list(zip(held_out, verdicts, strict=True))
        weights = model.export() | fit_calibration(cases, judged, rng)
        return weights | self.gravity(cases, Judge(weights))

    def gravity(self, cases: Sequence[Case], judge: Judge) -> dict[str, Floats]:
        """By the eight-bit judge that will be asked, once for each story that has a gravity."""
        labelled = [case for case in cases if case.example.gravity]
        stories = list({case.example.article: case for case in labelled}.values())
        steps = self.track(range(len(stories)), "Weighing the stories")
        return fit_gravity([(stories[n], judge.ask(*stories[n].lesson[:2])) for n in steps])

    def onward(self, corrections: Sequence[Example]) -> dict[str, Floats]:
        """The bundled calibration is kept, since corrections are too few and too hard for it."""
        rng = self._seeded()
        corrected = {(e.article, e.topic): e for e in corrections}  # the latest one stands
        repeats = min(-(-_FEWEST_SHOWINGS // len(corrected)), 6)
        written = read_corpus(None)
        examples = [*corrected.values()] * repeats + rng.sample(written, _REHEARSED)
        lessons = [case.lesson for case in prepare_cases(examples, self.topic_model, self.track)]
        lessons += map(sentence_lesson, rng.sample(read_sentences({}), _REHEARSED // 5))
        reports = [example for example in written if example.subject][:_REHEARSED]
        pairs = list(retelling_lessons(prepare_cases(reports, self.topic_model, self.track), rng))
        lessons += rng.sample(pairs, _REHEARSED // 10)
        weights = load_arrays(READING_FILE, None, ())
        model = Network(weights)
        model.layers[:_FROZEN_ONWARD].requires_grad_(False)
        train_adapter(model, lessons, _ONWARD, rng, self.track)
        return weights | model.export()

    def _seeded(self) -> random.Random:
        torch.manual_seed(self.seed)
        return random.Random(self.seed)


def judge_lessons(cases: Sequence[Case], rng: random.Random) -> list[Lesson]:
    taught = [case for case in cases if not case.is_held_out]
    articles = {str(case.example.id): case.example.article for case in cases if case.example.id}
    sentences = map(sentence_lesson, read_sentences(articles))
    makers = story_lessons, retelling_lessons, run_in_lessons
    return [*(lesson for make in makers for lesson in make(taught, rng)), *sentences]


def save_reading_model(weights: dict[str, Floats], folder: Path) -> Path:
    halved = {k: v.astype(np.float16) if k[0].isdigit() else v for k, v in weights.items()}
    return save_arrays(READING_FILE, folder, halved)
