"""Fitting the calibration, on examples that the judge was not trained on."""

import random
from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

from agendas.reading.inference import Floats
from agendas.reading.judge import Verdict
from agendas.reading.silence import harm_signs
from agendas.reading.training.adapter import UNKNOWN
from agendas.reading.training.lessons import Case

_STRANGERS = 3  # topics drawn at random for each story, since most news is about none of them


def fit_first_pass(cases: Sequence[Case], rng: random.Random) -> Floats:
    """The first pass has only to tell likely topics from strangers. Near misses are the judge's."""
    signs, about = [], []
    for case in (case for case in cases if case.lesson.direction != UNKNOWN):
        for source in (case, *rng.choices(cases, k=_STRANGERS)):
            for profile in (source.profile, source.bare_profile):
                signs.append(profile.signs(case.contents))
                about.append(source is case)
    return _fit(signs, about)


def fit_after_judge(cases: Sequence[Case], verdicts: Sequence[Verdict]) -> dict[str, Floats]:
    judged = list(zip(cases, verdicts, strict=True))
    about = [
        (np.append(profile.signs(case.contents), verdict.about), case.lesson.about)
        for case, verdict in judged
        for profile in (case.profile, case.bare_profile)
        if case.example.label != "sensitive"
    ]
    sensitive = [
        (np.append(harm_signs(case.contents.story), verdict.sensitive), case.lesson.sensitive)
        for case, verdict in judged
        if case.lesson.sensitive != UNKNOWN
    ]
    directed = [(v[:3], c.lesson.direction) for c, v in judged if c.lesson.direction != UNKNOWN]
    return {
        "about": _fit(*zip(*about, strict=True)),
        "sensitive": _fit(*zip(*sensitive, strict=True)),
        "sharpness": _fit_sharpness(*zip(*directed, strict=True)),
    }


def _fit(signs: Sequence[Floats], answers: Sequence[int]) -> Floats:
    model = LogisticRegression(max_iter=1000).fit(np.array(signs), answers)
    return np.append(model.coef_, model.intercept_).astype(np.float32)


def _fit_sharpness(logits: Sequence[Sequence[float]], answers: Sequence[int]) -> Floats:
    def loss(sharpness: float) -> float:
        log_chances = log_softmax(sharpness * np.array(logits), axis=1)
        return float(-log_chances[range(len(answers)), answers].mean())

    return np.array(minimize_scalar(loss, bounds=(0.1, 5)).x, dtype=np.float32)
