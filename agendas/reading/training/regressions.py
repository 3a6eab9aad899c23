"""Fitting the calibration. Whatever rests on the adapter is fitted on stories that it never saw."""

import random
from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import expit, log_expit, log_softmax

from agendas.reading.inference import Floats
from agendas.reading.judge import Verdict
from agendas.reading.silence import harm_signs
from agendas.reading.training.adapter import UNKNOWN
from agendas.reading.training.lessons import Case

_STRANGERS = 3  # topics drawn at random for each story, since most news is about none of them
_HARM_PENALTY = 60.0  # there are over a thousand signs of harm

Judged = Sequence[tuple[Case, Verdict]]
Rows = Sequence[tuple[Floats, bool | int | None]]  # signs, and the answer where it is known


def fit_calibration(judged: Judged, rng: random.Random) -> dict[str, Floats]:
    held_out = [(case, verdict) for case, verdict in judged if case.is_held_out]
    about = [
        (np.append(profile.signs(case.contents), verdict.about), case.lesson.about)
        for case, verdict in held_out
        for profile in (case.profile, case.bare_profile)
        if case.example.label != "sensitive"
    ]
    stories = {case.example.article: (case, verdict) for case, verdict in judged}.values()
    harms = [(harm_signs(case.contents, verdict), case) for case, verdict in stories]
    hardships = [(signs, case.example.hardship) for signs, case in harms if not case.sensitive]
    return {
        "first_pass": _fit(_first_pass_rows([case for case, _ in judged], rng), 1, floor=0),
        "about": _fit(about, 1, floor=0),
        "sensitive": _fit([(signs, case.sensitive) for signs, case in harms], _HARM_PENALTY),
        "hardship": _fit(hardships, _HARM_PENALTY),
        "sharpness": _fit_sharpness(held_out),
    }


def _first_pass_rows(cases: Sequence[Case], rng: random.Random) -> Rows:
    """The first pass has only to tell likely topics from strangers. Near misses are the judge's."""
    return [
        (profile.signs(case.contents), source is case)
        for case in cases
        if case.lesson.direction != UNKNOWN
        for source in (case, *rng.choices(cases, k=_STRANGERS))
        for profile in (source.profile, source.bare_profile)
    ]


def _fit(rows: Rows, penalty: float, floor: float | None = None) -> Floats:
    """Logistic regression. With a floor of 0 no sign counts against: a keyword can only help."""
    inputs = np.array([np.append(signs, 1) for signs, answer in rows if answer is not None])
    sides = np.array([2 * answer - 1 for _, answer in rows if answer is not None])
    penalties = np.append(np.full(inputs.shape[1] - 1, penalty), 0)

    def loss_and_slope(weights: Floats) -> tuple[float, Floats]:
        margins = sides * (inputs @ weights)
        loss = penalties @ weights**2 / 2 - log_expit(margins).sum()
        return loss, penalties * weights - (sides * expit(-margins)) @ inputs

    bounds = [(floor, None)] * (inputs.shape[1] - 1) + [(None, None)]
    fitted = minimize(loss_and_slope, np.zeros(len(bounds)), jac=True, bounds=bounds)
    return np.array(fitted.x, dtype=np.float32)


def _fit_sharpness(held_out: Judged) -> Floats:
    directed = [(c.lesson.direction, v) for c, v in held_out if c.lesson.direction != UNKNOWN]

    def loss(sharpness: float) -> float:
        return -sum(float(log_softmax(sharpness * v.direction)[answer]) for answer, v in directed)

    return np.array(minimize_scalar(loss, bounds=(0.1, 5)).x, dtype=np.float32)
