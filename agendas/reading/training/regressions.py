"""Fitting the calibration. Whatever rests on the adapter is fitted on stories that it never saw."""

import random
from collections.abc import Sequence
from typing import get_args

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import expit, log_expit, log_softmax
from sklearn.linear_model import LogisticRegression

from agendas.content import Gravity
from agendas.reading.calibration import gravity_signs
from agendas.reading.inference import Floats
from agendas.reading.judge import Verdict
from agendas.reading.silence import harm_counts
from agendas.reading.training.lessons import Case

_STRANGERS = 3  # topics drawn at random for each story, since most news is about none of them
_FREEDOM = 0.002  # the inverse penalty, chosen by cross-validation
_SHARPENED = ("direction", "event", "role")

Judged = Sequence[tuple[Case, Verdict]]
Rows = Sequence[tuple[Floats, int]]  # signs, and the answer


def fit_calibration(
    cases: Sequence[Case], held_out: Judged, rng: random.Random
) -> dict[str, Floats]:
    about = [
        (np.append(profile.signs(case.contents), verdict.about), case.lesson.answers["about"])
        for case, verdict in held_out
        for profile in (case.profile, case.bare_profile)
        if case.example.label != "sensitive"
    ]
    sensitive = [
        (np.append(harm_counts(case.contents.story), verdict.sensitive), answer)
        for case, verdict in held_out
        if (answer := case.lesson.answers.get("sensitive")) is not None
    ]
    with_keywords = [case for case in cases if case.example.keywords]
    return {
        "first_pass": _fit(_first_pass_rows(with_keywords, rng)),
        "about": _fit(about),
        "sensitive": _fit(sensitive),
        "sharpness": np.array([_fit_sharpness(held_out, head) for head in _SHARPENED]),
    }


def fit_gravity(judged: Judged) -> dict[str, Floats]:
    """The adapter learns no gravity, so its own stories will do."""
    signs = [gravity_signs(case.contents.embedding, verdict) for case, verdict in judged]
    answers = [get_args(Gravity).index(case.example.gravity) for case, _ in judged]
    return {"gravity": _fit_wide(np.array(signs), answers)}


def _fit_wide(signs: Floats, answers: Sequence[int]) -> Floats:
    """For more signs than a few: each is scaled, and all are held close to zero."""
    mean, spread = signs.mean(axis=0), signs.std(axis=0) + 1e-6
    model = LogisticRegression(C=_FREEDOM, max_iter=500).fit((signs - mean) / spread, answers)
    weights = model.coef_ / spread
    return np.column_stack([weights, model.intercept_ - weights @ mean]).astype(np.float32)


def _first_pass_rows(cases: Sequence[Case], rng: random.Random) -> Rows:
    """The first pass has only to tell likely topics from strangers. Near misses are the judge's."""
    return [
        (profile.signs(case.contents), source is case)
        for case in cases
        if "direction" in case.lesson.answers
        for source in (case, *rng.choices(cases, k=_STRANGERS))
        for profile in (source.profile, source.bare_profile)
    ]


def _fit(rows: Rows) -> Floats:
    """Logistic regression in which no sign counts against: a keyword can only help."""
    inputs = np.array([np.append(signs, 1) for signs, _ in rows])
    sides = np.array([2 * answer - 1 for _, answer in rows])
    is_penalised = np.append(np.ones(inputs.shape[1] - 1), 0)

    def loss_and_slope(weights: Floats) -> tuple[float, Floats]:
        margins = sides * (inputs @ weights)
        loss = is_penalised @ weights**2 / 2 - log_expit(margins).sum()
        return loss, is_penalised * weights - (sides * expit(-margins)) @ inputs

    bounds = [(0, None)] * (inputs.shape[1] - 1) + [(None, None)]
    fitted = minimize(loss_and_slope, np.zeros(len(bounds)), jac=True, bounds=bounds)
    return np.array(fitted.x, dtype=np.float32)


def _fit_sharpness(held_out: Judged, head: str) -> float:
    known = [
        (case.lesson.answers[head], getattr(verdict, head))
        for case, verdict in held_out
        if head in case.lesson.answers
    ]

    def loss(sharpness: float) -> float:
        return -sum(float(log_softmax(sharpness * logits)[answer]) for answer, logits in known)

    return float(minimize_scalar(loss, bounds=(0.1, 5)).x)
